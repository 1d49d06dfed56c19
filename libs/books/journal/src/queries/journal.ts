import { Injectable } from '@nestjs/common';
import { sql } from 'kysely';
import { type Database, type Page, paged, type PageRequest } from '#core/database';
import { Users } from '#context/directory';
import { Policies } from '#context/policy';
import { ReadModels } from '#core/projections';
import { Refusal } from '#core/refusal';
import { type Book, BOOKS, CHART } from '../domain/accounts.js';
import { addDays } from '../domain/dates.js';
import type { PeriodReport } from '../domain/report.js';
import { type AccountBalance, balancesOf, type MovementTotal, type Totals, totalsOf } from '../domain/sums.js';
import { journalProjection } from '../read-models/journal-projection.js';
import { GROUPING, type JournalTables } from '../read-models/tables.js';

export const DIMENSIONS = ['day', 'merchant', 'agent', 'user'] as const;
export type Dimension = (typeof DIMENSIONS)[number];

export interface Selection {
  /** `live` by default. */
  readonly book?: Book;
  /** Posting dates, both inclusive. */
  readonly fromDate?: string;
  readonly toDate?: string;
}

export interface TrialBalance {
  readonly book: Book;
  readonly chartVersion: number;
  readonly accounts: AccountBalance[];
  readonly movements: MovementTotal[];
}

interface TotalsQuery extends Selection, PageRequest {
  readonly by: Dimension;
  /** Only this day, merchant, agent or user. */
  readonly id?: string;
}

export interface TotalsView {
  /** Null for a user who has been erased. */
  readonly id: string | null;
  readonly book: Book;
  readonly currencies: Totals[];
}

const FIRST_DATE = '0000-01-01';
const LAST_DATE = '9999-12-31';

export function selected({ book = 'live', fromDate = FIRST_DATE, toDate = LAST_DATE }: Selection): Required<Selection> {
  if (fromDate > toDate) throw new Refusal('invalid', 'invalid_range', `${fromDate} is after ${toDate}.`);
  return { book, fromDate, toDate };
}

const grouping = sql.raw(GROUPING.join(', '));
const summed = sql`cast(sum(entries) as bigint) as entries, cast(sum(amount_minor) as bigint) as "amountMinor"`;

async function movementsIn(db: Database, { book, fromDate, toDate }: Required<Selection>): Promise<MovementTotal[]> {
  const { rows } = await sql<MovementTotal>`
    select ${grouping}, ${summed} from journal_sums
    where book = ${book} and dimension = 'day' and subject between ${fromDate} and ${toDate}
    group by ${grouping} order by ${grouping}`.execute(db.tables());
  return rows;
}

@Injectable()
export class Journal {
  constructor(
    private readonly models: ReadModels,
    private readonly policies: Policies,
    private readonly users: Users,
  ) {}

  /** Reads only the daily sums, so its cost does not grow with the number of payments. */
  async balances(selection: Selection): Promise<TrialBalance> {
    const range = selected(selection);
    const { book, fromDate } = range;
    const db = await this.models.fresh(journalProjection);
    const { version, document: chart } = this.policies.current(CHART);
    const before = await movementsIn(db, { book, fromDate: FIRST_DATE, toDate: addDays(fromDate, -1) });
    const movements = await movementsIn(db, range);
    return { book, chartVersion: version, accounts: balancesOf(before, movements, chart, book), movements };
  }

  async totals(query: TotalsQuery): Promise<Page<TotalsView>> {
    const { book, fromDate, toDate } = selected(query);
    const db = (await this.models.fresh(journalProjection)).tables();
    const byUser = query.by === 'user';
    const only = byUser ? await this.users.keyOf(query.id) : query.id;
    const matching = sql`journal_sums
      where book = ${book} and dimension = ${query.by} and date between ${fromDate} and ${toDate}`;
    const fetch = async (after: string, limit: number): Promise<string[]> => {
      const subjects = only === undefined ? sql`subject > ${after}` : sql`subject = ${only}`;
      const { rows } = await sql<{ subject: string }>`
        select distinct subject from ${matching} and ${subjects} order by subject limit ${limit}`.execute(db);
      return rows.map(({ subject }) => subject);
    };
    const { items, nextCursor } = await paged<string, string>(query, '', (subject) => subject, fetch);
    const { rows } = await sql<MovementTotal & { subject: string }>`
      select subject, ${grouping}, ${summed} from ${matching} and subject between ${items[0] ?? ''} and ${items.at(-1) ?? ''}
      group by subject, ${grouping}`.execute(db);
    const movements = new Map(items.map((subject): [string, MovementTotal[]] => [subject, []]));
    for (const row of rows) movements.get(row.subject)?.push(row);
    const views = [...movements].map(([id, own]) => ({ id, book, currencies: totalsOf(own) }));
    if (!byUser) return { items: views, nextCursor };
    const named = await this.users.named(views.map((view) => ({ ...view, userKey: view.id })));
    return { items: named.map(({ userId, ...view }) => ({ ...view, id: userId })), nextCursor };
  }

  /** The reports of closed periods, newest first. */
  async periodReports(request: PageRequest): Promise<Page<PeriodReport>> {
    const db = (await this.models.fresh(journalProjection)).tables<JournalTables>();
    const query = db.selectFrom('journal_periods').select('report').orderBy('period', 'desc');
    const fetch = async (before: string, limit: number): Promise<PeriodReport[]> => {
      const rows = await query.where('period', '<', before).limit(limit).execute();
      return rows.map(({ report }) => JSON.parse(report) as PeriodReport);
    };
    return paged<PeriodReport, string>(request, '9999', ({ period }) => period, fetch);
  }

  /** The first posting date of either book. It does not wait for the read model. */
  async firstDate(): Promise<string | undefined> {
    const entries = this.models.db.tables<JournalTables>().selectFrom('journal_entries').select('date');
    const firsts = BOOKS.map((book) => entries.where('book', '=', book).orderBy('date').limit(1).execute());
    return (await Promise.all(firsts)).flatMap((rows) => rows.map(({ date }) => date)).sort()[0];
  }

  /** Whether either book has a payment on one of these dates. It does not wait for the read model. */
  async hasPaymentIn(fromDate: string, toDate: string): Promise<boolean> {
    const { rows } = await sql`
      select 1 from journal_sums where book in (${sql.join(BOOKS)}) and dimension = 'day'
      and subject between ${fromDate} and ${toDate} and kind = 'payment' limit 1`.execute(this.models.db.tables());
    return rows.length > 0;
  }
}
