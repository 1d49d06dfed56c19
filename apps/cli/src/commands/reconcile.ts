import type { INestApplicationContext } from '@nestjs/common';
import type { Command } from 'commander';
import type { Run, Total } from '#finance';
import { Refusal } from '#refusal';
import { dataOption, type DeploymentFlags, operator, print, settingsFrom } from '../deployment.js';

export interface RunFlags extends DeploymentFlags {
  readonly from?: string;
  readonly to?: string;
  readonly json?: boolean;
  readonly progress?: boolean;
}

const WAIT_FOR_OTHER_MS = 500;

export function addReconcileCommand(program: Command): void {
  program
    .command('reconcile')
    .description("compare the ledger with a provider's API and imported statements; the service can stay up")
    .argument('<provider>', "stripe, alipay, sandbox, or external for the host's checkout")
    .option('--from <time>', 'a UTC date, or a time with its offset (default: a day before --to)')
    .option('--to <time>', 'the same, and exclusive (default: now)')
    .option('--json', 'print the run as JSON')
    .option('--progress', 'report progress on standard error (default: when that is a terminal)')
    .addOption(dataOption())
    .action(reconcile);
}

async function reconcile(provider: string, flags: RunFlags): Promise<void> {
  const { Reconciler, runView } = await import('#finance');
  const range = await rangeOf(flags);
  const run = await whileProjecting(flags, async (services) => {
    const { runId } = await services.get(Reconciler).request({ provider, ...range }, await operator());
    return finishRun(services, runId, flags);
  });
  print(...(flags.json ? [JSON.stringify(runView(run))] : await describeRun(run)));
}

export async function rangeOf(flags: RunFlags): Promise<{ from?: number; to?: number }> {
  const { z } = await import('zod');
  const instant = z.union([z.iso.date(), z.iso.datetime({ offset: true })]);
  const read = (name: 'from' | 'to'): number | undefined => {
    const text = flags[name];
    if (text === undefined) return undefined;
    if (instant.safeParse(text).success) return Date.parse(text);
    throw new Refusal('invalid', 'invalid_range', `--${name} must be like 2027-01-31 or 2027-01-31T00:00:00+08:00.`);
  };
  return { from: read('from'), to: read('to') };
}

/** A run needs read models that are up to date, whether or not the service is up to keep them so. */
export async function whileProjecting<Result>(
  flags: DeploymentFlags,
  work: (services: INestApplicationContext) => Promise<Result>,
): Promise<Result> {
  const { projectInThread, withServices } = await import('#server');
  const settings = await settingsFrom(flags);
  return withServices(settings, async (services) => {
    const done = new AbortController();
    const projecting = projectInThread(settings, done.signal);
    const [result] = await Promise.all([work(services).finally(() => done.abort()), projecting]);
    return result;
  });
}

/** Carries the run out here, or waits for the process that got to it first. */
export async function finishRun(services: INestApplicationContext, runId: string, flags: RunFlags): Promise<Run> {
  const [{ Reconciler }, { pause }] = await Promise.all([import('#finance'), import('#time')]);
  const show = (step: string, share: number): void => {
    if (flags.progress ?? process.stderr.isTTY) process.stderr.write(`${step} ${Math.floor(share * 100)}%\n`);
  };
  for (;;) {
    const run = await services.get(Reconciler).attempt(runId, show);
    if (run.failure !== undefined) throw new Refusal('unprocessable', 'reconciliation_failed', run.failure);
    if (run.status === 'finished') return run;
    await pause(WAIT_FOR_OTHER_MS);
  }
}

export async function describeRun({ runId, provider, sandbox, from, to, report }: Run): Promise<string[]> {
  const [{ formatMoney, isCurrency }, { toIso }] = await Promise.all([import('#money'), import('#time')]);
  const one = (total: Total): string =>
    `${total.count} ${total.subject}${total.count === 1 ? '' : 's'}, ${isCurrency(total.currency) ? formatMoney(total) : total.currency}`;
  const all = (totals: readonly Total[] = []): string => totals.map(one).join('; ') || 'none';
  const breaks = Object.entries(report?.breaks ?? {}).map(([kind, count]) => `${count} ${kind}`);
  return [
    `Reconciled ${provider}${sandbox ? ' (no real money)' : ''} from ${toIso(from)} to ${toIso(to)}, as ${runId}`,
    `Matched: ${all(report?.matched)}`,
    `In transit: ${all(report?.inTransit)}`,
    `Unknown outcomes settled: ${report?.settled ?? 0}`,
    `Still unknown: ${all(report?.unknown)}`,
    `Other sales, by the API: ${all(report?.otherSales.provider)}`,
    `Other sales, by the statements: ${all(report?.otherSales.statement)}`,
    `Breaks: ${breaks.join(', ') || 'none'}`,
  ];
}
