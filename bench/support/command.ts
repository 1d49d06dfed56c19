import { execFileSync } from 'node:child_process';
import { CLI } from '../../test/support/service.js';
import { peakMegabytes, rounded } from './figures.js';

const REPORT_USAGE = `process.on('exit', () => console.log(JSON.stringify(process.resourceUsage())));`;

interface Measured {
  /** What the command printed. */
  readonly result: { readonly events: number };
  readonly figures: Record<'events' | 'seconds' | 'perSecond' | 'perCpuSecond' | 'peakMB', number>;
}

/** Runs a command that goes through events, in a process of its own. Its start-up counts. */
export function measureCommand(args: readonly string[], nodeFlags: readonly string[] = []): Measured {
  const preload = `data:text/javascript,${encodeURIComponent(REPORT_USAGE)}`;
  const command = [...nodeFlags, '--import', preload, CLI, ...args, '--json'];
  const startedAt = performance.now();
  const output = execFileSync(process.execPath, command, { env: {}, maxBuffer: 2 ** 26, encoding: 'utf8' });
  const seconds = (performance.now() - startedAt) / 1_000;
  const [result, usage] = output.split('\n', 2).map((line): unknown => JSON.parse(line)) as [
    Measured['result'],
    NodeJS.ResourceUsage,
  ];
  const { events } = result;
  return {
    result,
    figures: {
      events,
      seconds: rounded(seconds, 2),
      perSecond: Math.round(events / seconds),
      perCpuSecond: Math.round((events * 1e6) / (usage.userCPUTime + usage.systemCPUTime)),
      peakMB: peakMegabytes(usage),
    },
  };
}
