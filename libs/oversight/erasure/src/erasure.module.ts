import { ReconciliationModule } from '#books/reconciliation';
import { Deployment, DirectoryModule } from '#context/directory';
import { Feature, Features } from '#core/features';
import { Settings } from '#core/settings';
import {
  completeErasure,
  ErasureRules,
  placeHold,
  recordExport,
  releaseHold,
  withdrawErasure,
} from './domain/erasure.js';
import { ErasureList } from './erasure-list.js';
import { Erasures } from './queries/erasures.js';
import { ErasureJob } from './jobs.js';
import { LegalHolds } from './queries/legal-holds.js';
import { ErasureListKeeper } from './list-keeper.js';
import { erasureListOf } from './list-location.js';
import { erasuresProjection } from './read-models/erasures.js';
import { Purgers, Shredder } from './commands/shredder.js';
import { UserExport } from './commands/export.js';

@Feature({
  imports: [DirectoryModule, ReconciliationModule],
  deciders: [completeErasure, placeHold, recordExport, releaseHold, withdrawErasure],
  decidersFrom: [(features) => new ErasureRules(features.all('erasure')).deciders],
  projections: [erasuresProjection],
  jobs: [ErasureJob],
  sealedFields: [{ event: 'LegalHoldPlaced', field: 'sealedReason', name: 'reason', binding: ({ holdId }) => holdId }],
  providers: [
    {
      provide: ErasureRules,
      inject: [Features],
      useFactory: (features: Features) => new ErasureRules(features.all('erasure')),
    },
    { provide: ErasureList, inject: [Settings, Deployment], useFactory: erasureListOf },
    Purgers,
    Shredder,
    ErasureListKeeper,
    Erasures,
    LegalHolds,
    UserExport,
  ],
  exports: [ErasureListKeeper, ErasureRules, Erasures, LegalHolds, Shredder, UserExport],
})
export class ErasureModule {}
