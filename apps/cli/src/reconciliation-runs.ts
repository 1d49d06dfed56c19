import type { CommandBus } from '@nestjs/cqrs';
import type { Run, Total } from '#books/reconciliation';
import type { Origin } from '#core/ledger';
import { Refusal } from '#core/refusal';
import { type DeploymentFlags, operator, settingsFrom } from './deployment.js';
import type { RangeFlags } from './time-range.js';

export interface RunFlags extends DeploymentFlags, RangeFlags {
  readonly json?: boolean;
  readonly progress?: boolean;
}

const WAIT_FOR_OTHER_MS = 500;

/** A run needs read models that are up to date, whether or not the service is up to keep them so. */
export async function whileProjecting<Result>(
  flags: DeploymentFlags,
  work: (commands: CommandBus, caller: Origin) => Promise<Result>,
): Promise<Result> {
  const { projectInThread, withServices } = await import('#server');
  const { CommandBus } = await import('@nestjs/cqrs');
  const [settings, caller] = [await settingsFrom(flags), await operator()];
  return withServices(settings, async (services) => {
    const done = new AbortController();
    const projecting = projectInThread(settings, done.signal);
    const [result] = await Promise.all([
      work(services.get(CommandBus), caller).finally(() => done.abort()),
      projecting,
    ]);
    return result;
  });
}

/** Carries the run out here, or waits for the process that got to it first. */
export async function finishRun(commands: CommandBus, runId: string, flags: RunFlags): Promise<Run> {
  const { RunReconciliation } = await import('#books/reconciliation');
  const { pause } = await import('#core/time');
  const onProgress = (step: string, share: number): void => {
    if (flags.progress ?? process.stderr.isTTY) process.stderr.write(`${step} ${Math.floor(share * 100)}%\n`);
  };
  for (;;) {
    const run = await commands.execute(new RunReconciliation({ runId, onProgress }, await operator()));
    if (run.failure !== undefined) throw new Refusal('unprocessable', 'reconciliation_failed', run.failure);
    if (run.status === 'finished') return run;
    await pause(WAIT_FOR_OTHER_MS);
  }
}

export async function describeRun({ runId, provider, sandbox, from, to, report }: Run): Promise<string[]> {
  const [{ formatMoney, isCurrency }, { toIso }] = await Promise.all([import('#core/money'), import('#core/time')]);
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
