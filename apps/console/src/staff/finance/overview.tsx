import { Group, NativeSelect, Stack } from '@mantine/core';
import { lazy, type ReactElement, Suspense } from 'react';
import type { Schemas } from '#client';
import { isCurrency } from '#core/money';
import { count } from '../../shared/format.js';
import { messages } from '../../shared/language.js';
import { Empty, Loading } from '../../shared/states.js';
import { Untrusted } from '../../shared/untrusted.js';
import { MAX_PAGE, useApi } from '../kit/api.js';
import { useFilters } from '../kit/filters.js';
import { Facts, Figures, Loaded, Page, Section, Split } from '../kit/page.js';
import { amount, Dim, pathTo, To } from '../kit/values.js';
import { w } from '../kit/words.js';
import { type Book, BookSwitch, dayIn, useBook } from './book.js';

const DailyChart = lazy(async () => ({ default: (await import('./daily-chart.js')).DailyChart }));

const t = messages({
  en: {
    title: 'Overview',
    last: (days: number) => `Last ${days} days`,
    paid: 'Paid',
    payments: 'Payments',
    refunded: 'Refunded',
    fees: 'Provider fees',
    daily: 'Spending by day',
    zone: (zone: string) => `Days are those of the books, in ${zone}.`,
    merchant: 'Top merchants',
    agent: 'Top agents',
    partial: (size: string) => `Of the first ${size} only. The books list them all.`,
    attention: 'Needs attention',
    breaks: 'Open breaks',
    refunds: 'Refunds to approve',
    processing: 'Still processing',
    nothing: 'Nothing was spent in this period',
    nothingHint: 'Payments appear here as soon as a provider has made them.',
  },
  zh: {
    title: '概览',
    last: (days) => `最近 ${days} 天`,
    paid: '支付金额',
    payments: '支付笔数',
    refunded: '退款金额',
    fees: '手续费',
    daily: '每日支出',
    zone: (zone) => `日期按账簿时区 ${zone} 计算。`,
    merchant: '商户排行',
    agent: '智能体排行',
    partial: (size) => `仅统计前 ${size} 个，完整列表见账簿。`,
    attention: '待办事项',
    breaks: '待处理差异',
    refunds: '待审批退款',
    processing: '处理中的付款',
    nothing: '此期间没有支出',
    nothingHint: '支付机构完成扣款后，付款会立即显示在这里。',
  },
});

const SPANS = ['7', '30', '90', '365'] as const;
const MAX_COUNTED = 99;
const RANKED = 5;

interface Selection {
  book: Book;
  fromDate: string;
  toDate: string;
}

function totalsIn(row: Schemas['JournalTotals'] | undefined, currency: string): Schemas['CurrencyTotals'] | undefined {
  return row?.currencies.find((totals) => totals.currency === currency);
}

/** Leaves out the days on which the books have only payouts or the host's other sales. */
function spendingIn(days: Schemas['JournalTotals'][]): Schemas['CurrencyTotals'][] {
  const moved = ({ paidMinor, refundedMinor, feesMinor }: Schemas['CurrencyTotals']): boolean =>
    paidMinor !== 0 || refundedMinor !== 0 || feesMinor !== 0;
  return days.flatMap(({ currencies }) => currencies).filter(moved);
}

function MerchantName({ id }: { id: string }): ReactElement {
  return <Untrusted>{useApi('getMerchant', { path: { id } }).data?.name ?? id}</Untrusted>;
}

/** Finance cannot read the directory of agents, but each payment names its own. */
function AgentName({ id }: { id: string }): ReactElement {
  const latest = useApi('listPayments', { query: { agentId: id, limit: 1 } }).data?.items[0];
  return <Untrusted>{latest?.agentName ?? id}</Untrusted>;
}

function Ranking(props: { by: 'merchant' | 'agent'; selection: Selection; currency: string }): ReactElement {
  const { by, selection, currency } = props;
  const totals = useApi('listJournalTotals', { query: { ...selection, by, limit: MAX_PAGE } });
  const ranked = (totals.data?.items ?? [])
    .map((row) => ({ id: row.id ?? '', paidMinor: totalsIn(row, currency)?.paidMinor ?? 0 }))
    .filter(({ id, paidMinor }) => id !== '' && paidMinor > 0)
    .sort((a, b) => b.paidMinor - a.paidMinor)
    .slice(0, RANKED);
  return (
    <Section title={t[by]} hint={totals.data?.nextCursor && t.partial(count(MAX_PAGE))}>
      <Loaded query={totals}>
        {() => (
          <Stack gap="xs">
            {ranked.length === 0 && <Dim>{w.none}</Dim>}
            {ranked.map(({ id, paidMinor }) => (
              <div key={id}>
                <Group justify="space-between" wrap="nowrap">
                  <To href={pathTo('/payments', { [`${by}Id`]: id })}>
                    {by === 'merchant' ? <MerchantName id={id} /> : <AgentName id={id} />}
                  </To>
                  <span className="amount">{amount(paidMinor, currency)}</span>
                </Group>
                <div className="bar" style={{ width: `${(100 * paidMinor) / (ranked[0]?.paidMinor ?? 1)}%` }} />
              </div>
            ))}
          </Stack>
        )}
      </Loaded>
    </Section>
  );
}

