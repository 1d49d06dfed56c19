import { spawn, spawnSync } from 'node:child_process';
import { createInterface } from 'node:readline';
import type { Run } from './run.js';

// The simulation takes over its process's timers, so it runs in one of its own, from the build.
const SIMULATE = 'dist/test/simulation/simulate.js';
const SEEDS = 200;
const TIMEOUT_MS = 600_000;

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

async function* simulate(...options: (string | number)[]): AsyncGenerator<Result> {
  const child = spawn(process.execPath, [SIMULATE, '--json', ...options.map(String)], {
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  try {
    for await (const line of createInterface(child.stdout)) yield JSON.parse(line) as Result;
  } finally {
    child.kill();
  }
}

async function all(results: AsyncIterable<Result>) {
  const list = [];
  for await (const result of results) list.push(result);
  return list;
}

describe(`${SEEDS} seeds`, () => {
  let runs: Result[];
  beforeAll(async () => void (runs = await all(simulate('--count', SEEDS))), TIMEOUT_MS);

  it('break no rule (replay one with `npm run simulate -- --seed N`)', () => {
    const failed = runs.filter(({ violations }) => violations.length > 0);

    expect(failed.map(({ seed, violations }) => ({ seed, ...violations[0] }))).toEqual([]);
    expect(new Set(runs.map(({ digest }) => digest)).size).toBe(SEEDS);
  });

  it.each(Object.entries(STATES))('reach %s', (_, states) => {
    expect(states.filter((state) => !runs.some(({ reached }) => reached.includes(state)))).toEqual([]);
  });

  it('run the same again, to the byte, whatever ran before them in the process', async () => {
    expect(await all(simulate('--from', SEEDS - 7, '--count', 8))).toEqual(runs.slice(-8));
  });

  it('run the same again where reconciliation has used scratch files', async () => {
    const run = runs.find(({ reached }) => reached.includes('ReconciliationFinished'))!;

    expect(await all(simulate('--seed', run.seed))).toEqual([run]);
  });
});

it.each([
  ['no-revision-check', 'money moves at most once'],
  ['timeout-is-failure', "the ledger equals the provider's books"],
  ['limit-from-projection', 'nothing is authorized despite daily_limit_exceeded'],
  ['no-gap-read', 'a decision can be made again'],
  ['revocation-ignored', 'data is released only under a live grant'],
  ['key-kept', "an erased user's key is gone"],
  ['erasures-not-reapplied', 'an erased user stays erased'],
  ['lost-charges-dropped', 'every charge and refund is in the ledger'],
  ['loss-unnoticed', 'a ledger that has lost commits stops'],
  ['clock-unchecked', 'no commit is dated ahead'],
  ['no-clock-correction', 'a corrected clock brings a stream back'],
])(
  'catches the mutant %s by the rule that %s',
  async (mutant, rule) => {
    let caught = false;
    for await (const { violations } of simulate('--mutant', mutant, '--count', SEEDS)) {
      caught = violations.some((violation) => violation.rule === rule);
      if (caught) break;
    }

    expect(caught).toBe(true);
  },
  TIMEOUT_MS,
);

it('replays a failing seed with its trace, the broken rule and a failing exit code', () => {
  const options = ['--seed', '1', '--mutant', 'no-revision-check'];
  const { status, stdout } = spawnSync(process.execPath, [SIMULATE, ...options], { encoding: 'utf8' });

  expect(stdout).toMatch(/^ +\d+\.\d{3} \w+ +commit @\d+ user-\w{6}\/\d+ .*IntentRecorded .* pay_\w{6}$/m);
  expect(stdout).toMatch(/Seed 1 broke these rules:\n {2}\w.*: @\d+/);
  expect(stdout).toContain(`npm run simulate -- ${options.join(' ')}`);
  expect(status).toBe(1);
});
