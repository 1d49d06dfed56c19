import { ACCESS_TRIAL } from '#consent';
import { PAYMENT_TRIAL } from '#payments';
import type { Trial } from '#policy';

/** The kinds of policy whose changes can be tried before they apply to everyone. */
export const TRIED_KINDS = ['payments', 'access'] as const;
export type TriedKind = (typeof TRIED_KINDS)[number];

export const TRIALS: Readonly<Record<TriedKind, Trial>> = { payments: PAYMENT_TRIAL, access: ACCESS_TRIAL };
