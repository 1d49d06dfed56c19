import { runProgram, SEEDS, TIMEOUT_MS } from './programs.js';
import type { Run } from './run.js';

/** Each must turn up in some seed, or the workload has stopped testing it. */
const STATES = {
  'instance faults': ['crash', '< no answer', 'stall', '< pay: configuration_stale'],
  'log faults': [
    'append: lost',
    'append: answer lost',
    'append: lands late',
    'append: slow',
    'append: already there',
    'unreachable: log',
    '< pay: log_unavailable',
  ],
  contention: ['append: conflict', 'append: batch'],
  'read model faults': [
    'projections paused',
    'rebuild: idempotency',
    'rebuild: payments',
    'unreachable: read models',
    'snapshot',
  ],
  'old keys': ['key found in the index', 'gap read behind the index', 'gap read with no index'],
  reconciliation: ['ReconciliationFinished'],
  'provider faults': [
    'charge: lost',
    'charge: answer lost',
    'charge: lands late',
    'card_declined',
    'ExecutionUnknown',
    'RefundUnknown',
  ],
  recovery: [
    'ChargePrepared',
    'direct cancel: succeeded',
    'direct cancel: cancelled',
    'two-step cancel: succeeded',
    'two-step cancel: cancelled',
    'not_charged_in_time',
    'stopped_before_charging',
  ],
  retries: [
    '< pay: replayed',
    '< pay: idempotency_key_reused',
    '< pay: reference_conflict',
    'IdempotencyKeyBound',
    'possible_duplicate',
  ],
  confirmations: [
    '< confirm: executed',
    '< confirm: rejected',
    '< confirm: factor_required',
    '< confirm: confirmation_mismatch',
    'PaymentDeclined',
    'ConfirmationExpired',
    'MerchantOfferClosed',
    'amount_mismatch',
  ],
  limits: [
    'within_auto_limits',
    'auto_daily_limit_reached',
    'single_limit_exceeded',
    'daily_limit_exceeded',
    'monthly_limit_exceeded',
    'minute_velocity_exceeded',
    'OwnLimitsSet',
  ],
  stops: ['user_frozen', 'agent_disabled', 'merchant_blocked', 'merchant_blocked_by_user'],
  windows: ['spending on two days', 'spending in two months', 'spending in two zones'],
  refunds: [
    'Refunded',
    'RefundFailed',
    'refund_exceeds_payment',
    '< refund: replayed',
    '< review refund: second_principal_required',
  ],
  quotes: ['quote_expired', 'quote_mismatch', 'quote_used'],
  mandates: [
    'within_mandate',
    'mandate_budget_exceeded',
    'mandate_count_exceeded',
    'mandate_revoked',
    'mandate_expired',
  ],
  "the host's checkout": [
    '< redeem: authorization_used',
    'authorization_not_redeemed',
    'outcome_not_reported',
    'late_success',
    'late_refund_failure',
  ],
  consent: [
    'DataAccessed',
    'ConsentDeclined',
    'GrantRevoked',
    '< consent: factor_required',
    '< read: needs_consent',
    '< read: rejected',
    '< read: task_expired',
  ],
  erasure: [
    '< erase: erased',
    '< erase: deferred',
    'LegalHoldReleased',
    '< erasure status: erased',
    '< read: user_erased',
  ],
  restores: [
    'restore',
    'compare: charge absent',
    'compare: charge needs_confirmation',
    'compare: charge processing',
    'compare: refund absent',
    'resume: failed',
    'mandate_void',
    'first_payment_after_restore',
  ],
  'a lost tail': ['failover: log', 'failover: log and vault', '< pay: service_paused', '< read: service_paused'],
  'wrong clocks': ['clock ahead', 'clock behind', '< pay: clock_out_of_step', 'clock jump', 'ClockCorrected'],
};

type Result = Omit<Run, 'trace'>;

async function simulate(...options: (string | number)[]) {
  const { stdout } = await runProgram('simulate', '--json', ...options);
  return stdout
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line) as Result);
}

describe(`${SEEDS} seeds`, () => {
  let runs: Result[];
  beforeAll(async () => {
    // In one process, they would go on long after every other file of tests had ended.
    const halves = [1, SEEDS / 2 + 1].map((from) => simulate('--from', from, '--count', SEEDS / 2));
    runs = (await Promise.all(halves)).flat();
  }, TIMEOUT_MS);

  it('break no rule (replay one with `npm run simulate -- --seed N`)', () => {
    const failed = runs.filter(({ violations }) => violations.length > 0);

    expect(failed.map(({ seed, violations }) => ({ seed, ...violations[0] }))).toEqual([]);
    expect(new Set(runs.map(({ digest }) => digest)).size).toBe(SEEDS);
  });

  it.each(Object.entries(STATES))('reach %s', (_, states) => {
    expect(states.filter((state) => !runs.some(({ reached }) => reached.includes(state)))).toEqual([]);
  });

  it('run the same again, to the byte, whatever ran before them in the process', async () => {
    expect(await simulate('--from', SEEDS - 7, '--count', 8)).toEqual(runs.slice(-8));
  });

  it('run the same again where reconciliation has used scratch files', async () => {
    const run = runs.find(({ reached }) => reached.includes('ReconciliationFinished'))!;

    expect(await simulate('--seed', run.seed)).toEqual([run]);
  });
});
