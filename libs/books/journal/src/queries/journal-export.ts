import { Readable } from 'node:stream';
import { setImmediate } from 'node:timers/promises';
import { Injectable } from '@nestjs/common';
import { type SelectQueryBuilder, sql } from 'kysely';
import { Directory, Users } from '#context/directory';
import { Policies } from '#context/policy';
import { ReadModels } from '#core/projections';
import { unavailable } from '#core/refusal';
import { CHART, chartAccount } from '../domain/accounts.js';
import { journalProjection, lastEntryId } from '../read-models/journal-projection.js';
import type { EntryRow, JournalTables } from '../read-models/tables.js';
import {
  EXPORT_FORMATS,
  type ExportContext,
  type ExportedEntry,
  type ExportFormat,
  type ExportFormatName,
} from './export-formats.js';
import { Journal, selected, type Selection } from './journal.js';

const PAGE_ENTRIES = 1_000;

type Entries = SelectQueryBuilder<JournalTables, 'journal_entries', object>;

interface JournalFile {
  readonly name: string;
  readonly mediaType: string;
  readonly entries: number;
  /** Ends with an error, rather than early, if it cannot give every entry. */
  readonly content: Readable;
}

@Injectable()
export class JournalExport {
  constructor(
    private readonly models: ReadModels,
    private readonly journal: Journal,
    private readonly policies: Policies,
    private readonly directory: Directory,
    private readonly users: Users,
  ) {}

  /** Exports the entries that exist now, by date. A request that is refused is refused before the first byte. */
  async open(formatName: ExportFormatName, selection: Selection): Promise<JournalFile> {
    const { book, fromDate, toDate } = selected(selection);
    const db = await this.models.fresh(journalProjection);
    const entries = db
      .tables<JournalTables>()
      .selectFrom('journal_entries')
      .where('book', '=', book)
      .where('date', '<=', toDate)
      // Comparing an expression keeps the planner from choosing the primary key over the index by date.
      .where(sql`id + 0`, '<=', await lastEntryId(db));
    const { count } = await entries
      .where('date', '>=', fromDate)
      .select(({ fn }) => fn.countAll<number>().as('count'))
      .executeTakeFirstOrThrow();
    const { accounts } = await this.journal.balances(selection);
    const { version, document: chart } = this.policies.current(CHART);
    const context: ExportContext = {
      book,
      fromDate,
      chartVersion: version,
      balances: accounts.map((balance) => ({ ...balance, ...chartAccount(chart, balance.account, book) })),
      accountOf: (key) => chartAccount(chart, key, book),
    };
    const format = EXPORT_FORMATS[formatName];
    return {
      name: `journal-${book}.${format.extension}`,
      mediaType: format.mediaType,
      entries: count,
      content: Readable.from(this.write(entries, count, format, context), { objectMode: false }),
    };
  }

  private async *write(
    entries: Entries,
    count: number,
    format: ExportFormat,
    context: ExportContext,
  ): AsyncGenerator<string> {
    yield format.head(context);
    let after = { date: context.fromDate, id: 0 };
    for (let left = count; left > 0;) {
      const page = await pageAfter(entries, after);
      // Pages read during a rebuild have gaps, and so the entries run out before the count does.
      const last = page.at(-1);
      if (!last) throw unavailable('export_interrupted', 'The journal was rebuilt during the export. Export it again.');
      yield (await this.named(page)).map((entry) => format.entry(entry, context)).join('');
      left -= page.length;
      after = last;
      // SQLite answers without yielding, and payments must not wait for an export.
      await setImmediate();
    }
  }

  private async named(page: readonly EntryRow[]): Promise<ExportedEntry[]> {
    const keys = [...new Set(page.flatMap(({ user_key }) => user_key ?? []))];
    const users = await this.users.named(keys.map((key) => ({ key, userKey: key })));
    const userIds = new Map(users.map(({ key, userId }) => [key, userId]));
    const merchants = this.directory.merchants.lastKnown;
    return page.map((row) =>
      Object.assign(row, {
        userId: userIds.get(row.user_key ?? ''),
        merchantName: merchants.get(row.merchant_id ?? '')?.name,
      }),
    );
  }
}

/** Two queries, because SQLite would answer a comparison of both columns by reading the day from its start. */
async function pageAfter(entries: Entries, { date, id }: Pick<EntryRow, 'date' | 'id'>): Promise<EntryRow[]> {
  const ordered = entries.selectAll().orderBy('date').orderBy('id').limit(PAGE_ENTRIES);
  const sameDay = await ordered.where('date', '=', date).where('id', '>', id).execute();
  return sameDay.length > 0 ? sameDay : ordered.where('date', '>', date).execute();
}
