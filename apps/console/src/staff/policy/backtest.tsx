import { NativeSelect } from '@mantine/core';
import type { ReactElement } from 'react';
import type { Schemas } from '#client';
import { count, DAY_MS } from '../../shared/format.js';
import { messages } from '../../shared/language.js';
import { api } from '../kit/api.js';
import { Action } from '../kit/form.js';
import { Figures, Note, Section } from '../kit/page.js';
import { reasonName } from '../kit/reasons.js';
import { DataTable } from '../kit/table.js';
import { term } from '../kit/terms.js';
import { Amount, amount, Code, Status, Time, UserId } from '../kit/values.js';
import { w } from '../kit/words.js';
import type { PolicyKind } from './draft.js';

const t = messages({
  en: {
    backtest: 'Backtest',
    hint: 'Decides the past again under these rules, and lists what would have gone differently. Nothing is recorded.',
    last: (days: number) => `Last ${days} days`,
    ever: 'All history',
    shadow: 'What would it change?',
    shadowHint: 'Lists the decisions that the candidate would have changed since it went on trial.',
    run: 'Run',
    decisions: 'Decisions',
    changed: 'Would change',
    users: 'Users affected',
    same: 'No decision would have been different.',
    undecided: (size: string) => `${size} commands could not be decided again, and were taken as they happened.`,
    shifts: 'How',
    was: 'Was',
    would: 'Would be',
    count: 'Count',
    examples: 'Examples',
    what: 'What',
  },
  zh: {
    backtest: '回测',
    hint: '用这些规则重新判定历史记录，列出结果会不同的判定。不会留下任何记录。',
    last: (days) => `最近 ${days} 天`,
    ever: '全部历史',
    shadow: '查看影响',
    shadowHint: '列出自试运行以来，候选版本会改变的判定。',
    run: '运行',
    decisions: '判定总数',
    changed: '结果会改变',
    users: '涉及用户',
    same: '没有任何判定会改变。',
    undecided: (size) => `有 ${size} 条命令无法重新判定，已按原结果计算。`,
    shifts: '变化类型',
    was: '原结果',
    would: '新结果',
    count: '次数',
    examples: '示例',
    what: '对象',
  },
});

/** It reads the whole log. */
const PATIENCE = { timeoutMs: 30 * 60_000, maxRetries: 0 };
const EXAMPLE_USERS = 5;
const EXAMPLES_EACH = 2;

const OUTCOMES = [
  { head: t.was, cell: ({ was }: { was: string }) => <Status code={was} /> },
  { head: t.would, cell: ({ would }: { would: string }) => <Status code={would} /> },
];

function Report({ of: report }: { of: Schemas['Backtest'] }): ReactElement {
  const { decisions, changed, usersAffected, undecided, shifts, users } = report;
  const examples = users.flatMap(({ userId, changes }) =>
    changes.slice(0, EXAMPLES_EACH).map(({ id, ...change }) => ({ ...change, userId })),
  );
  const figures = [
    [t.decisions, count(decisions)],
    [t.changed, count(changed)],
    [t.users, count(usersAffected)],
  ] as const;
  return (
    <>
      <Figures of={figures} />
      {undecided > 0 && <Note tone="yellow">{t.undecided(count(undecided))}</Note>}
      {changed === 0 ? (
        <Note tone="green">{t.same}</Note>
      ) : (
        <>
          <DataTable<(typeof shifts)[number]>
            label={t.shifts}
            rows={shifts}
            columns={[
              { head: w.kind, cell: ({ decision }) => term(decision), minor: true },
              ...OUTCOMES,
              { head: t.count, cell: (shift) => count(shift.count), right: true },
              {
                head: w.amount,
                cell: ({ totals }) => totals.map((total) => amount(total.amountMinor, total.currency)).join(' · '),
                right: true,
              },
            ]}
          />
          <Section title={t.examples}>
            <DataTable<(typeof examples)[number]>
              label={t.examples}
              rows={examples}
              columns={[
                {
                  head: t.what,
                  cell: ({ money, field }) => (money ? <Amount of={money} /> : <Code>{field ?? ''}</Code>),
                },
                { head: w.user, cell: ({ userId }) => <UserId id={userId} />, minor: true },
                ...OUTCOMES,
                { head: w.reason, cell: ({ reasons }) => reasons.map(reasonName).join(' · '), minor: true },
                { head: w.time, cell: ({ at }) => <Time at={at} />, minor: true },
              ]}
            />
          </Section>
        </>
      )}
    </>
  );
}

type Subject = Pick<Schemas['BacktestRequest'], 'document' | 'version'>;

export function Backtest({
  kind,
  subject,
  disabled,
}: {
  kind: PolicyKind;
  subject: Subject;
  disabled?: boolean;
}): ReactElement {
  const periods = [
    ...[30, 90].map((days) => ({ value: String(days), label: t.last(days) })),
    { value: '', label: t.ever },
  ];
  const run = (days: number | undefined): Promise<Schemas['Backtest']> => {
    const from = days === undefined ? undefined : new Date(Date.now() - days * DAY_MS).toISOString();
    return api.backtestPolicy({ path: { kind }, body: { ...subject, from, limit: EXAMPLE_USERS }, ...PATIENCE });
  };
  return (
    <Action
      wide
      label={t.backtest}
      verb={t.run}
      hint={t.hint}
      disabled={disabled}
      submit={(answers) => run(answers.optionalInteger('days'))}
      show={(report) => <Report of={report} />}
    >
      <NativeSelect name="days" label={w.period} data={periods} />
    </Action>
  );
}

export function Shadow({ kind }: { kind: PolicyKind }): ReactElement {
  return (
    <Action
      wide
      label={t.shadow}
      verb={t.run}
      hint={t.shadowHint}
      submit={() => api.getPolicyShadow({ path: { kind }, query: { limit: EXAMPLE_USERS }, ...PATIENCE })}
      show={(report) => <Report of={report} />}
    />
  );
}
