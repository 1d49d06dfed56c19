import { ACCESS_TRIAL } from '#access/consent';
import { PAYMENT_TRIAL } from '#spending/payments';
import type { Trial } from '#context/policy';

/** The kinds of policy whose changes can be tried before they apply to everyone. */
export const TRIED_KINDS = ['payments', 'access'] as const;
export type TriedKind = (typeof TRIED_KINDS)[number];

export const TRIALS: Readonly<Record<TriedKind, Trial>> = { payments: PAYMENT_TRIAL, access: ACCESS_TRIAL };
