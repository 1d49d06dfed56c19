// The back office, the human path and the executable, timed as their users call them: small, and at ten times the size.
// Usage: node dist/bench/interfaces.js [--only PATTERN] [--payments 3000] [--cpu]
// --only picks rows by their names. --cpu shows the product's CPU time in place of the wait, for a busy machine.
import { parseArgs } from 'node:util';
import { Deployment, type Timing } from './interfaces/deployment.js';
import { rowsFor } from './interfaces/rows.js';
import { rounded } from './support/figures.js';

const { values: options } = parseArgs({
  options: {
    only: { type: 'string', default: '' },
    payments: { type: 'string', default: '3000' },
    cpu: { type: 'boolean', default: false },
  },
});
const [only, payments] = [new RegExp(options.only, 'i'), Number(options.payments)];

async function timeAll(scale: number, report: (work: string, timing: Timing) => void): Promise<void> {
  const deployment = await Deployment.open(scale, payments * scale);
  try {
    for (const [work, time] of Object.entries(await rowsFor(deployment))) {
      if (!only.test(work)) continue;
      await deployment.caughtUp();
      report(work, await time());
    }
  } finally {
    await deployment.close();
  }
}

function millisecondsIn({ ms, cpuMicroseconds }: Timing): number {
  return options.cpu ? cpuMicroseconds / 1_000 : ms;
}

function printRow(work: string, ...figures: (number | string | undefined)[]): void {
  const cells = figures.map((figure = '') =>
    typeof figure === 'number' ? rounded(figure, figure < 20 ? 1 : 0) : figure,
  );
  console.log(work.padEnd(52) + cells.map((cell) => String(cell).padStart(10)).join(''));
}

const small = new Map<string, number>();
await timeAll(1, (work, timing) => small.set(work, millisecondsIn(timing)));
console.log(
  `Milliseconds${options.cpu ? ' of CPU' : ''}, with ${payments} payments stored and with ten times as many.`,
);
console.log(
  'A size in a name is the small one. Commands include their start-up. The last two columns are for ten times:',
);
console.log("the longest that another request waited meanwhile, and a command's peak memory.\n");
printRow('Work', 'Small', 'Ten times', 'Ratio', 'Held up', 'MB');
await timeAll(10, (work, timing) => {
  const [before, after] = [small.get(work) ?? NaN, millisecondsIn(timing)];
  printRow(work, before, after, after / before, timing.heldUpMs, timing.peakMB);
});
