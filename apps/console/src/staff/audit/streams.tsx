import { Group, Stack } from '@mantine/core';
import { type ReactElement, useState } from 'react';
import type { Schemas } from '#client';
import { messages } from '../../shared/language.js';
import { Empty } from '../../shared/states.js';
import { useApi } from '../kit/api.js';
import { FilterBar, TextFilter, useFilters } from '../kit/filters.js';
import { Facts, Loaded, Page, Section, Split } from '../kit/page.js';
import { Paged } from '../kit/table.js';
import { term } from '../kit/terms.js';
import { amount, Code, Dim, Id, Json, pathTo, Pill, Time, To, Who } from '../kit/values.js';
import { w } from '../kit/words.js';
import { type Commit, lastRevisionOf, Outcome } from './commit.js';

const t = messages({
  en: {
    title: 'Streams',
    hint: "All that is done for one user is one chain of commits. Pick one to see the user's state just after it.",
    stream: 'Or a stream',
    from: 'From revision',
    choose: "Enter a user's ID, or open one of the organisation's streams",
    empty: 'This stream has no commits here',
    commits: 'Commits',
    commit: (revision: number) => `Commit #${revision}`,
    command: 'Command',
    hash: 'Hash',
    previous: 'Previous hash',
    events: 'Events',
    input: 'Recorded input',
    after: (revision: number) => `State after event #${revision}`,
    now: 'State now',
    agents: 'Agents',
    frozen: 'Frozen',
    day: 'Spent that day',
    month: 'Spent that month',
    waiting: 'Waiting for the user',
    unsettled: 'Outcome unknown',
    mandates: 'Mandates',
    grants: 'Live grants',
    tasks: 'Live tasks',
    factors: 'Factors',
    whole: 'The whole state',
  },
  zh: {
    title: '事件流',
    hint: '为同一用户所做的一切构成一条提交链。选择任一提交，即可查看该用户在其之后的状态。',
    stream: '或事件流名称',
    from: '起始序号',
    choose: '请输入用户编号，或打开组织的事件流',
    empty: '此处没有提交记录',
    commits: '提交记录',
    commit: (revision) => `提交 #${revision}`,
    command: '命令',
    hash: '哈希',
    previous: '上一哈希',
    events: '事件',
    input: '记录的输入',
    after: (revision) => `事件 #${revision} 之后的状态`,
    now: '当前状态',
    agents: '智能体',
    frozen: '已冻结',
    day: '当日支出',
    month: '当月支出',
    waiting: '待用户确认',
    unsettled: '结果未知',
    mandates: '代扣授权',
    grants: '有效授权',
    tasks: '进行中的任务',
    factors: '验证方式',
    whole: '完整状态',
  },
});

const ORGANISATION_STREAMS = ['policy', 'merchants', 'agents', 'keys', 'operations'].map((name) => `org-${name}`);
const COMMITS_A_PAGE = 15;

function revisionIn(text: string | undefined): number | undefined {
  return /^\d{1,15}$/.test(text ?? '') ? Number(text) : undefined;
}

function UserState({ of: state }: { of: Schemas['PastUser'] }): ReactElement {
  const { frozen, spent, waitingPaymentIds, unsettledPaymentIds, mandates, grants, tasks, factors } = state;
  const all = (texts: string[]): string => texts.join(' · ') || w.none;
  const payments = (ids: string[]): ReactElement[] => ids.map((id) => <Id key={id} id={id} href={`/explain/${id}`} />);
  return (
    <>
      <Facts
        of={[
          [t.agents, frozen && <Pill tone="red">{t.frozen}</Pill>],
          [t.day, all(spent.map(({ dayMinor, currency }) => amount(dayMinor, currency)))],
          [t.month, all(spent.map(({ monthMinor, currency }) => amount(monthMinor, currency)))],
          [t.waiting, waitingPaymentIds.length > 0 ? payments(waitingPaymentIds) : w.none],
          [t.unsettled, unsettledPaymentIds.length > 0 && payments(unsettledPaymentIds)],
          [t.mandates, all(mandates.map(({ agentId, status }) => `${agentId}: ${term(status)}`))],
          [t.grants, all(grants.flatMap(({ fields }) => fields))],
          [t.tasks, all(tasks.map(({ agentId, purpose }) => `${agentId}: ${purpose}`))],
          [t.factors, all(factors.map(({ type }) => term(String(type))))],
        ]}
      />
      <Json value={state} label={t.whole} />
    </>
  );
}

