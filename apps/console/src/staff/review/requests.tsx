import { Checkbox, Group, Stack, Text, TextInput } from '@mantine/core';
import type { ReactElement } from 'react';
import type { Schemas } from '#client';
import { relativeTime } from '../../shared/format.js';
import { messages } from '../../shared/language.js';
import { Empty } from '../../shared/states.js';
import { Quoted, Untrusted } from '../../shared/untrusted.js';
import type { Answers } from '../kit/answers.js';
import { api, useApi } from '../kit/api.js';
import { FilterTabs, useFilters } from '../kit/filters.js';
import { Action, Peek } from '../kit/form.js';
import { Facts, Loaded, Page } from '../kit/page.js';
import { Paged } from '../kit/table.js';
import { term } from '../kit/terms.js';
import { Code, Status, Time } from '../kit/values.js';
import { w } from '../kit/words.js';

const t = messages({
  en: {
    title: 'Access requests',
    hint: "Agents that ask for the organisation's data. Users answer for their own.",
    empty: 'No requests here',
    emptyHint: 'One appears when an agent needs more than the policy grants by itself.',
    why: "The agent's reason",
    level: (level: number) => `level ${level}`,
    goesTo: 'Data goes to',
    lapses: 'Lapses',
    uses: 'Number of reads',
    usesHint: 'Leave it empty to allow any number until the task ends.',
    tickOne: 'Tick at least one field, or decline the request.',
  },
  zh: {
    title: '访问申请',
    hint: '智能体对组织数据的访问申请。个人数据由用户本人决定。',
    empty: '暂无申请',
    emptyHint: '当智能体所需的数据超出策略自动允许的范围时，申请会显示在这里。',
    why: '智能体的理由',
    level: (level) => `${level} 级`,
    goesTo: '数据去向',
    lapses: '失效时间',
    uses: '可读取次数',
    usesHint: '留空则在任务结束前不限次数。',
    tickOne: '请至少勾选一个字段，或拒绝此申请。',
  },
});

type Request = Schemas['ConsentRequest'];

const STATUSES: Request['status'][] = ['pending', 'approved', 'declined', 'lapsed'];

const describe = ({ title, operation, level }: Request['items'][number]): string =>
  `${title} · ${term(operation)} · ${t.level(level)}`;

/** It is sealed, and reading it is recorded, so it is fetched only for the request in hand. */
function AgentsReason({ id }: { id: string }): ReactElement {
  const request = useApi('getConsentRequest', { path: { id } }, { once: true });
  return <Loaded query={request}>{({ reason }) => reason && <Quoted by="agent">{reason}</Quoted>}</Loaded>;
}

function Answer({ request: { id, items, statement } }: { request: Request }): ReactElement {
  const approve = (answers: Answers): Promise<unknown> => {
    const fields = [...new Set(answers.ticked('field'))];
    if (fields.length === 0) throw new Error(t.tickOne);
    return api.approveConsentRequest({ path: { id }, body: { fields, uses: answers.optionalInteger('uses') } });
  };
  const hint = <Untrusted>{statement}</Untrusted>;
  const decline = (): Promise<unknown> => api.declineConsentRequest({ path: { id } });
  return (
    <Group gap="xs">
      <Action look="primary" label={w.approve} hint={hint} submit={approve} done={term('approved')}>
        <AgentsReason id={id} />
        {items.map((item, index) => (
          <Checkbox key={index} name="field" value={item.field} label={describe(item)} defaultChecked />
        ))}
        <TextInput name="uses" label={t.uses} description={t.usesHint} inputMode="numeric" />
      </Action>
      <Action danger label={w.decline} hint={hint} submit={decline} done={term('declined')}>
        <AgentsReason id={id} />
      </Action>
      <Peek label={t.why}>
        <AgentsReason id={id} />
      </Peek>
    </Group>
  );
}

function RequestCard({ request }: { request: Request }): ReactElement {
  const { agentName, status, purpose, items, model, vendor, createdAt, expiresAt } = request;
  return (
    <Stack component="article" className="card" gap="xs" maw={720}>
      <Group justify="space-between">
        <Text fw={600}>
          <Untrusted>{agentName}</Untrusted>
        </Text>
        <Status code={status} />
      </Group>
      <Facts
        of={[
          [w.fields, items.map((item, index) => <div key={index}>{describe(item)}</div>)],
          [w.purpose, <Code>{purpose}</Code>],
          [t.goesTo, [term(model), vendor].filter(Boolean).join(' · ')],
          [w.time, <Time at={createdAt} />],
          [t.lapses, status === 'pending' && relativeTime(expiresAt)],
        ]}
      />
      {status === 'pending' && <Answer request={request} />}
    </Stack>
  );
}

export function Requests(): ReactElement {
  const status = useFilters().oneOf('status', STATUSES) ?? 'pending';
  return (
    <Page title={t.title} hint={t.hint}>
      <FilterTabs name="status" value={status} codes={STATUSES} />
      <Paged list="listConsentRequests" request={{ query: { status } }} size={10}>
        {(requests) => (
          <Stack>
            {requests.length === 0 && <Empty title={t.empty} hint={t.emptyHint} />}
            {requests.map((request) => (
              <RequestCard key={request.id} request={request} />
            ))}
          </Stack>
        )}
      </Paged>
    </Page>
  );
}
