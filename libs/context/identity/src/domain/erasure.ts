import type { ErasureHook } from '#core/features';
import { enrolledFactors, type FactorEvent } from './factors.js';
import { sessionsClosed } from './sessions.js';

/** The factors' secrets go with the user's key. */
export const identityErasure: ErasureHook = {
  erases: 'identity',
  onErasure: (stream) => [
    ...sessionsClosed(stream),
    ...enrolledFactors(stream).map((factor): FactorEvent => ({ type: 'FactorRemoved', factor })),
  ],
};