function Attention(): ReactElement {
  const limit = MAX_COUNTED;
  const queues = [
    [t.breaks, '/breaks', useApi('listBreaks', { query: { status: 'open', limit } })],
    [
      t.refunds,
      '/refunds?status=needs_approval',
      useApi('listRefunds', { query: { status: 'needs_approval', limit } }),
    ],
    [t.processing, '/payments?status=processing', useApi('listPayments', { query: { status: 'processing', limit } })],
  ] as const;
  return (
    <Section title={t.attention}>
      <Facts
        of={queues.map(([label, href, { data, error }]) => {
          if (!data) return [label, <Dim>{error ? error.message : '…'}</Dim>];
          const size = `${data.items.length}${data.nextCursor === null ? '' : '+'}`;
          return [label, data.items.length === 0 ? <Dim>{w.none}</Dim> : <To href={href}>{size} →</To>];
        })}
      />
    </Section>
  );
}

function Spending({ book, timeZone, span }: { book: Book; timeZone: string; span: number }): ReactElement {
  const filters = useFilters();
  const days = Array.from({ length: span }, (_, index) => dayIn(timeZone, index + 1 - span));
  const selection = { book, fromDate: days[0] ?? '', toDate: days.at(-1) ?? '' };
  const daily = useApi('listJournalTotals', { query: { ...selection, by: 'day', limit: MAX_PAGE } });
  const draw = ({ items }: { items: Schemas['JournalTotals'][] }): ReactElement => {
    const all = spendingIn(items).sort((a, b) => b.payments - a.payments);
    const currencies = [...new Set(all.map(({ currency }) => currency))].filter(isCurrency);
    const currency = filters.oneOf('currency', currencies) ?? currencies[0];
    if (currency === undefined) return <Empty title={t.nothing} hint={t.nothingHint} />;
    const byDay = new Map(items.map((row) => [row.id, totalsIn(row, currency)]));
    const sum = (field: 'paidMinor' | 'payments' | 'refundedMinor' | 'feesMinor'): number =>
      [...byDay.values()].reduce((total, day) => total + (day?.[field] ?? 0), 0);
    const choose = currencies.length > 1 && (
      <NativeSelect
        size="xs"
        aria-label={w.currency}
        data={currencies}
        value={currency}
        onChange={({ target }) => filters.set({ currency: target.value })}
      />
    );
    const bars = days.map((day) => ({ day, paidMinor: byDay.get(day)?.paidMinor ?? 0 }));
    return (
      <>
        <Figures
          of={[
            [t.paid, amount(sum('paidMinor'), currency)],
            [t.payments, count(sum('payments'))],
            [t.refunded, amount(sum('refundedMinor'), currency)],
            [t.fees, amount(sum('feesMinor'), currency)],
          ]}
        />
        <Section title={t.daily} hint={t.zone(timeZone)} actions={choose}>
          <div style={{ height: 260 }}>
            <Suspense fallback={<Loading />}>
              <DailyChart days={bars} currency={currency} label={t.paid} />
            </Suspense>
          </div>
        </Section>
        <Split>
          <Split even>
            <Ranking by="merchant" selection={selection} currency={currency} />
            <Ranking by="agent" selection={selection} currency={currency} />
          </Split>
          <Attention />
        </Split>
      </>
    );
  };
  return (
    <>
      <Loaded query={daily}>{draw}</Loaded>
      {daily.data && spendingIn(daily.data.items).length === 0 && <Attention />}
    </>
  );
}

export function Overview(): ReactElement {
  const filters = useFilters();
  const book = useBook();
  const calendar = useApi('getCalendar', {});
  const span = filters.oneOf('days', SPANS) ?? '30';
  const actions = (
    <>
      <NativeSelect
        size="xs"
        aria-label={w.period}
        data={SPANS.map((value) => ({ value, label: t.last(Number(value)) }))}
        value={span}
        onChange={({ target }) => filters.set({ days: target.value })}
      />
      {book && <BookSwitch book={book} />}
    </>
  );
  return (
    <Page title={t.title} actions={actions}>
      <Loaded query={calendar}>
        {({ timeZone }) => (book ? <Spending book={book} timeZone={timeZone} span={Number(span)} /> : <Loading />)}
      </Loaded>
    </Page>
  );
}
