export * from './deployment.js';
export * from './directory.js';
export * from './domain/agents.js';
export { deploymentSlice } from './domain/deployment.js';
export * from './domain/erasure.js';
export * from './domain/merchants.js';
export * from './domain/operations.js';
export * from './domain/profile.js';
export * from './operations.js';
export * from './users.js';

import { clockCorrectionsSlice, type Slice } from '#ledger';
import { agentsSlice } from './domain/agents.js';
import { deploymentSlice } from './domain/deployment.js';
import { merchantsSlice } from './domain/merchants.js';
import { operationsSlice } from './domain/operations.js';
import { profileSlice } from './domain/profile.js';

export const directorySlices: Slice[] = [
  clockCorrectionsSlice,
  deploymentSlice,
  merchantsSlice,
  agentsSlice,
  profileSlice,
  operationsSlice,
];
