export * from './deployment.js';
export * from './directory.js';
export * from './domain/agents.js';
export * from './domain/merchants.js';
export * from './domain/profile.js';
export * from './users.js';

import type { Slice } from '#ledger';
import { deploymentSlice } from './deployment.js';
import { agentsSlice } from './domain/agents.js';
import { merchantsSlice } from './domain/merchants.js';
import { profileSlice } from './domain/profile.js';

export const directorySlices: Slice[] = [deploymentSlice, merchantsSlice, agentsSlice, profileSlice];
