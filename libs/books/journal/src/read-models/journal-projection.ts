import { sql } from 'kysely';
import type { Database } from '#core/database';
import { type RecordedCommit, USER_STREAMS } from '#core/ledger';
import type { Projection } from '#core/projections';
import {
  type CalendarEvent,
  calendarSlice,
  evolveCalendar,
  FIRST_CALENDAR,
  type PostingCalendar,
  postingDate,
} from '../domain/calendar.js';
import {
  bookedPayment,
  type BookedPayment,
  entriesOf,
  type JournalEntry,
  type JournalEvent,
  paymentNeededBy,
} from '../domain/entries.js';
import { FINANCE_STREAMS } from '../domain/postings.js';
import { ProvisionalAdjustments } from './provisional-adjustments.js';
import { entriesTable, type EntryRow, journalMigrations, type JournalTables, SUM_KEY, type SumRow } from './tables.js';

export const journalProjection: Projection = {
  name: 'journal',
  version: '1',
  tables: ['journal_entries', 'journal_sums', 'journal_calendar', 'journal_periods', 'journal_stand_ins'],
  migrations: journalMigrations,

  async apply(db, all, insert) {
    const commits = all.filter(
      ({ stored: { stream } }) => stream.startsWith(USER_STREAMS) || stream.startsWith(FINANCE_STREAMS),
    );
    if (commits.length === 0) return;
    const calendar = await loadCalendar(db);
    const payments = await loadPayments(db, commits as RecordedCommit<JournalEvent>[]);
    let id = await lastEntryId(db);
    const provisional = await ProvisionalAdjustments.load(db);
    const rows: EntryRow[] = [];
    const post = (entry: JournalEntry, committedAt: number): void => {
      const at = Math.min(entry.occurredAt ?? committedAt, committedAt);
      rows.push(entryRow(entry, ++id, at, postingDate(calendar, at)));
    };
    for (const { stored, context, events } of commits) {
      if (stored.stream === calendarSlice.streams) {
        await applyCalendar(db, calendar, events as CalendarEvent[]);
        continue;
      }
      for (const entry of (events as JournalEvent[]).flatMap((event, _, commit) =>
        entriesOf(event, commit, payments),
      )) {
        post(entry, context.at);
        const reversal = provisional.concerns(entry) && (await provisional.reversalAfter(entry, rows));
        if (reversal) post(reversal, context.at);
      }
    }
    await insert(entriesTable, rows);
    await db.insertMany('journal_sums', sumsOf(rows), { key: SUM_KEY, add: ['entries', 'amount_minor'] });
  },
};

export async function lastEntryId(db: Database): Promise<number> {
  const { last } = await db
    .tables<JournalTables>()
    .selectFrom('journal_entries')
    .select(({ fn }) => fn.max<number | null>('id').as('last'))
    .executeTakeFirstOrThrow();
  return last ?? 0;
}

async function loadCalendar(db: Database): Promise<PostingCalendar> {
  const stored = await db
    .tables<JournalTables>()
    .selectFrom('journal_calendar')
    .select(['time_zone as timeZone', 'open_from as openFrom'])
    .executeTakeFirst();
  return stored ?? { ...FIRST_CALENDAR };
}

async function applyCalendar(db: Database, calendar: PostingCalendar, events: readonly CalendarEvent[]): Promise<void> {
  for (const event of events) {
    evolveCalendar(calendar, event);
    if (event.type === 'PeriodReported')
      await db.insertMany('journal_periods', [{ period: event.period, report: JSON.stringify(event.report) }]);
  }
  const row = { id: 1, time_zone: calendar.timeZone, open_from: calendar.openFrom };
  await db.insertMany('journal_calendar', [row], { key: ['id'], replace: ['time_zone', 'open_from'] });
}

/** Finds the payments that the batch books anything for. Only those paid in an earlier batch cost a look-up. */
async function loadPayments(
  db: Database,
  commits: readonly RecordedCommit<JournalEvent>[],
): Promise<Map<string, BookedPayment>> {
  const payments = new Map<string, BookedPayment>();
  const earlier = new Set<string>();
  const events = commits.flatMap((commit) => commit.events);
  for (const event of events) {
    if (event.type === 'Executed') payments.set(event.paymentId, bookedPayment(event));
    const needed = paymentNeededBy(event);
    if (needed !== undefined && !payments.has(needed)) earlier.add(needed);
  }
  if (earlier.size === 0) return payments;
  const { rows } = await sql<BookedPayment & Pick<EntryRow, 'kind'> & { paymentId: string }>`
    select book, provider, kind, payment_id as "paymentId", merchant_id as "merchantId", agent_id as "agentId",
      user_key as "userKey"
    from ${entriesTable.rowsWith(db, 'payment_id', [...earlier])} and kind in ('payment', 'transfer')
    order by id`.execute(db.tables());
  for (const { kind, ...payment } of rows)
    payments.set(payment.paymentId, { ...payment, passedOn: kind === 'transfer' });
  return payments;
}

function entryRow(entry: JournalEntry, id: number, at: number, date: string): EntryRow {
  return {
    id,
    at,
    date,
    book: entry.book,
    currency: entry.currency,
    kind: entry.kind,
    debit: entry.debit,
    credit: entry.credit,
    amount_minor: entry.amountMinor,
    provider: entry.provider ?? null,
    payment_id: entry.paymentId ?? null,
    merchant_id: entry.merchantId ?? null,
    agent_id: entry.agentId ?? null,
    user_key: entry.userKey ?? null,
    reference: entry.reference,
  };
}

/** The sums of one day's like entries, by dimension and subject. */
type Sums = Record<SumRow['dimension'], Map<string, SumRow>>;

function sumsOf(rows: readonly EntryRow[]): SumRow[] {
  const groups = new Map<string, Sums>();
  const sums: SumRow[] = [];
  for (const { book, date, currency, kind, debit, credit, amount_minor, merchant_id, agent_id, user_key } of rows) {
    const key = `${book} ${date} ${currency} ${kind} ${debit} ${credit}`;
    const group: Sums = groups.get(key) ?? { day: new Map(), merchant: new Map(), agent: new Map(), user: new Map() };
    groups.set(key, group);
    const add = (dimension: SumRow['dimension'], subject: string | null): void => {
      if (subject === null) return;
      let sum = group[dimension].get(subject);
      if (!sum) {
        sum = { book, dimension, subject, date, currency, kind, debit, credit, entries: 0, amount_minor: 0 };
        group[dimension].set(subject, sum);
        sums.push(sum);
      }
      sum.entries++;
      sum.amount_minor += amount_minor;
    };
    add('day', date);
    add('merchant', merchant_id);
    add('agent', agent_id);
    add('user', user_key);
  }
  return sums;
}