function StateAt({ stream, revision }: { stream: string; revision: number | undefined }): ReactElement {
  const state = useApi('getStreamState', { path: { id: stream }, query: { revision } }, { keepLast: true });
  return (
    <Loaded query={state}>
      {(past) => (
        <Section title={revision === undefined ? t.now : t.after(past.revision)}>
          <UserState of={past} />
        </Section>
      )}
    </Loaded>
  );
}

function CommitView({ of: commit }: { of: Commit }): ReactElement {
  const { revision, command, at, actor, traceId, hash, previousHash, events, input } = commit;
  return (
    <Section title={t.commit(revision)}>
      <Facts
        of={[
          [t.command, <Code>{command}</Code>],
          [w.time, <Time at={at} exact />],
          [w.by, <Who actor={actor[0]} />],
          [w.trace, <Id id={traceId} href={`/traces/${traceId}`} />],
          [t.hash, <Id id={hash} />],
          [t.previous, <Id id={previousHash} />],
        ]}
      />
      <Json value={events} label={t.events} />
      <Json value={input} label={t.input} />
    </Section>
  );
}

function Browser({ stream }: { stream: string }): ReactElement {
  const { get } = useFilters();
  const request = { path: { id: stream }, query: { fromRevision: revisionIn(get('from')) } };
  const [picked, pick] = useState(revisionIn(get('at')));
  return (
    <Paged list="readStream" request={request} size={COMMITS_A_PAGE}>
      {(commits) => {
        if (commits.length === 0) return <Empty title={t.empty} />;
        const chosen = commits.find(({ revision }) => revision === picked);
        return (
          <Split even>
            <div role="group" aria-label={t.commits} className="picks">
              {commits.map((commit) => (
                <button
                  key={commit.hash}
                  type="button"
                  aria-pressed={commit === chosen}
                  onClick={() => pick(commit.revision)}
                >
                  <Dim>#{commit.revision}</Dim>
                  <span>
                    <Outcome of={commit} />
                  </span>
                  <Dim>
                    <Time at={commit.at} />
                  </Dim>
                </button>
              ))}
            </div>
            <Stack gap="lg">
              {stream.startsWith('user-') && <StateAt stream={stream} revision={chosen && lastRevisionOf(chosen)} />}
              {chosen && <CommitView of={chosen} />}
            </Stack>
          </Split>
        );
      }}
    </Paged>
  );
}

function UserBrowser({ userId: id }: { userId: string }): ReactElement {
  return (
    <Loaded query={useApi('getUserState', { path: { id } })}>{({ stream }) => <Browser stream={stream} />}</Loaded>
  );
}

export function Streams(): ReactElement {
  const { get } = useFilters();
  const [userId, stream] = [get('userId'), get('stream')];
  const links = (
    <Group gap="sm" justify="center">
      {ORGANISATION_STREAMS.map((name) => (
        <To key={name} href={pathTo('/streams', { stream: name })}>
          <Code>{name}</Code>
        </To>
      ))}
    </Group>
  );
  return (
    <Page title={t.title} hint={t.hint}>
      <FilterBar>
        <TextFilter name="userId" label={w.userId} />
        <TextFilter name="stream" label={t.stream} />
        <TextFilter name="from" label={t.from} />
      </FilterBar>
      {userId !== undefined && <UserBrowser key={userId} userId={userId} />}
      {userId === undefined && stream !== undefined && <Browser key={stream} stream={stream} />}
      {(userId ?? stream) === undefined && <Empty title={t.choose} action={links} />}
    </Page>
  );
}
