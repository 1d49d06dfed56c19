import { Button, Checkbox, NativeSelect, TextInput } from '@mantine/core';
import { Download } from 'lucide-react';
import type { ReactElement } from 'react';
import type { Schemas } from '#client';
import { count } from '../../shared/format.js';
import { messages } from '../../shared/language.js';
import { Loading } from '../../shared/states.js';
import { Untrusted } from '../../shared/untrusted.js';
import type { Answers } from '../kit/answers.js';
import { api, useApi, useVersioned } from '../kit/api.js';
import { DayFilters, FilterBar, FilterTabs, useFilters } from '../kit/filters.js';
import { Action, MoneyField, Pair } from '../kit/form.js';
import { Loaded, Page } from '../kit/page.js';
import { useRole } from '../kit/session.js';
import { type Column, DataTable, Paged } from '../kit/table.js';
import { term } from '../kit/terms.js';
import { amount, Code, UserId } from '../kit/values.js';
import { w } from '../kit/words.js';
import { type Book, BookSwitch, useBook } from './book.js';

const t = messages({
  en: {
    title: 'Books',
    hint: 'Every movement of money, by double entry. A balance is debits less credits.',
    views: { accounts: 'Balances', merchant: 'By merchant', agent: 'By agent', user: 'By user', day: 'By day' },
    code: 'Code',
    account: 'Account',
    opening: 'Opening',
    debit: 'Debits',
    credit: 'Credits',
    closing: 'Closing',
    payments: 'Payments',
    paid: 'Paid',
    refunded: 'Refunded',
    paidOut: 'Paid out',
    owed: 'Owed',
    empty: 'Nothing is booked in this period',
    payout: 'Record a payout',
    payoutHint: 'This sends no money. Pay from your bank, and then record it here.',
    reference: "Bank's reference",
    returned: 'The money came back from the merchant',
    recorded: 'The payout is recorded',
    chart: 'Map an account',
    chartHint: 'Gives an account the code and the name that it has in your own chart. Closed reports keep theirs.',
  },
  zh: {
    title: '账簿',
    hint: '每一笔资金变动均按复式记账。余额为借方减贷方。',
    views: { accounts: '科目余额', merchant: '按商户', agent: '按智能体', user: '按用户', day: '按日' },
    code: '科目代码',
    account: '科目',
    opening: '期初',
    debit: '借方',
    credit: '贷方',
    closing: '期末',
    payments: '笔数',
    paid: '支付',
    refunded: '退款',
    paidOut: '已结算',
    owed: '应付',
    empty: '此期间没有分录',
    payout: '登记结算',
    payoutHint: '此操作不会转账。请先通过银行付款，再在此登记。',
    reference: '银行流水号',
    returned: '这是商户退回的款项',
    recorded: '结算已登记',
    chart: '映射科目',
    chartHint: '为科目设置贵司科目表中的代码和名称。已结账的报告不受影响。',
  },
});

const VIEWS = ['accounts', 'merchant', 'agent', 'user', 'day'] as const;
type View = (typeof VIEWS)[number];

interface Selection {
  book: Book;
  fromDate?: string;
  toDate?: string;
}

function sumColumn<Field extends string>(
  head: string,
  field: Field,
  minor = true,
): Column<Record<Field, number> & { currency: string }> {
  return {
    head,
    minor,
    right: true,
    cell: (row) => <span className="amount">{amount(row[field], row.currency)}</span>,
  };
}

export function BalanceTable({ accounts }: { accounts: Schemas['AccountBalance'][] }): ReactElement {
  return (
    <DataTable<Schemas['AccountBalance']>
      label={t.views.accounts}
      rows={accounts}
      empty={[t.empty]}
      columns={[
        { head: t.code, cell: ({ code }) => <Code>{code}</Code>, minor: true },
        { head: t.account, cell: ({ name }) => <Untrusted>{name}</Untrusted> },
        sumColumn(t.opening, 'openingMinor'),
        sumColumn(t.debit, 'debitMinor'),
        sumColumn(t.credit, 'creditMinor'),
        sumColumn(t.closing, 'closingMinor', false),
      ]}
    />
  );
}

function Balances({ selection }: { selection: Selection }): ReactElement {
  const balances = useApi('getBalances', { query: selection }, { keepLast: true });
  return <Loaded query={balances}>{({ accounts }) => <BalanceTable accounts={accounts} />}</Loaded>;
}

type TotalsRow = Schemas['CurrencyTotals'] & { whose: string | null };

