import { ACCESS_POLICY_TESTER } from '#access/consent';
import { PAYMENT_POLICY_TESTER } from '#spending/payments';
import type { PolicyTester } from '#context/policy';

/** The kinds of policy whose changes can be tried before they apply to everyone. */
export const TRIED_KINDS = ['payments', 'access'] as const;
export type TriedKind = (typeof TRIED_KINDS)[number];

export const POLICY_TESTERS: Readonly<Record<TriedKind, PolicyTester>> = {
  payments: PAYMENT_POLICY_TESTER,
  access: ACCESS_POLICY_TESTER,
};
