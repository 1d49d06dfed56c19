import type { Migrations } from '#core/database';
import type { EventLog } from '#core/event-log';

/** The last commit that a read model has seen. */
export interface Mark {
  position: number;
  stream: string;
  revision: number;
  hash: string;
}

export interface Lease {
  owner: string;
  lease_until: number;
}

export interface Checkpoint extends Mark, Lease {
  name: string;
  version: string;
  /** How many it has seen. Positions do not tell, since some stores leave gaps. */
  commits: number;
  /** Until its position reaches this, the model is being rebuilt. */
  rebuild_until: number;
}

export interface CheckpointTables {
  checkpoints: Checkpoint;
}

export const START: Mark = { position: 0, stream: '', revision: 0, hash: '' };

const EMPTYING = 'emptying for ';

/** What a checkpoint holds for a version until the rows of the one before are gone. */
export function emptying(version: string): string {
  return EMPTYING + version;
}

export function isRebuilding({ version, position, rebuild_until }: Checkpoint): boolean {
  return version.startsWith(EMPTYING) || position < rebuild_until;
}

export const checkpointMigrations: Migrations = {
  '001-checkpoints': (db) =>
    db.schema
      .createTable('checkpoints')
      .addColumn('name', 'text', (column) => column.primaryKey())
      .addColumn('version', 'text')
      .addColumn('position', db.integer)
      .addColumn('stream', 'text')
      .addColumn('revision', db.integer)
      .addColumn('hash', 'text')
      .addColumn('commits', db.integer)
      .addColumn('rebuild_until', db.integer)
      .addColumn('owner', 'text')
      .addColumn('lease_until', db.integer)
      .execute(),
};

/** False when the log has been restored to before the mark, so that the model describes another history. */
export async function isInLog(log: EventLog, mark: Mark): Promise<boolean> {
  if (mark.position === 0) return true;
  const [commit] = await log.read(mark.stream, mark.revision, 1);
  return commit?.hash === mark.hash && commit.position === mark.position;
}
