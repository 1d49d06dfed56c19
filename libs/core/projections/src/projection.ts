import type { Database, Migrations } from '#core/database';
import type { DomainEvent } from '#core/ledger';
import type { RecordedCommit } from '#core/ledger';
import type { InsertRows } from './large-table.js';

/** A read model: tables that are a function of the log alone, so they can be emptied and filled again. */
export interface Projection<Event extends DomainEvent = DomainEvent> {
  readonly name: string;
  /** Change it when `apply` would now write other rows for old events. The model is then rebuilt at start-up. */
  readonly version: string;
  readonly tables: readonly string[];
  readonly migrations: Migrations;
  /** Gets every commit once, in global order, inside the transaction that also moves its checkpoint. */
  apply(db: Database, commits: readonly RecordedCommit<Event>[], insert: InsertRows): Promise<unknown>;
}
