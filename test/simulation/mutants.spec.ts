import { runProgram, SEEDS, TIMEOUT_MS } from './programs.js';

const RULES = [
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
];

let caught: string[];
beforeAll(async () => {
  caught = (await runProgram('hunt', SEEDS, ...RULES.flat())).stdout.split('\n');
}, TIMEOUT_MS);

it.each(RULES)('catches the mutant %s by the rule that %s', (mutant) => {
  expect(caught).toContain(mutant);
});

it('replays a failing seed with its trace, the broken rule and a failing exit code', async () => {
  const options = ['--seed', '1', '--mutant', 'no-revision-check'];
  const { status, stdout } = await runProgram('simulate', ...options);

  expect(stdout).toMatch(/^ +\d+\.\d{3} \w+ +commit @\d+ user-\w{6}\/\d+ .*IntentRecorded .* pay_\w{6}$/m);
  expect(stdout).toMatch(/Seed 1 broke these rules:\n {2}\w.*: @\d+/);
  expect(stdout).toContain(`npm run simulate -- ${options.join(' ')}`);
  expect(status).toBe(1);
});
