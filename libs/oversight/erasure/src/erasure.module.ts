import { ReconciliationModule } from '#books/reconciliation';
import { Deployment, DirectoryModule } from '#context/directory';
import { Feature, Features } from '#core/features';
import { Settings } from '#core/settings';
import { ProceedWithErasureHandler, RequestErasureHandler, WithdrawErasureHandler } from './commands/erasure.js';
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
import { Shredder } from './commands/shredder.js';
import { ExportUserDataHandler } from './commands/export.js';
import { PlaceLegalHoldHandler, ReleaseLegalHoldHandler } from './commands/legal-holds.js';
import { ReapplyErasuresHandler, ReapplyLostErasuresHandler } from './commands/reapply.js';

@Feature({
  imports: [DirectoryModule, ReconciliationModule],
  deciders: [completeErasure, placeHold, recordExport, releaseHold, withdrawErasure],
  decidersFrom: [(features) => new ErasureRules(features.all('erasure')).deciders],
  projections: [erasuresProjection],
  jobs: [ErasureJob],
  sealedFields: [{ event: 'LegalHoldPlaced', field: 'sealedReason', name: 'reason', binding: ({ holdId }) => holdId }],
  handlers: [
    RequestErasureHandler,
    WithdrawErasureHandler,
    ProceedWithErasureHandler,
    ReapplyErasuresHandler,
    ReapplyLostErasuresHandler,
    ExportUserDataHandler,
    PlaceLegalHoldHandler,
    ReleaseLegalHoldHandler,
  ],
  providers: [
    {
      provide: ErasureRules,
      inject: [Features],
      useFactory: (features: Features) => new ErasureRules(features.all('erasure')),
    },
    { provide: ErasureList, inject: [Settings, Deployment], useFactory: erasureListOf },
    Shredder,
    ErasureListKeeper,
    Erasures,
    LegalHolds,
  ],
  exports: [ErasureListKeeper, ErasureRules, Erasures, LegalHolds],
})
export class ErasureModule {}
