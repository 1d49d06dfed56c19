/**
 * What a seed adds to the payments and the common faults. Every scenario but `payments` has consent and erasure too.
 * In `out of step` one instance's clock leaves the database's, and in `clock jump` a machine's only clock runs ahead.
 */
export type Scenario = 'payments' | 'privacy' | 'restore' | 'failover' | 'out of step' | 'clock jump';

const TURNS: readonly Scenario[] = [
  'payments',
  'payments',
  'payments',
  'privacy',
  'restore',
  'failover',
  'out of step',
  'clock jump',
];

export function scenarioOf(seed: number): Scenario {
  return TURNS[seed % TURNS.length]!;
}
