import { Stack, TextInput } from '@mantine/core';
import type { ReactElement } from 'react';
import type { Schemas } from '#client';
import { messages } from '../../shared/language.js';
import type { Answers } from '../kit/answers.js';
import { api, useApi } from '../kit/api.js';
import { Action } from '../kit/form.js';
import { Loaded, Note, Section } from '../kit/page.js';
import { useRole } from '../kit/session.js';
import { w } from '../kit/words.js';
import { Backtest, Shadow } from './backtest.js';
import { Changes } from './changes.js';
import { type Draft, editedSections, type PolicyKind, setDraft } from './draft.js';
import { VersionChanges } from './history.js';

const t = messages({
  en: {
    draft: 'Your draft',
    draftHint: 'It decides nothing until you put it on trial or publish it.',
    outdated: 'Another version has come into force since you began. Discard this draft, and make your changes again.',
    discard: 'Discard',
    trial: 'Put on trial',
    trialHint: 'With no users and no agents it runs in shadow, and decides nothing. It replaces any other candidate.',
    percent: 'Share of users, in percent',
    agents: 'And these agents, for every user',
    publish: 'Publish',
    publishHint: 'Within a second, these rules decide for everyone.',
    published: 'The new rules are in force',
    candidate: (version: number) => `Version ${version} is on trial`,
    inShadow: 'It runs in shadow, and decides nothing.',
    rolledOut: (percent: number, agents: string) =>
      `It decides for ${percent}% of users${agents && `, and for ${agents}`}.`,
    rollout: 'Change the rollout',
    promote: 'Promote',
    withdraw: 'Withdraw',
  },
  zh: {
    draft: '您的草稿',
    draftHint: '在试运行或发布之前，草稿不会影响任何判定。',
    outdated: '在您编辑期间已有其他版本生效。请放弃此草稿后重新修改。',
    discard: '放弃',
    trial: '试运行',
    trialHint: '不指定用户比例和智能体时仅影子运行，不参与判定。它将取代现有的候选版本。',
    percent: '用户比例（%）',
    agents: '以及这些智能体（对所有用户）',
    publish: '发布',
    publishHint: '一秒之内，这些规则将对所有人生效。',
    published: '新规则已生效',
    candidate: (version) => `版本 ${version} 正在试运行`,
    inShadow: '影子运行中，不参与判定。',
    rolledOut: (percent, agents) => `已对 ${percent}% 的用户${agents && `及 ${agents} `}生效。`,
    rollout: '调整灰度',
    promote: '全量发布',
    withdraw: '撤回',
  },
});

type Version = Schemas['PolicyVersionSummary'];

function RolloutFields({ rollout }: Pick<Version, 'rollout'>): ReactElement {
  return (
    <>
      <TextInput name="percent" label={t.percent} inputMode="numeric" defaultValue={rollout?.percent ?? 0} />
      <TextInput name="agents" label={t.agents} description={w.commas} defaultValue={rollout?.agents.join(', ')} />
    </>
  );
}

function rolloutOf(answers: Answers): Version['rollout'] {
  const [percent, agents] = [answers.optionalInteger('percent') ?? 0, answers.list('agents')];
  return percent > 0 || agents.length > 0 ? { percent, agents } : undefined;
}

function DraftPanel({ kind, draft, etag }: { kind: PolicyKind; draft: Draft<object>; etag: string }): ReactElement {
  const [path, document, headers] = [{ kind }, editedSections(draft), { 'if-match': draft.base.etag }];
  const review = useApi('diffPolicy', { path, body: { document } });
  const changes = review.data?.changes ?? [];
  const isOutdated = etag !== draft.base.etag;
  const disabled = isOutdated || changes.length === 0;
  const discard = (): void => setDraft(kind, undefined);
  const publish = (answers: Answers): Promise<unknown> =>
    kind === 'payments'
      ? api.setPaymentPolicy({ body: document, headers })
      : api.setAccessPolicy({ body: { ...document, reason: answers.optional('reason') }, headers });
  const stage = (answers: Answers): Promise<unknown> =>
    api.stagePolicy({ path, body: { document, rollout: rolloutOf(answers) }, headers });
  const actions = (
    <>
      <Action danger label={t.discard} submit={() => Promise.resolve()} onDone={discard} />
      <Backtest kind={kind} subject={{ document }} disabled={disabled} />
      <Action label={t.trial} hint={t.trialHint} disabled={disabled} submit={stage} onDone={discard}>
        <RolloutFields />
      </Action>
      <Action
        look="primary"
        wide
        label={t.publish}
        hint={t.publishHint}
        disabled={disabled}
        submit={publish}
        onDone={discard}
        done={t.published}
      >
        <Changes of={changes} />
        {kind === 'access' && <TextInput name="reason" label={w.reason} />}
      </Action>
    </>
  );
  return (
    <div className="card">
      <Section title={t.draft} hint={t.draftHint} actions={actions}>
        <Loaded query={review}>
          {({ valid, errors, warnings }) => (
            <Stack gap="xs">
              {isOutdated && <Note tone="red">{t.outdated}</Note>}
              {[...errors, ...warnings].map((text, index) => (
                <Note key={index} tone={index < errors.length ? 'red' : 'yellow'}>
                  {text}
                </Note>
              ))}
              {valid && <Changes of={changes} />}
            </Stack>
          )}
        </Loaded>
      </Section>
    </div>
  );
}

function CandidatePanel({
  kind,
  candidate: { version, rollout },
}: {
  kind: PolicyKind;
  candidate: Version;
}): ReactElement {
  const path = { kind };
  const restage = (answers: Answers): Promise<unknown> =>
    api.stagePolicy({ path, body: { rollout: rolloutOf(answers) } });
  const promote = (): Promise<unknown> => api.promotePolicy({ path, body: { version } });
  const actions = (
    <>
      <Shadow kind={kind} />
      <Backtest kind={kind} subject={{ version }} />
      {useRole('admin') && (
        <>
          <Action label={t.rollout} verb={w.save} submit={restage} done={w.saved}>
            <RolloutFields rollout={rollout} />
          </Action>
          <Action danger label={t.withdraw} submit={() => api.withdrawPolicy({ path })} />
          <Action look="primary" label={t.promote} hint={t.publishHint} submit={promote} done={t.published} />
        </>
      )}
    </>
  );
  const hint = rollout ? t.rolledOut(rollout.percent, rollout.agents.join(', ')) : t.inShadow;
  return (
    <div className="card">
      <Section title={t.candidate(version)} hint={hint} actions={actions}>
        <VersionChanges kind={kind} version={version} />
      </Section>
    </div>
  );
}

interface DeskProps {
  kind: PolicyKind;
  /** Of the version in force. */
  etag: string;
  draft: Draft<object> | undefined;
}

/** The way from a draft to everyone: diff, backtest, shadow, rollout and promotion. */
export function Desk({ kind, etag, draft }: DeskProps): ReactElement {
  return (
    <>
      {draft && <DraftPanel kind={kind} draft={draft} etag={etag} />}
      <Loaded query={useApi('getPolicyStatus', { path: { kind } })}>
        {({ candidate }) => candidate && <CandidatePanel kind={kind} candidate={candidate} />}
      </Loaded>
    </>
  );
}
