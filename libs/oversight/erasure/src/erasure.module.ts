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
import { Erasures } from './erasures.js';
import { ErasureJob } from './job.js';
import { LegalHolds } from './legal-holds.js';
import { ErasureListKeeper } from './list-keeper.js';
import { erasureListOf } from './list-location.js';
import { erasuresProjection } from './read-model.js';
import { Purgers, Shredder } from './shredder.js';
import { UserExport } from './user-export.js';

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
