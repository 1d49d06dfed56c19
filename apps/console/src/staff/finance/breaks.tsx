import { Checkbox, NativeSelect, Text, Textarea } from '@mantine/core';
import { type ReactElement, useState } from 'react';
import type { Schemas } from '#client';
import { messages } from '../../shared/language.js';
import { Quoted } from '../../shared/untrusted.js';
import type { Answers } from '../kit/answers.js';
import { api, useApi } from '../kit/api.js';
import { ChoiceFilter, DayFilters, FilterBar, FilterTabs, TextFilter, useFilters } from '../kit/filters.js';
import { Action } from '../kit/form.js';
import { Facts, Loaded, Note, Page, Section, Split, Timeline } from '../kit/page.js';
import { type Column, PagedTable } from '../kit/table.js';
import { choices, term } from '../kit/terms.js';
import { Amount, amount, Dim, Id, Status, Time, Who } from '../kit/values.js';
import { w } from '../kit/words.js';

const t = messages({
  en: {
    title: 'Breaks',
    hint: 'Where the ledger, the provider and its statements disagree.',
    empty: 'No breaks here',
    emptyHint: 'Whatever reconciliation finds appears here.',
    ledger: 'Ledger',
    provider: "Provider's API",
    statement: 'Statement',
    absent: 'No record',
    differs: 'Differs',
    second: 'A second time',
    difference: 'Difference',
    age: 'Age',
    days: (days: number) => (days === 0 ? 'Today' : days === 1 ? '1 day' : `${days} days`),
    select: 'Select',
    moved: 'Money moved',
    raised: 'Raised',
    closed: 'Closed',
    reference: "Provider's ID",
    adjustment: 'Adjustment',
    notes: 'Notes',
    noNotes: 'No notes yet.',
    addNote: 'Add a note',
    resolve: 'Resolve',
    resolveMany: (size: number) => (size === 0 ? 'Resolve selected' : `Resolve ${size} selected`),
    resolveHint: 'A resolved break never opens again.',
    book: 'Book the difference against',
    noEntry: 'Nothing: make no journal entry',
    outcome: (resolved: number, refused: number) => `${resolved} resolved, ${refused} refused`,
  },
  zh: {
    title: '差异',
    hint: '账本、支付机构与对账单三方不一致的记录。',
    empty: '没有差异',
    emptyHint: '对账发现的差异会显示在这里。',
    ledger: '账本',
    provider: '支付机构接口',
    statement: '对账单',
    absent: '无记录',
    differs: '不一致',
    second: '重复出现',
    difference: '差额',
    age: '账龄',
    days: (days) => (days === 0 ? '今天' : `${days} 天`),
    select: '选择',
    moved: '资金发生时间',
    raised: '发现时间',
    closed: '关闭时间',
    reference: '机构流水号',
    adjustment: '调账',
    notes: '备注',
    noNotes: '暂无备注。',
    addNote: '添加备注',
    resolve: '处理',
    resolveMany: (size) => (size === 0 ? '处理所选' : `处理所选 ${size} 项`),
    resolveHint: '已处理的差异不会再次打开。',
    book: '差额计入科目',
    noEntry: '不调账',
    outcome: (resolved, refused) => `已处理 ${resolved} 项，${refused} 项被拒绝`,
  },
});

type Break = Schemas['Break'];

const STATUSES: Break['status'][] = ['open', 'resolved', 'cleared'];
const KINDS: Break['kind'][] = [
  'amount_differs',
  'currency_differs',
  'status_differs',
  'duplicate',
  'missing_at_provider',
  'missing_in_statement',
  'missing_in_ledger',
];
const ACCOUNTS = ['merchant_payable', 'provider_fees', 'other_sales', 'write_offs', 'suspense'] as const;
const SIDES = ['ledger', 'provider', 'statement'] as const;
type Side = (typeof SIDES)[number];

const MISSING_FROM: Partial<Record<Break['kind'], Side>> = {
  missing_at_provider: 'provider',
  missing_in_statement: 'statement',
  missing_in_ledger: 'ledger',
};

