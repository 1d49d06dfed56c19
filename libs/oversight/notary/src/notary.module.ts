import { DirectoryModule } from '#context/directory';
import { Feature } from '#core/features';
import { fromSettings } from '#core/settings';
import { overStore } from '#core/stores';
import { checkpointMigrations, CheckpointStore } from './checkpoint-store.js';
import { BundleExporter } from './bundle-exporter.js';
import { VerifyLogNowHandler } from './commands/verification.js';
import { checkpointEnvironment, CheckpointSchedule, LogCheck } from './log-check.js';
import { Notary } from './notary.js';
import { Proofs } from './queries/proofs.js';
import { Receipts } from './queries/receipts.js';
import { treeProjection } from './read-models/merkle-tree.js';

@Feature({
  imports: [DirectoryModule],
  projections: [treeProjection],
  jobs: [LogCheck],
  durableTables: [{ store: 'vault', name: 'signed-checkpoints', migrations: checkpointMigrations }],
  handlers: [VerifyLogNowHandler],
  providers: [
    overStore(CheckpointStore, 'vault'),
    fromSettings(CheckpointSchedule, checkpointEnvironment),
    Notary,
    Proofs,
    Receipts,
    BundleExporter,
  ],
  exports: [CheckpointStore, LogCheck, Notary, Proofs, Receipts],
})
export class NotaryModule {}
