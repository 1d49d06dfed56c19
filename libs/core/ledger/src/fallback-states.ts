import { deserialize, serialize } from 'node:v8';
import type { SelectQueryBuilder } from 'kysely';
import { type Database, isOutage, type Migrations } from '#core/database';
import { continues, type EventLog, isArchiveFault } from '#core/event-log';
import { Clock } from '#core/time';
import type { RecordedEvent } from './domain/decider.js';
import { catchUp, EVEN_IF_DAMAGED } from './folding.js';
import type { KeyIndex } from './key-index.js';
import type { KeySpan } from './stream-keys.js';
import { StreamLoader } from './stream-loader.js';
import { type Snapshot, StreamState } from './stream-state.js';

/** Raise it when `Saved` changes. */
const FALLBACK_FORMAT = 1;

interface Tables {
  /** `state` is a serialised `Saved`, in base64. `hash` is that of the commit before `next_revision`. */
  fallback_states: { stream: string; version: string; next_revision: number; hash: string; state: string };
}

type Row = Tables['fallback_states'];

interface Saved {
  readonly snapshot: Snapshot;
  /** A snapshot leaves out the keys that the key index does not have yet. */
  readonly listed: KeySpan;
  /** The events under each of the slices' `stoppableKeys`. */
  readonly recalled: Map<string, RecordedEvent[]>;
}

export interface ArchivedStream {
  readonly stream: string;
  /** Its commits before this revision are in the archive, or are about to be. */
  readonly nextRevision: number;
}

export const fallbackMigrations: Migrations = {
  '001-fallback-states': (db) =>
    db.schema
      .createTable('fallback_states')
      .addColumn('stream', 'text', (column) => column.primaryKey())
      .addColumn('version', 'text')
      .addColumn('next_revision', db.integer)
      .addColumn('hash', 'text')
      .addColumn('state', 'text')
      .execute(),
};

/**
 * Each archived stream's state, saved before its commits left hot storage, so that pausing, freezing and revoking work
 * while the archive cannot be read. It equals what a fold would give, so those decisions replay like any other.
 */
export class FallbackStates {
  constructor(
    private readonly log: EventLog,
    private readonly index: KeyIndex,
    private readonly db: Database,
    private readonly loader: StreamLoader = new StreamLoader(log, index, db, new Clock()),
  ) {}

  /** The stream at its head. Throws `failure` again unless that is the archive's, and a saved state makes up for it. */
  async after(failure: unknown, stream: string): Promise<StreamState> {
    const state = isArchiveFault(failure) ? await this.load(stream).catch(() => undefined) : undefined;
    if (!state) throw failure;
    return state;
  }

  /** Saves the streams that lack a state as new as their archived commits. Returns the errors of any that cannot be folded. */
  async save(streams: readonly ArchivedStream[]): Promise<unknown[]> {
    if (streams.length === 0) return [];
    const held = await this.rowsOf(streams.map(({ stream }) => stream))
      .select(['stream', 'version', 'next_revision', 'hash'])
      .execute();
    const heads = new Map(held.map((row) => [row.stream, row]));
    const [rows, failures]: [Row[], unknown[]] = [[], []];
    for (const { stream, nextRevision } of streams) {
      const head = heads.get(stream);
      try {
        if (
          head?.version !== this.versionOf(stream) ||
          head.next_revision < nextRevision ||
          !(await this.isInLog(head))
        )
          rows.push(await this.fold(stream));
      } catch (error) {
        if (isOutage(error) && !isArchiveFault(error)) throw error;
        failures.push(error);
      }
      // SQLite answers without ever leaving the thread, which may have requests to serve.
      await new Promise((resolve) => setImmediate(resolve));
    }
    const replace = ['version', 'next_revision', 'hash', 'state'];
    await this.db.insertMany('fallback_states', rows, { key: ['stream'], replace });
    return failures;
  }

  /** False after a restore to before the state. It reads only commits that are sure to be hot. */
  private async isInLog({ stream, next_revision, hash }: Omit<Row, 'version' | 'state'>): Promise<boolean> {
    const [next] = await this.log.read(stream, next_revision, 1);
    if (next) return next.previousHash === hash;
    const row = await this.rowsOf([stream]).select('state').executeTakeFirstOrThrow();
    const [last] = await this.log.read(stream, savedIn(row).snapshot.lastRevision, 1);
    return last?.hash === hash;
  }

  private async fold(stream: string): Promise<Row> {
    const state = await this.loader.load(stream);
    const keys = state.slices.flatMap((slice) => slice.stoppableKeys?.(state.state(slice)) ?? []);
    await this.loader.fetch(state, keys);
    const saved: Saved = {
      // A copy, since handing the keys over adds them to the state's filter.
      snapshot: structuredClone(state.snapshot()),
      listed: state.history.keys.handOver(state.nextRevision),
      recalled: new Map(keys.map((key) => [key, [...state.recall(key)]])),
    };
    const { nextRevision: next_revision, hash } = state.head;
    return { stream, version: this.versionOf(stream), next_revision, hash, state: serialize(saved).toString('base64') };
  }

  private async load(stream: string): Promise<StreamState | undefined> {
    const { snapshot, listed, recalled } = savedIn(
      await this.rowsOf([stream])
        .where('version', '=', this.versionOf(stream))
        .select('state')
        .executeTakeFirstOrThrow(),
    );
    const state = new StreamState(stream, this.index.slices, snapshot);
    const { history } = state;
    history.keys.listedFrom = listed.fromRevision;
    listed.checksums.forEach((checksum, index) => history.keys.file(checksum, listed.revisions[index] ?? 0));
    // The commit that the state ends on may be archived, but then the next one is hot, and vouches for it.
    const [next] = await this.log.read(stream, state.nextRevision, 1);
    if (next && !continues(state.head, next)) return undefined;
    if (next) state.applyStored(next);
    if (!(await catchUp(this.log, state, EVEN_IF_DAMAGED))) return undefined;
    // After a very long catch-up, the history no longer has everything that followed the saved events.
    if (history.keptFrom === snapshot.head.nextRevision)
      for (const [key, events] of recalled) history.complete(key, events);
    return state;
  }

  private rowsOf(streams: string[]): SelectQueryBuilder<Tables, 'fallback_states', object> {
    return this.db.tables<Tables>().selectFrom('fallback_states').where('stream', 'in', streams);
  }

  private versionOf(stream: string): string {
    return `${FALLBACK_FORMAT} ${this.index.versions.of(stream).state}`;
  }
}

function savedIn({ state }: Pick<Row, 'state'>): Saved {
  return deserialize(Buffer.from(state, 'base64')) as Saved;
}
