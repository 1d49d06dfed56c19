import type { PolicyTester } from '#context/policy';
import { type CurrencyPolicy, LIMIT_NAMES, PAYMENT_POLICY, type PaymentPolicy } from './policy.js';
import { PaymentBacktest } from './backtest.js';

/** Each limit, and one that stops a payment first when it is the lower of the two. */
const NESTED_LIMITS = [
  ['autoMaxMinor', 'autoDailyMinor'],
  ['autoMaxMinor', 'singleMinor'],
  ['autoDailyMinor', 'dailyMinor'],
  ['singleMinor', 'dailyMinor'],
  ['dailyMinor', 'monthlyMinor'],
] as const;

/** What writing an amount in the wrong unit does to it. */
const SUSPICIOUS_FACTOR = 100;

function warningsOfCurrency(code: string, limits: CurrencyPolicy, before: CurrencyPolicy | undefined): string[] {
  const unreachable = NESTED_LIMITS.filter(([inner, outer]) => limits[inner] > limits[outer]);
  const leaps = LIMIT_NAMES.filter((name) => {
    const pair = [limits[name], before?.[name] ?? 0];
    return Math.min(...pair) > 0 && Math.max(...pair) >= Math.min(...pair) * SUSPICIOUS_FACTOR;
  });
  return [
    ...unreachable.map(([inner, outer]) => `${code}'s ${inner} is above its ${outer}, so it can never be reached`),
    ...leaps.map((name) => `${code}'s ${name} changes ${SUSPICIOUS_FACTOR}-fold or more. Amounts are in minor units`),
  ];
}

export const PAYMENT_POLICY_TESTER: PolicyTester<PaymentPolicy> = {
  kind: PAYMENT_POLICY,
  // Any well-formed limits can be enforced: where two disagree, the lower holds.
  faultsOf: () => [],
  warningsOf: ({ currencies, velocity }, inForce) => [
    ...Object.keys(inForce.currencies)
      .filter((code) => !currencies[code])
      .map((code) => `${code} is left out, so nobody could pay in it`),
    ...Object.entries(currencies).flatMap(([code, limits]) =>
      warningsOfCurrency(code, limits, inForce.currencies[code]),
    ),
    ...(Math.min(velocity.perMinute, velocity.perDay) === 0 ? ['A velocity of 0 rejects every payment'] : []),
  ],
  backtest(stream) {
    const backtester = new PaymentBacktest(stream);
    return (commit) => backtester.redecide(commit);
  },
};
