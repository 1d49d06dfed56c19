import type { Migrations } from '#core/database';
import type { CommitRef } from '#core/event-log';

export interface Lease {
  owner: string;
  lease_until: number;
}

/** The last commit that a read model has seen, and the runner that holds it. */
export interface Checkpoint extends CommitRef, Lease {
  name: string;
  version: string;
  /** How many commits the model has seen. Positions do not tell, since some stores leave gaps. */
  commits: number;
  /** Until its position reaches this, the model is being rebuilt. */
  rebuild_until: number;
}

export interface CheckpointTables {
  checkpoints: Checkpoint;
}

const EMPTYING = 'emptying for ';

/** The version that a checkpoint holds while the rows of the previous version are being deleted. */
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
