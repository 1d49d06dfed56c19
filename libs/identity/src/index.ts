export * from './api-keys.js';
export * from './caller.js';
export * from './domain/erasure.js';
export * from './domain/factors.js';
export * from './domain/keys.js';
export * from './domain/staff-sessions.js';
export * from './domain/subject.js';
export * from './factor-resets.js';
export * from './factors.js';
export * from './links.js';
export * from './open-id.js';
export * from './passkeys.js';
export * from './sessions.js';
export * from './sign-in-options.js';
export * from './signer.js';
export { newId } from './tokens.js';
export * from './staff-sessions.js';

import type { Type } from '@nestjs/common';
import type { Slice } from '#ledger';
import { ApiKeys } from './api-keys.js';
import { Challenges } from './challenges.js';
import { factorsSlice } from './domain/factors.js';
import { keysSlice } from './domain/keys.js';
import { sessionsSlice } from './domain/sessions.js';
import { staffSessionsSlice } from './domain/staff-sessions.js';
import { FactorResets } from './factor-resets.js';
import { Factors } from './factors.js';
import { OpenId } from './open-id.js';
import { Passkeys } from './passkeys.js';
import { Sessions } from './sessions.js';
import { StaffSessions } from './staff-sessions.js';

export const identitySlices: Slice[] = [keysSlice, sessionsSlice, staffSessionsSlice, factorsSlice];
export const identityServices: Type[] = [
  ApiKeys,
  Sessions,
  StaffSessions,
  OpenId,
  Challenges,
  Passkeys,
  Factors,
  FactorResets,
];
