import { crc32 } from 'node:zlib';
import Sqlite from 'better-sqlite3';
import type { RecordedEvent } from '#core/ledger';

/** This is about 25 MB of payment events. Few streams have as many. */
const MAX_EVENTS_IN_MEMORY = 40_000;
/** Few events are spilled at a time, so that the thread is never held for long and the newest events stay at hand. */
const SHARE_SPILLED = 1 / 20;
/** The filter takes 4 MB. After a million keys, it gives false positives for about 3% of new ones. */
const FILTER_BITS = 2 ** 25;
const NO_EVENTS: readonly RecordedEvent[] = [];

/** Events by key in a temporary file. Nearly every key asked for is new, which a bit for each checksum tells. */
class SpillFile {
  // For the empty name, SQLite makes a private file that is gone once it is closed. Nothing is ever committed to it.
  private readonly db = new Sqlite('').exec(`
    pragma journal_mode = off;
    create table filed (checksum integer, key text, events text);
    create index by_checksum on filed (checksum);
    begin`);
  private readonly insert = this.db.prepare<[number, string, string]>('insert into filed values (?, ?, ?)');
  private readonly select = this.db
    .prepare<[number, string], string>('select events from filed where checksum = ? and key = ? order by rowid')
    .pluck();
  private readonly filter = new Uint8Array(FILTER_BITS / 8);

  add(key: string, events: readonly RecordedEvent[]): void {
    const checksum = crc32(key) % FILTER_BITS;
    this.filter[checksum >> 3] = (this.filter[checksum >> 3] ?? 0) | (1 << (checksum & 7));
    this.insert.run(checksum, key, JSON.stringify(events));
  }

  under(key: string): readonly RecordedEvent[] {
    const checksum = crc32(key) % FILTER_BITS;
    if (!((this.filter[checksum >> 3] ?? 0) & (1 << (checksum & 7)))) return NO_EVENTS;
    return this.select.all(checksum, key).flatMap((json) => JSON.parse(json) as RecordedEvent[]);
  }

  close(): void {
    this.db.close();
  }
}

/** One stream's events by key. The oldest of a long stream overflow, so memory stays bounded. */
export class FiledEvents {
  private readonly recent = new Map<string, RecordedEvent[]>();
  private count = 0;
  private overflow: SpillFile | undefined;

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
    const older = this.overflow?.under(key) ?? NO_EVENTS;
    return older.length === 0 ? recent : [...older, ...recent];
  }

  close(): void {
    this.overflow?.close();
  }

  private spill(): void {
    this.overflow ??= new SpillFile();
    for (const [key, events] of this.recent) {
      this.overflow.add(key, events);
      this.recent.delete(key);
      this.count -= events.length;
      if (this.count <= this.maxInMemory * (1 - SHARE_SPILLED)) return;
    }
  }
}
