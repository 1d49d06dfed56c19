import { readFileSync } from 'node:fs';

export function quantile(values: readonly number[], share: number): number {
  return values.toSorted((a, b) => a - b)[Math.floor(values.length * share)] ?? NaN;
}

export function median(values: readonly number[]): number {
  return quantile(values, 0.5);
}

export function latencySummary(milliseconds: readonly number[]): { medianMs: number; p99Ms: number } {
  return { medianMs: rounded(median(milliseconds), 2), p99Ms: rounded(quantile(milliseconds, 0.99), 2) };
}

export function rounded(value: number, places: number): number {
  return Number(value.toFixed(places));
}

export interface Spent {
  readonly ms: number;
  /** Of this process. Other work on the machine counts for less in it than in `ms`. */
  readonly cpuMicroseconds: number;
}

/** Each call of the result gives what has been spent since the start. */
export function stopwatch(): () => Spent {
  const [startedAt, cpuBefore] = [performance.now(), process.cpuUsage()];
  return () => {
    const { user, system } = process.cpuUsage(cpuBefore);
    return { ms: performance.now() - startedAt, cpuMicroseconds: user + system };
  };
}

export function peakMegabytes({ maxRSS }: NodeJS.ResourceUsage = process.resourceUsage()): number {
  return Math.round((maxRSS * 1_024) / 1e6);
}

export async function millisecondsOf(work: () => Promise<unknown>): Promise<number> {
  const startedAt = performance.now();
  await work();
  return performance.now() - startedAt;
}

/** Of another process, with all its threads. Only Linux tells. */
export function residentMegabytes(pid: number | undefined): number {
  return Math.round(Number(/VmRSS:\s+(\d+)/.exec(readFileSync(`/proc/${pid ?? 0}/status`, 'utf8'))?.[1]) / 1_024);
}