function Payout({ row: { whose, currency, owedMinor }, book }: { row: TotalsRow; book: Book }): ReactElement {
  const record = (answers: Answers, idempotencyKey: string): Promise<unknown> => {
    const terms = { amountMinor: answers.minor('amount', currency), reference: answers.text('reference') };
    const body = { ...terms, merchantId: whose ?? '', currency, book, returned: answers.flag('returned') };
    return api.recordMerchantPayout({ body, idempotencyKey });
  };
  const title = `${t.payout} · ${whose ?? ''}`;
  return (
    <Action look="row" label={t.payout} title={title} hint={t.payoutHint} submit={record} done={t.recorded}>
      <MoneyField name="amount" label={w.amount} currency={currency} amountMinor={Math.max(owedMinor, 0)} />
      <TextInput name="reference" label={t.reference} required data-autofocus />
      <Checkbox name="returned" label={t.returned} />
    </Action>
  );
}

function Totals({ by, selection }: { by: Exclude<View, 'accounts'>; selection: Selection }): ReactElement {
  const payout: Column<TotalsRow> = { cell: (row) => <Payout row={row} book={selection.book} /> };
  const columns: Column<TotalsRow>[] = [
    { head: term(by), cell: ({ whose }) => <UserId id={whose} /> },
    { head: t.payments, cell: ({ payments }) => count(payments), right: true, minor: true },
    sumColumn(t.paid, 'paidMinor', by === 'merchant'),
    sumColumn(t.refunded, 'refundedMinor'),
    ...(by === 'merchant' ? [sumColumn(t.paidOut, 'paidOutMinor'), sumColumn(t.owed, 'owedMinor', false), payout] : []),
  ];
  const rowsOf = ({ id, currencies }: Schemas['JournalTotals']): TotalsRow[] =>
    // With an id of its own, a row keeps its open dialog when its figures change.
    currencies.map((totals) => ({ ...totals, whose: id, ...(id !== null && { id: `${id} ${totals.currency}` }) }));
  return (
    <Paged key={by} list="listJournalTotals" request={{ query: { ...selection, by } }}>
      {(items) => <DataTable label={t.views[by]} rows={items.flatMap(rowsOf)} columns={columns} empty={[t.empty]} />}
    </Paged>
  );
}

function MapAccount(): ReactElement {
  const chart = useVersioned('getChart').data;
  const accounts = Object.entries(chart?.document.accounts ?? {});
  const map = (answers: Answers): Promise<unknown> => {
    const line = { code: answers.text('code'), name: answers.text('name') };
    const body = { accounts: { [answers.text('account')]: line } };
    return api.setChart({ body, headers: { 'if-match': chart?.etag ?? '' } });
  };
  const data = accounts.map(([value, { code, name }]) => ({ value, label: `${code} · ${name}` }));
  return (
    <Action label={t.chart} verb={w.save} hint={t.chartHint} disabled={!chart} submit={map} done={w.saved}>
      <NativeSelect name="account" label={t.account} data={data} />
      <Pair>
        <TextInput name="code" label={t.code} required />
        <TextInput name="name" label={w.name} required />
      </Pair>
    </Action>
  );
}

/** A plain link, so that the browser streams the file to disk however large it is. */
function Export({ selection, format }: { selection: Selection; format: 'csv' | 'hledger' }): ReactElement {
  const href = api.urlOf('exportJournal', { query: { ...selection, format } });
  return (
    <Button component="a" href={href} download size="xs" variant="default" leftSection={<Download size={14} />}>
      {format === 'csv' ? 'CSV' : format}
    </Button>
  );
}

export function Books(): ReactElement {
  const { get, oneOf } = useFilters();
  const [book, isFinance] = [useBook(), useRole('finance')];
  if (!book) return <Loading />;
  const view = (isFinance ? oneOf('view', VIEWS) : undefined) ?? 'accounts';
  const selection = { book, fromDate: get('from'), toDate: get('to') };
  const actions = (
    <>
      {isFinance && <MapAccount />}
      {isFinance && <Export selection={selection} format="csv" />}
      {isFinance && <Export selection={selection} format="hledger" />}
      <BookSwitch book={book} />
    </>
  );
  return (
    <Page title={t.title} hint={t.hint} actions={actions}>
      {isFinance && <FilterTabs name="view" value={view} codes={VIEWS} labelOf={(code) => t.views[code]} />}
      <FilterBar>
        <DayFilters />
      </FilterBar>
      {view === 'accounts' ? <Balances selection={selection} /> : <Totals by={view} selection={selection} />}
    </Page>
  );
}
