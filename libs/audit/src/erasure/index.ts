export * from './domain/erasure.js';
export * from './erasure-list.js';
export * from './erasures.js';
export * from './legal-holds.js';
export * from './list-keeper.js';
export * from './shredder.js';
export * from './user-export.js';

import { Erasures } from './erasures.js';
import { ErasureJob } from './job.js';
import { LegalHolds } from './legal-holds.js';
import { ErasureListKeeper } from './list-keeper.js';
import { erasuresProjection } from './read-model.js';
import { Shredder } from './shredder.js';
import { UserExport } from './user-export.js';

export const erasureFeature = {
  projections: [erasuresProjection],
  services: [Shredder, ErasureListKeeper, Erasures, LegalHolds, UserExport],
  jobs: [ErasureJob],
};
