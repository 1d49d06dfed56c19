import { type Run, runSeed } from './run.js';
import { Command, InvalidArgumentError, Option } from 'commander';
import { MUTANTS } from './mutants.js';

const MAX_VIOLATIONS_SHOWN = 5;

interface Options {
  readonly seed?: number;
  readonly from: number;
  readonly count: number;
  readonly mutant?: string;
  readonly json?: boolean;
}

function wholeNumber(text: string): number {
  if (!/^[1-9]\d{0,8}$/.test(text)) throw new InvalidArgumentError('It must be a whole number from 1 to 999999999.');
  return Number(text);
}

/** Ids are cut to their ends, which is enough to tell them apart. */
function readable(text: string): string {
  return text.replace(/\b([a-z]{3}_)[0-9a-f]{24}_[0-9a-f]{18}/g, '$1').replace(/\b([0-9a-f]{6})[0-9a-f]{18}\b/g, '$1');
}

function report({ seed, violations, trace }: Run, options: Options): void {
  if (options.seed !== undefined) console.log(readable(trace.join('\n')));
  if (violations.length === 0) return;
  console.log(`\nSeed ${seed} broke these rules:`);
  for (const { rule, detail } of violations.slice(0, options.seed === undefined ? MAX_VIOLATIONS_SHOWN : undefined))
    console.log(`  ${rule}: ${readable(detail)}`);
  console.log(`Replay it: npm run simulate -- --seed ${seed}${options.mutant ? ` --mutant ${options.mutant}` : ''}`);
}

const options = new Command('simulate')
  .option('--seed <number>', 'run one seed and print its trace', wholeNumber)
  .option('--from <number>', 'the first seed', wholeNumber, 1)
  .option('--count <number>', 'how many seeds to run', wholeNumber, 2_000)
  .addOption(new Option('--mutant <name>', 'put a known bug in').choices(Object.keys(MUTANTS)))
  .option('--json', 'print a line of JSON for each seed')
  .parse()
  .opts<Options>();

const [from, count] = options.seed === undefined ? [options.from, options.count] : [options.seed, 1];
let failures = 0;
for (let seed = from; seed < from + count; seed++) {
  const run = await runSeed(seed, MUTANTS[options.mutant ?? '']);
  if (run.violations.length > 0) failures++;
  if (options.json) console.log(JSON.stringify({ ...run, trace: undefined }));
  else report(run, options);
}
if (!options.json) console.log(`\n${count - failures} of ${count} seeds passed.`);
process.exitCode = failures > 0 ? 1 : 0;
