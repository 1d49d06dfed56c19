import Sqlite, { type Database, type Statement } from 'better-sqlite3';
import type { RecordedEvent } from '#ledger';

/** About 25 MB of payments. Few streams have as many. */
const MAX_EVENTS_IN_MEMORY = 40_000;
const NO_EVENTS: readonly RecordedEvent[] = [];

interface Overflow {
  readonly db: Database;
  readonly insert: Statement<[string, string]>;
  readonly select: Statement<[string], string>;
}

/** One stream's events by key. Those of a long stream overflow into a temporary file, so memory stays bounded. */
export class FiledEvents {
  private readonly recent = new Map<string, RecordedEvent[]>();
  private count = 0;
  private overflow: Overflow | undefined;

  constructor(private readonly maxInMemory: number = MAX_EVENTS_IN_MEMORY) {}

  add(key: string, event: RecordedEvent): void {
    if (this.count === this.maxInMemory) this.spill();
    this.count++;
    const events = this.recent.get(key);
    if (events) events.push(event);
    else this.recent.set(key, [event]);
  }

  under(key: string): readonly RecordedEvent[] {
    const recent = this.recent.get(key) ?? NO_EVENTS;
    if (!this.overflow) return recent;
    return [...this.overflow.select.all(key).flatMap((json) => JSON.parse(json) as RecordedEvent[]), ...recent];
  }

  close(): void {
    this.overflow?.db.close();
  }

  private spill(): void {
    const { db, insert } = (this.overflow ??= openOverflow());
    db.transaction(() => {
      for (const [key, events] of this.recent) insert.run(key, JSON.stringify(events));
    })();
    this.recent.clear();
    this.count = 0;
  }
}

function openOverflow(): Overflow {
  // For the empty name, SQLite makes a private file that is gone once it is closed.
  const db = new Sqlite('');
  db.exec('pragma journal_mode = off; create table filed (key text, events text); create index by_key on filed (key)');
  return {
    db,
    insert: db.prepare('insert into filed values (?, ?)'),
    select: db.prepare<[string], string>('select events from filed where key = ? order by rowid').pluck(),
  };
}
