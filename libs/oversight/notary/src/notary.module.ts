import { DirectoryModule } from '#context/directory';
import { Feature } from '#core/features';
import { fromSettings } from '#core/settings';
import { overStore } from '#core/stores';
import { checkpointMigrations, CheckpointStore } from './checkpoint-store.js';
import { Exports } from './exports.js';
import { checkpointEnvironment, CheckpointSchedule, LogCheck } from './log-check.js';
import { Notary } from './notary.js';
import { Proofs } from './proofs.js';
import { Receipts } from './receipts.js';
import { treeProjection } from './tree-projection.js';

@Feature({
  imports: [DirectoryModule],
  projections: [treeProjection],
  jobs: [LogCheck],
  durableTables: [{ store: 'vault', name: 'signed-checkpoints', migrations: checkpointMigrations }],
  providers: [
    overStore(CheckpointStore, 'vault'),
    fromSettings(CheckpointSchedule, checkpointEnvironment),
    Notary,
    Proofs,
    Receipts,
    Exports,
  ],
  exports: [CheckpointStore, LogCheck, Notary, Proofs, Receipts],
})
export class NotaryModule {}
