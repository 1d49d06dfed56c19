import { sql } from 'kysely';
import { type Database, type Migrations, openSqlite, Outage, type Row } from '#core/database';
import { type AppendResult, type Commit, EventLog, type StoredCommit } from '#core/event-log';
import type { Link, Service } from './link.js';
import type { World } from './world.js';

/** The shared log, as one instance reaches it. */
export class LinkedLog extends EventLog {
  constructor(
    private readonly link: Link,
    private readonly world: World,
  ) {
    super();
  }

  async append(commits: readonly Commit[]): Promise<AppendResult> {
    const { link, world } = this;
    const before = world.position;
    const result = await this.call(world.risks.append, 'append', () => world.append(commits, link.name));
    const position = result === 'conflict' ? 0 : result;
    if (position > before) world.acknowledged.push({ elapsed: world.timeline.elapsed, position, link });
    return result;
  }

  read(stream: string, fromRevision: number, limit: number): Promise<StoredCommit[]> {
    return this.reading((log) => log.read(stream, fromRevision, limit), stream);
  }

  readAll(position: number, limit: number): Promise<StoredCommit[]> {
    return this.reading((log) => log.readAll(position, limit));
  }

  lastPosition(): Promise<number> {
    return this.reading((log) => log.lastPosition());
  }

  close(): Promise<void> {
    return Promise.resolve();
  }

  private async reading<Result>(read: (log: EventLog) => Promise<Result>, stream = ''): Promise<Result> {
    if (stream.startsWith('org-')) this.link.assertUp('configuration');
    return this.call(this.world.risks.read, 'read', () => read(this.world.log));
  }

  /** A call that set out for the old database never reaches the one that replaces it. */
  private call<Result>(risk: number, what: string, work: () => Promise<Result>): Promise<Result> {
    const { log } = this.world;
    return this.link.call('log', risk, what, () =>
      log === this.world.log ? work() : Promise.reject(new Outage('The connection to the log broke')),
    );
  }
}

/** By table. */
export type Rows = ReadonlyMap<string, readonly Row[]>;

/** A database that outlives the instances. */
export class SharedDatabase {
  readonly direct = openSqlite(':memory:', 'rebuildable');
  private readonly migrated = new Map<string, Promise<void>>();

  /** A query fails once the link is down, and so rolls back the transaction that it is in. */
  through(link: Link, service?: Service): Database {
    const kysely = this.direct.tables<unknown>().withPlugin({
      transformQuery({ node }) {
        link.assertUp(service);
        return node;
      },
      transformResult: ({ result }) => Promise.resolve(result),
    });
    return Object.assign(this.direct['within'](kysely), { migrate: this.migrateOnce.bind(this) });
  }

  copy(): Promise<Rows> {
    return this.direct.transaction(async (db) => {
      const copy = new Map<string, Row[]>();
      const tables = sql<{ name: string }>`select name from sqlite_schema where type = 'table'`;
      for (const { name } of (await tables.execute(db.tables())).rows)
        copy.set(name, (await sql<Row>`select * from ${sql.table(name)}`.execute(db.tables())).rows);
      return copy;
    });
  }

  putBack(copy: Rows): Promise<void> {
    return this.direct.transaction(async (db) => {
      for (const [name, rows] of copy) {
        await sql`delete from ${sql.table(name)}`.execute(db.tables());
        for (const row of rows) await db.tables<Record<string, Row>>().insertInto(name).values(row).execute();
      }
    });
  }

  /** Finding nothing to migrate would be most of the cost of a restart. */
  private migrateOnce(owner: string, migrations: Migrations): Promise<void> {
    const done = this.migrated.get(owner) ?? this.direct.migrate(owner, migrations);
    this.migrated.set(owner, done);
    return done;
  }
}
