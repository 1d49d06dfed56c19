import { spawnSync } from 'node:child_process';
import { CLI } from '../../test/support/service.js';
import { peakMegabytes, rounded, type Spent } from './figures.js';

const REPORT_USAGE = `import { writeSync } from 'node:fs';
  import { isMainThread } from 'node:worker_threads';
  if (isMainThread) process.on('exit', () => writeSync(3, JSON.stringify(process.resourceUsage())));`;

export interface CommandOptions {
  readonly nodeFlags?: readonly string[];
  readonly env?: Record<string, string>;
  readonly input?: string;
}

export interface Ran extends Spent {
  readonly stdout: string;
  readonly peakMB: number;
}

/** Runs the executable in a process of its own, and throws if it fails. Its start-up counts. */
export function runCommand(args: readonly string[], { nodeFlags = [], env = {}, input }: CommandOptions = {}): Ran {
  const preload = `data:text/javascript,${encodeURIComponent(REPORT_USAGE)}`;
  const startedAt = performance.now();
  const { status, stdout, stderr, output } = spawnSync(
    process.execPath,
    [...nodeFlags, '--import', preload, CLI, ...args],
    { env, input, stdio: ['pipe', 'pipe', 'pipe', 'pipe'], maxBuffer: 2 ** 29, encoding: 'utf8' },
  );
  const ms = performance.now() - startedAt;
  if (status !== 0) throw new Error(`countersign ${args.join(' ')} failed: ${stderr}${stdout.slice(-1_000)}`);
  const usage = JSON.parse(output[3] ?? '') as NodeJS.ResourceUsage;
  return { stdout, ms, cpuMicroseconds: usage.userCPUTime + usage.systemCPUTime, peakMB: peakMegabytes(usage) };
}

interface Measured {
  /** What the command printed. */
  readonly result: { readonly events: number };
  readonly figures: Record<'events' | 'seconds' | 'perSecond' | 'perCpuSecond' | 'peakMB', number>;
}

/** For a command that goes through events. */
export function measureCommand(args: readonly string[], nodeFlags: readonly string[] = []): Measured {
  const { stdout, ms, cpuMicroseconds, peakMB } = runCommand([...args, '--json'], { nodeFlags });
  const result = JSON.parse(stdout) as Measured['result'];
  const { events } = result;
  return {
    result,
    figures: {
      events,
      seconds: rounded(ms / 1_000, 2),
      perSecond: Math.round((events * 1_000) / ms),
      perCpuSecond: Math.round((events * 1e6) / cpuMicroseconds),
      peakMB,
    },
  };
}
