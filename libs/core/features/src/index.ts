export { type ErasureHook, type Obstacle, OBSTACLE_CODES, type ObstacleCode, type Purger } from './erasure-hook.js';
export { Feature, Features } from './feature.js';
export { LedgerCommand } from './ledger-command.js';
export type { EventFields, SealedField } from './sealed-field.js';
