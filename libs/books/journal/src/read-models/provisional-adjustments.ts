import { sql } from 'kysely';
import type { Database } from '#core/database';
import type { JournalEntry } from '../domain/entries.js';
import type { ExpectedEntry } from '../domain/postings.js';
import { entriesTable, type EntryRow, type JournalTables } from './tables.js';

const keyOf = ({ kind, id }: ExpectedEntry): string => `${kind} ${id}`;

/**
 * Adjustments that book a charge or a refund which only a statement showed. When the payment's own event books it
 * too, whichever comes first, the adjustment is reversed. They are few, so a batch holds them all.
 */
export class ProvisionalAdjustments {
  private constructor(
    private readonly db: Database,
    private readonly waiting: Map<string, JournalEntry>,
  ) {}

  static async load(db: Database): Promise<ProvisionalAdjustments> {
    const rows = await db.tables<JournalTables>().selectFrom('journal_stand_ins').selectAll().execute();
    return new ProvisionalAdjustments(
      db,
      new Map(rows.map(({ key, entry }) => [key, JSON.parse(entry) as JournalEntry])),
    );
  }

  /** Whether `reversalAfter` has anything to do. */
  concerns(entry: JournalEntry): boolean {
    return entry.standsInFor !== undefined || (this.waiting.size > 0 && this.waiting.has(ownKeyOf(entry)));
  }

  /** The reversal to post after this entry, if any. `unsaved` are the batch's rows so far. */
  async reversalAfter(entry: JournalEntry, unsaved: readonly EntryRow[]): Promise<JournalEntry | undefined> {
    const { standsInFor } = entry;
    if (!standsInFor) return this.release(ownKeyOf(entry));
    if (await this.isBooked(standsInFor, unsaved)) return reversalOf(entry);
    this.waiting.set(keyOf(standsInFor), entry);
    const row = { key: keyOf(standsInFor), entry: JSON.stringify(entry) };
    await this.db.insertMany('journal_stand_ins', [row], { key: ['key'], replace: ['entry'] });
    return undefined;
  }

  private async release(key: string): Promise<JournalEntry | undefined> {
    const adjustment = this.waiting.get(key);
    this.waiting.delete(key);
    await this.db.tables<JournalTables>().deleteFrom('journal_stand_ins').where('key', '=', key).execute();
    // The reversal posts on the day of the entry that replaces the adjustment.
    return adjustment && { ...reversalOf(adjustment), occurredAt: undefined };
  }

  private async isBooked({ kind, id }: ExpectedEntry, unsaved: readonly EntryRow[]): Promise<boolean> {
    const column = kind === 'payment' ? 'payment_id' : 'reference';
    if (unsaved.some((row) => row.kind === kind && row[column] === id)) return true;
    const booked = sql`select 1 from journal_entries where ${entriesTable.matching({ [column]: id, kind })}`;
    const { rows } = await booked.execute(this.db.tables());
    return rows.length > 0;
  }
}

function ownKeyOf({ kind, paymentId = '', reference }: JournalEntry): string {
  return `${kind} ${kind === 'payment' ? paymentId : reference}`;
}

function reversalOf(adjustment: JournalEntry): JournalEntry {
  return { ...adjustment, debit: adjustment.credit, credit: adjustment.debit };
}
