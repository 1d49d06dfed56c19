export * from './api-keys.js';
export * from './caller.js';
export * from './domain/factors.js';
export * from './domain/keys.js';
export * from './factors.js';
export * from './links.js';
export * from './sessions.js';
export * from './signer.js';

import type { Slice } from '#ledger';
import { factorsSlice } from './domain/factors.js';
import { keysSlice } from './domain/keys.js';
import { sessionsSlice } from './domain/sessions.js';

export const identitySlices: Slice[] = [keysSlice, sessionsSlice, factorsSlice];
