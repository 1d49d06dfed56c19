import { Stack } from '@mantine/core';
import type { ReactElement } from 'react';
import { useLocation } from 'wouter';
import type { Schemas } from '#client';
import { count } from '../../shared/format.js';
import { messages } from '../../shared/language.js';
import { Untrusted } from '../../shared/untrusted.js';
import { api, useApi } from '../kit/api.js';
import { Action } from '../kit/form.js';
import { Facts, Figures, Loaded, Note, Page } from '../kit/page.js';
import { useRole } from '../kit/session.js';
import { type Column, DataTable, PagedTable } from '../kit/table.js';
import { term } from '../kit/terms.js';
import { Amount, daysOf, Dim, pathTo, Pill, Status, Time, To, Who } from '../kit/values.js';
import { w } from '../kit/words.js';
import { DayRange, ProviderField, rangeOf } from './run-fields.js';

const t = messages({
  en: {
    title: 'Reconciliation',
    hint: "A run compares the ledger with the provider's API and its statements. It never moves money.",
    empty: 'No runs yet',
    emptyHint: 'Each day is reconciled an hour after it ends.',
    start: 'Reconcile now',
    startHint: 'Without dates, it covers the last 24 hours.',
    trigger: 'Started',
    matched: 'Matched',
    inTransit: 'In transit',
    unknown: 'Still unknown',
    settled: 'Settled by this run',
    breaks: 'Breaks',
    result: 'Result',
    count: 'Count',
    running: 'It is running. The report appears here when it is done.',
  },
  zh: {
    title: '对账',
    hint: '对账会将账本与支付机构接口及对账单进行比对，不会发生资金变动。',
    empty: '暂无对账记录',
    emptyHint: '每天结束一小时后会自动对账。',
    start: '立即对账',
    startHint: '不填日期则核对最近 24 小时。',
    trigger: '发起方式',
    matched: '一致',
    inTransit: '在途',
    unknown: '结果仍未知',
    settled: '本次确认结果',
    breaks: '差异',
    result: '结果',
    count: '笔数',
    running: '正在对账，完成后报告将显示在这里。',
  },
});

type Run = Schemas['Reconciliation'];
type Report = Schemas['ReconciliationReport'];

const isRunning = ({ status }: Run): boolean => status === 'running';
const sizeOf = (totals: Report['matched']): string => count(totals.reduce((sum, total) => sum + total.count, 0));
const breaksIn = ({ breaks }: Report): number => Object.values(breaks).reduce<number>((sum, n) => sum + Number(n), 0);

function ReportView({ report, provider }: { report: Report; provider: string }): ReactElement {
  const isFinance = useRole('finance');
  const rows = (['matched', 'inTransit', 'unknown'] as const).flatMap((result) =>
    report[result].map((total) => ({ ...total, result })),
  );
  return (
    <Stack>
      <Figures
        of={[
          [t.matched, sizeOf(report.matched)],
          [t.inTransit, sizeOf(report.inTransit)],
          [t.settled, count(report.settled)],
          [t.breaks, count(breaksIn(report))],
        ]}
      />
      {Object.entries(report.breaks).map(([kind, size]) => {
        const text = `${term(kind)}: ${count(Number(size))}`;
        return (
          <Note key={kind} tone="yellow">
            {isFinance ? <To href={pathTo('/breaks', { status: 'all', kind, provider })}>{text}</To> : text}
          </Note>
        );
      })}
      {rows.length > 0 && (
        <DataTable
          label={t.result}
          rows={rows}
          columns={[
            { head: t.result, cell: ({ result }) => t[result] },
            { head: w.kind, cell: ({ subject }) => term(subject) },
            { head: t.count, cell: (total) => count(total.count), right: true },
            { head: w.amount, cell: (total) => <Amount of={total} />, right: true },
          ]}
        />
      )}
    </Stack>
  );
}

export function RunReport({ id }: { id: string }): ReactElement {
  return (
    <Loaded query={useApi('getReconciliation', { path: { id } }, { pollWhile: isRunning })}>
      {({ report, failure, provider }) => {
        if (report) return <ReportView report={report} provider={provider} />;
        return <Note tone={failure ? 'red' : 'brand'}>{failure ? <Untrusted>{failure}</Untrusted> : t.running}</Note>;
      }}
    </Loaded>
  );
}

function BreakCount({ report }: { report: Report }): ReactElement {
  const size = breaksIn(report);
  return size > 0 ? <Pill tone="yellow">{count(size)}</Pill> : <Dim>0</Dim>;
}

const COLUMNS: Column<Run>[] = [
  { head: w.period, cell: daysOf },
  { head: w.provider, cell: ({ provider }) => provider, minor: true },
  { head: w.status, cell: ({ status }) => <Status code={status} /> },
  { head: t.matched, cell: ({ report }) => report && sizeOf(report.matched), right: true },
  { head: t.breaks, cell: ({ report }) => report && <BreakCount report={report} />, right: true },
  { head: t.trigger, cell: ({ trigger }) => term(trigger), minor: true },
  { head: w.time, cell: ({ requestedAt }) => <Time at={requestedAt} />, minor: true },
];

export function Runs(): ReactElement {
  const [, navigate] = useLocation();
  const start = useRole('finance') && (
    <Action
      look="primary"
      label={t.start}
      hint={t.startHint}
      submit={(answers) =>
        api.startReconciliation({ body: { provider: answers.text('provider'), ...rangeOf(answers) } })
      }
      onDone={({ id }) => navigate(`/reconciliations/${id}`)}
    >
      <ProviderField required />
      <DayRange />
    </Action>
  );
  return (
    <Page title={t.title} hint={t.hint} actions={start}>
      <PagedTable
        list="listReconciliations"
        request={{}}
        label={t.title}
        columns={COLUMNS}
        href={({ id }) => `/reconciliations/${id}`}
        pollWhile={isRunning}
        empty={[t.empty, t.emptyHint]}
      />
    </Page>
  );
}

export function RunPage({ id }: { id: string }): ReactElement {
  return (
    <Loaded query={useApi('getReconciliation', { path: { id } })}>
      {(run) => (
        <Page title={daysOf(run)} badge={<Status code={run.status} />} back={['/reconciliations', t.title]}>
          <RunReport id={id} />
          <Facts
            of={[
              [w.provider, run.provider],
              [w.from, <Time at={run.from} exact />],
              [w.to, <Time at={run.to} exact />],
              [t.trigger, term(run.trigger)],
              [w.by, <Who actor={run.requestedBy} />],
              [w.time, <Time at={run.requestedAt} />],
            ]}
          />
        </Page>
      )}
    </Loaded>
  );
}
