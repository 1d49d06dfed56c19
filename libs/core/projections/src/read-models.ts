import { type Database, isOutage } from '#core/database';
import { type EventLog, isInLog, LOG_START } from '#core/event-log';
import { type Refusal, unavailable } from '#core/refusal';
import { pause } from '#core/time';
import { type Checkpoint, checkpointMigrations, type CheckpointTables, emptying, isRebuilding } from './checkpoints.js';
import type { Projection } from './projection.js';

const CATCH_UP_POLL_MS = 15;
const MAX_CATCH_UP_POLLS = 330;

export interface ProjectionStatus {
  readonly name: string;
  readonly position: number;
  readonly rebuilding: boolean;
}

function rebuilding(name: string): Refusal {
  return unavailable('read_model_rebuilding', `The ${name} read model is being rebuilt. Commands still work.`);
}

/** The database of read models, and how far along each is. */
export class ReadModels {
  constructor(
    /** For work that tolerates lag, such as finding due jobs. A query for a caller goes through `fresh`. */
    readonly db: Database,
    readonly projections: readonly Projection[],
    private readonly log: EventLog,
  ) {}

  async migrate(): Promise<void> {
    await this.db.migrate('checkpoints', checkpointMigrations);
    for (const { name, migrations } of this.projections) await this.db.migrate(name, migrations);
    const rebuild_until = await this.log.lastPosition();
    const fresh = this.projections.map(({ name, version }) => ({
      name,
      version,
      ...LOG_START,
      commits: 0,
      rebuild_until,
      owner: '',
      lease_until: 0,
    }));
    await this.db.insertMany('checkpoints', fresh, { key: ['name'] });
  }

  /** The database, once the model holds everything that was acknowledged before the call. */
  async fresh({ name, version }: Pick<Projection, 'name' | 'version'>): Promise<Database> {
    if (!this.projections.some((declared) => declared.name === name))
      throw new Error(`No feature module lists ${name} under \`projections\``);
    const target = await this.log.lastPosition();
    for (let poll = 0; poll < MAX_CATCH_UP_POLLS; poll++) {
      const checkpoint = (await this.checkpoints()).find((candidate) => candidate.name === name);
      if (checkpoint?.version !== version || isRebuilding(checkpoint)) throw rebuilding(name);
      if (checkpoint.position >= target) {
        // After a restore, it describes the lost history until a runner gets to it.
        if (!(await isInLog(this.log, checkpoint))) throw rebuilding(name);
        return this.db;
      }
      await pause(CATCH_UP_POLL_MS);
    }
    throw unavailable('read_model_behind', `The ${name} read model is behind the log. Commands still work.`);
  }

  async isRebuilding({ name }: Pick<Projection, 'name'>): Promise<boolean> {
    return (await this.checkpoints()).some((checkpoint) => checkpoint.name === name && isRebuilding(checkpoint));
  }

  async status(): Promise<ProjectionStatus[]> {
    return (await this.checkpoints()).map((checkpoint) => ({
      name: checkpoint.name,
      position: checkpoint.position,
      rebuilding: isRebuilding(checkpoint),
    }));
  }

  /** Takes a model out of use and starts to empty it. A runner finishes that, if it is large, and fills it again. */
  async reset(projection: Projection): Promise<void> {
    const rebuild_until = await this.log.lastPosition();
    // This waits for a batch in progress, and no later one matches the checkpoint.
    await this.db
      .tables<CheckpointTables>()
      .updateTable('checkpoints')
      .set({ ...LOG_START, commits: 0, version: emptying(projection.version), rebuild_until, lease_until: 0 })
      .where('name', '=', projection.name)
      .execute();
    await this.emptyMore(projection).catch((error: unknown) => {
      if (!isOutage(error)) throw error;
    });
  }

  /** One short transaction of emptying. The one that leaves no row also lets the model be filled. */
  async emptyMore({ name, version, tables }: Projection): Promise<void> {
    await this.db.transaction(async (db) => {
      const checkpoint = db
        .tables<CheckpointTables>()
        .updateTable('checkpoints')
        .where((eb) => eb.and({ name, version: emptying(version) }));
      // Locks the checkpoint, so that nobody goes on emptying a model that another has begun to fill.
      const { numUpdatedRows } = await checkpoint.set({ lease_until: 0 }).executeTakeFirstOrThrow();
      if (numUpdatedRows === 1n && (await db.emptySome(tables))) await checkpoint.set({ version }).execute();
    });
  }

  checkpoints(): Promise<Checkpoint[]> {
    const names = this.projections.map(({ name }) => name);
    return this.db
      .tables<CheckpointTables>()
      .selectFrom('checkpoints')
      .selectAll()
      .where('name', 'in', names)
      .orderBy('name')
      .execute();
  }
}
