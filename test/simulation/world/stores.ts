import { type Database, type Migrations, openSqlite } from '#database';
import { type AppendResult, type Commit, EventLog, type StoredCommit } from '#event-log';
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

  append(commits: readonly Commit[]): Promise<AppendResult> {
    return this.link.call('log', this.world.risks.append, 'append', () => this.world.append(commits, this.link.name));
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
    return this.link.call('log', this.world.risks.read, 'read', () => read(this.world.log));
  }
}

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

  /** Finding nothing to migrate would be most of the cost of a restart. */
  private migrateOnce(owner: string, migrations: Migrations): Promise<void> {
    const done = this.migrated.get(owner) ?? this.direct.migrate(owner, migrations);
    this.migrated.set(owner, done);
    return done;
  }
}
