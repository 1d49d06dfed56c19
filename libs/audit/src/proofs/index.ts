import { Exports } from './exports.js';
import { LogCheck } from './log-check.js';
import { Notary } from './notary.js';
import { Proofs } from './proofs.js';
import { Receipts } from './receipts.js';
import { treeProjection } from './tree-projection.js';

export * from './checkpoint-store.js';
export * from './exports.js';
export * from './log-check.js';
export * from './notary.js';
export * from './proofs.js';
export * from './receipts.js';

export const proofsFeature = {
  projections: [treeProjection],
  services: [Notary, Proofs, Receipts, Exports],
  jobs: [LogCheck],
};