/** Whether this side is the one to look at. */
function isOdd({ kind, sides }: Break, name: Side): boolean {
  const [side, ours] = [sides[name], sides.ledger];
  if (kind === 'duplicate') return name !== 'ledger' && side !== undefined;
  if (!side || !ours) return MISSING_FROM[kind] === name;
  return side.amountMinor !== ours.amountMinor || side.currency !== ours.currency || side.standing !== ours.standing;
}

function ResolutionFields(): ReactElement {
  return (
    <>
      <Textarea name="note" label={w.note} required data-autofocus />
      <NativeSelect name="against" label={t.book} data={[{ value: '', label: t.noEntry }, ...choices(ACCOUNTS)]} />
    </>
  );
}

function resolutionOf(answers: Answers): Omit<Schemas['BulkResolution'], 'ids'> {
  const against = answers.oneOf('against', ACCOUNTS);
  return { note: answers.text('note'), adjustment: against && { against } };
}

function ResolveMany({ ids, onDone }: { ids: string[]; onDone: () => void }): ReactElement {
  return (
    <Action
      look="primary"
      label={t.resolveMany(ids.length)}
      verb={t.resolve}
      hint={t.resolveHint}
      disabled={ids.length === 0}
      submit={(answers) => api.resolveBreaks({ body: { ids, ...resolutionOf(answers) } })}
      onDone={onDone}
      show={({ resolved, refused }) => (
        <>
          <Text size="sm">{t.outcome(resolved.length, refused.length)}</Text>
          {refused.map(({ id, detail }) => (
            <Note key={String(id)} tone="red">
              <Id id={String(id)} href={`/breaks/${String(id)}`} /> {String(detail)}
            </Note>
          ))}
        </>
      )}
    >
      <ResolutionFields />
    </Action>
  );
}

const SIDE_COLUMNS = SIDES.map((name): Column<Break> => ({
  head: t[name],
  right: true,
  minor: true,
  cell: (found) => {
    const side = found.sides[name];
    const text = side ? amount(side.amountMinor, side.currency) : isOdd(found, name) ? t.absent : '—';
    return (
      <Text span inherit c={isOdd(found, name) ? 'red.7' : undefined} className="amount">
        {text}
      </Text>
    );
  },
}));

export function Breaks(): ReactElement {
  const { get, oneOf, range } = useFilters();
  const status = get('status') === 'all' ? undefined : (oneOf('status', STATUSES) ?? 'open');
  const query = {
    ...range,
    status,
    kind: oneOf('kind', KINDS),
    provider: get('provider'),
    paymentId: get('paymentId'),
  };
  // A selection belongs to its search, so that nothing is resolved that is no longer in view.
  const search = JSON.stringify(query);
  const [selection, select] = useState({ search, ids: [] as string[] });
  const ids = selection.search === search ? selection.ids : [];
  const toggle = (id: string): void =>
    select({ search, ids: ids.includes(id) ? ids.filter((other) => other !== id) : [...ids, id] });
  const columns: Column<Break>[] = [
    { head: w.kind, cell: ({ kind }) => term(kind) },
    ...SIDE_COLUMNS,
    { head: t.difference, cell: ({ difference }) => <Amount of={difference} />, right: true },
    { head: t.moved, cell: ({ occurredAt }) => <Time at={occurredAt} />, minor: true },
    { head: t.age, cell: ({ ageDays }) => t.days(ageDays), minor: true },
    {
      cell: ({ id, kind, status: state }) =>
        state === 'open' ? (
          <Checkbox
            size="xs"
            display="inline-block"
            aria-label={`${t.select}: ${term(kind)}`}
            checked={ids.includes(id)}
            onChange={() => toggle(id)}
          />
        ) : (
          <Status code={state} />
        ),
    },
  ];
  return (
    <Page title={t.title} hint={t.hint} actions={<ResolveMany ids={ids} onDone={() => select({ search, ids: [] })} />}>
      <FilterTabs name="status" value={status ?? 'all'} codes={[...STATUSES, 'all']} />
      <FilterBar>
        <ChoiceFilter name="kind" label={w.kind} codes={KINDS} />
        <TextFilter name="provider" label={w.provider} />
        <TextFilter name="paymentId" label={w.payment} />
        <DayFilters />
      </FilterBar>
      <PagedTable
        list="listBreaks"
        request={{ query }}
        label={t.title}
        columns={columns}
        href={({ id }) => `/breaks/${id}`}
        empty={[t.empty, t.emptyHint]}
      />
    </Page>
  );
}

