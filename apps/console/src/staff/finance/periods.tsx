import { TextInput } from '@mantine/core';
import type { ReactElement } from 'react';
import { useLocation } from 'wouter';
import type { Schemas } from '#client';
import { calendarDay, count } from '../../shared/format.js';
import { messages } from '../../shared/language.js';
import { api, useApi } from '../kit/api.js';
import { useFilters } from '../kit/filters.js';
import { Action } from '../kit/form.js';
import { Figures, Loaded, Page, Section } from '../kit/page.js';
import { useRole } from '../kit/session.js';
import { type Column, DataTable, PagedTable } from '../kit/table.js';
import { term } from '../kit/terms.js';
import { Amount, amount, Status, Time, Who } from '../kit/values.js';
import { w } from '../kit/words.js';
import { BookSwitch, dayIn } from './book.js';
import { BalanceTable } from './books.js';

const t = messages({
  en: {
    title: 'Day close',
    hint: 'Closing locks a period and every day before it. What arrives later is booked on the first open day.',
    openFrom: 'First open day',
    allOpen: 'All are open',
    timeZone: 'Time zone',
    automatic: 'Closes by itself',
    after: (days: number) => `After ${days} days`,
    never: 'No',
    settings: 'Calendar',
    closeAfter: 'Days until a day closes by itself',
    closeAfterHint: 'Leave it empty to close each period yourself.',
    closeDay: 'Close a day',
    closeMonth: 'Close a month',
    closeHint: 'This locks the period and every day before it. It cannot be undone.',
    closed: 'Closed',
    empty: 'No period has been closed',
    balances: 'Balances',
    movements: 'Movements',
    entries: 'Entries',
    breaks: 'Breaks, as they stood',
    count: 'Count',
    difference: 'Difference',
  },
  zh: {
    title: '日结',
    hint: '结账会锁定该期间及之前的所有日期。此后到达的款项记入第一个未结账日。',
    openFrom: '首个未结账日',
    allOpen: '均未结账',
    timeZone: '时区',
    automatic: '自动结账',
    after: (days) => `${days} 天后`,
    never: '否',
    settings: '结账设置',
    closeAfter: '多少天后自动结账',
    closeAfterHint: '留空则手动结账。',
    closeDay: '按日结账',
    closeMonth: '按月结账',
    closeHint: '此操作会锁定该期间及之前的所有日期，且无法撤销。',
    closed: '已结账',
    empty: '尚无已结账的期间',
    balances: '科目余额',
    movements: '发生额',
    entries: '分录数',
    breaks: '结账时的差异',
    count: '笔数',
    difference: '差额',
  },
});

type Report = Schemas['PeriodReport'];

function nameOf({ unit, fromDate }: Report): string {
  return calendarDay(fromDate, unit === 'month' ? { year: 'numeric', month: 'long' } : undefined);
}

function Closing({ calendar }: { calendar: Schemas['BooksCalendar'] }): ReactElement {
  const [, navigate] = useLocation();
  const { timeZone, closeAfterDays, openFrom } = calendar;
  const yesterday = dayIn(timeZone, -1);
  const closing = (label: string, field: ReactElement, look?: 'primary'): ReactElement => (
    <Action
      look={look}
      label={label}
      hint={t.closeHint}
      submit={(answers) => api.closePeriod({ path: { period: answers.text('period') } })}
      done={t.closed}
      onDone={({ period }) => navigate(`/periods/${period}`)}
    >
      {field}
    </Action>
  );
  const day = { type: 'date', max: yesterday, defaultValue: openFrom ?? undefined };
  return (
    <>
      <Action
        label={t.settings}
        verb={w.save}
        done={w.saved}
        submit={(answers) =>
          api.setCalendar({ body: { timeZone: answers.text('zone'), closeAfterDays: answers.optionalInteger('days') } })
        }
      >
        <TextInput name="zone" label={t.timeZone} defaultValue={timeZone} required />
        <TextInput name="days" label={t.closeAfter} description={t.closeAfterHint} defaultValue={closeAfterDays} />
      </Action>
      {closing(
        t.closeMonth,
        <TextInput type="month" name="period" label={term('month')} placeholder="YYYY-MM" required />,
      )}
      {closing(t.closeDay, <TextInput {...day} name="period" label={term('day')} required />, 'primary')}
    </>
  );
}

const COLUMNS: Column<Report>[] = [
  { head: w.period, cell: nameOf },
  { head: w.by, cell: ({ closedBy }) => <Who actor={closedBy} />, minor: true },
  { head: t.closed, cell: ({ closedAt }) => <Time at={closedAt} /> },
];

export function Periods(): ReactElement {
  const calendar = useApi('getCalendar', {});
  const actions = useRole('finance') && calendar.data && <Closing calendar={calendar.data} />;
  return (
    <Page title={t.title} hint={t.hint} actions={actions}>
      <Loaded query={calendar}>
        {({ openFrom, timeZone, closeAfterDays }) => (
          <Figures
            of={[
              [t.openFrom, openFrom ? calendarDay(openFrom) : t.allOpen],
              [t.timeZone, timeZone],
              [t.automatic, closeAfterDays === undefined ? t.never : t.after(closeAfterDays)],
            ]}
          />
        )}
      </Loaded>
      <PagedTable
        list="listPeriods"
        request={{}}
        label={t.title}
        columns={COLUMNS}
        href={({ period }) => `/periods/${period}`}
        empty={[t.empty]}
      />
    </Page>
  );
}

function ReportView({ report }: { report: Report }): ReactElement {
  const usual = report.live.accounts.length === 0 && report.sandbox.accounts.length > 0 ? 'sandbox' : 'live';
  const book = useFilters().oneOf('book', ['live', 'sandbox']) ?? usual;
  const { accounts, movements, breaks } = report[book];
  const hint = (
    <>
      {t.closed} · <Time at={report.closedAt} /> · <Who actor={report.closedBy} /> · {report.timeZone}
    </>
  );
  return (
    <Page title={nameOf(report)} hint={hint} back={['/periods', t.title]} actions={<BookSwitch book={book} />}>
      <Section title={t.balances}>
        <BalanceTable accounts={accounts} />
      </Section>
      <Section title={t.movements}>
        <DataTable
          label={t.movements}
          rows={movements}
          columns={[
            { head: w.kind, cell: ({ kind }) => term(kind) },
            { head: t.entries, cell: ({ entries }) => count(entries), right: true },
            { head: w.amount, cell: (movement) => <Amount of={movement} />, right: true },
          ]}
        />
      </Section>
      {breaks.length > 0 && (
        <Section title={t.breaks}>
          <DataTable
            label={t.breaks}
            rows={breaks}
            columns={[
              { head: w.kind, cell: ({ kind }) => term(kind) },
              { head: w.provider, cell: ({ provider }) => provider, minor: true },
              { head: w.status, cell: ({ status }) => <Status code={status} /> },
              { head: t.count, cell: (row) => count(row.count), right: true },
              { head: t.difference, cell: (row) => amount(row.differenceMinor, row.currency), right: true },
            ]}
          />
        </Section>
      )}
    </Page>
  );
}

export function PeriodPage({ id: period }: { id: string }): ReactElement {
  return (
    <Loaded query={useApi('getPeriod', { path: { period } })}>{(report) => <ReportView report={report} />}</Loaded>
  );
}