function SideCard({ found, name }: { found: Break; name: Side }): ReactElement {
  const [side, odd] = [found.sides[name], isOdd(found, name)];
  return (
    <div className="card" role="group" aria-label={t[name]} data-odd={odd || undefined}>
      <Dim>{t[name]}</Dim>
      <Text fz="xl" fw={600}>
        {side ? <Amount of={side} /> : odd ? t.absent : '—'}
      </Text>
      {side && term(side.standing)}
      {side && odd && (
        <Text span inherit c="red.7" fw={600}>
          {' · '}
          {found.kind === 'duplicate' ? t.second : t.differs}
        </Text>
      )}
    </div>
  );
}

function Notes({ notes }: Pick<Break, 'notes'>): ReactElement {
  if (notes.length === 0) return <Dim>{t.noNotes}</Dim>;
  return (
    <Timeline
      of={notes.map(({ text, by, at }, key) => ({
        key,
        tone: 'gray',
        title: <Who actor={by} />,
        meta: <Time at={at} />,
        body: <Quoted caption={w.note}>{text ?? w.erased}</Quoted>,
      }))}
    />
  );
}

function BreakView({ found }: { found: Break }): ReactElement {
  const { id, kind, status, paymentId, refundId, reference, difference, adjustment, closedAt, resolvedBy } = found;
  const path = { id };
  const actions = (
    <>
      <Action label={t.addNote} submit={(answers) => api.noteBreak({ path, body: { note: answers.text('note') } })}>
        <Textarea name="note" label={w.note} required data-autofocus />
      </Action>
      {status === 'open' && (
        <Action
          look="primary"
          label={t.resolve}
          hint={`${t.difference}: ${amount(difference.amountMinor, difference.currency)}. ${t.resolveHint}`}
          submit={(answers) => api.resolveBreak({ path, body: resolutionOf(answers) })}
          done={term('resolved')}
        >
          <ResolutionFields />
        </Action>
      )}
    </>
  );
  return (
    <Page title={term(kind)} badge={<Status code={status} />} back={['/breaks', t.title]} actions={actions}>
      <div className="sides">
        {SIDES.map((name) => (
          <SideCard key={name} found={found} name={name} />
        ))}
      </div>
      <Split>
        <Section title={t.notes}>
          <Notes notes={found.notes} />
        </Section>
        <Section title={w.details}>
          <Facts
            of={[
              [t.difference, <Amount of={difference} />],
              [w.payment, <Id id={paymentId} href={`/payments/${paymentId}`} />],
              [term('refund'), refundId && <Id id={refundId} />],
              [w.provider, found.provider],
              [t.reference, reference && <Id id={reference} />],
              [t.moved, <Time at={found.occurredAt} />],
              [t.raised, <Time at={found.raisedAt} />],
              [t.closed, closedAt && <Time at={closedAt} />],
              [w.by, resolvedBy && <Who actor={resolvedBy} />],
              [
                t.adjustment,
                adjustment && `${amount(adjustment.amountMinor, adjustment.currency)} · ${term(adjustment.against)}`,
              ],
            ]}
          />
        </Section>
      </Split>
    </Page>
  );
}

export function BreakPage({ id }: { id: string }): ReactElement {
  return <Loaded query={useApi('getBreak', { path: { id } })}>{(found) => <BreakView found={found} />}</Loaded>;
}
