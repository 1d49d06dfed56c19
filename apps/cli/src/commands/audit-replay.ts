import type { Command } from 'commander';
import type { Finding, ReplayReport } from '#oversight/replay';
import { changeLines } from '../change-lines.js';
import { dataOption, type DeploymentFlags, print, printable, settingsFrom } from '../deployment.js';

interface Flags extends DeploymentFlags {
  readonly json?: boolean;
}

export function addReplayCommands(audit: Command): void {
  audit
    .command('replay')
    .description('decide every recorded command again, and exit 1 if any differs; it needs no key and writes nothing')
    .option('--stream <name>', 'only this stream')
    .option('--json', 'print JSON')
    .addOption(dataOption())
    .action(replayLog);
  audit
    .command('explain')
    .description('say why a payment was, or was not, paid')
    .argument('<payment>', 'its id')
    .option('--json', 'print JSON')
    .addOption(dataOption())
    .action(explain);
}

async function replayLog(flags: Flags & { stream?: string }): Promise<void> {
  const [{ replay }, { withLog }] = await Promise.all([import('#oversight/replay'), import('#server')]);
  const report = await withLog(await settingsFrom(flags), (log, features) =>
    replay(log, features, { stream: flags.stream }),
  );
  print(...(flags.json ? [JSON.stringify(report)] : replayLines(report)));
  if (report.faults > 0) process.exitCode = 1;
}

function findingLines({ kind, detail, changes = [], stream, revision, position, command, at }: Finding): string[] {
  const place = stream === undefined ? '' : `${stream} at revision ${revision ?? ''}, position ${position ?? ''}`;
  // What an altered commit holds is not to be trusted with a terminal.
  const lines = [`${kind}: ${[command, place, at].filter(Boolean).join(', ')}`, `  ${detail}`, ...changeLines(changes)];
  return lines.map(printable);
}

function replayLines({ position, streams, commits, events, faults, findings }: ReplayReport): string[] {
  return [
    ...findings.flatMap(findingLines),
    ...(faults > findings.length ? [`and ${faults - findings.length} more`] : []),
    `Decided ${commits} commands again: ${events} events in ${streams} streams, up to position ${position}.`,
    faults === 0 ? 'Every one gives what was recorded.' : `Not borne out: ${faults}.`,
  ];
}

async function explain(paymentId: string, flags: Flags): Promise<void> {
  const [{ explainPayment }, { withLog }] = await Promise.all([import('#oversight/replay'), import('#server')]);
  const explanation = await withLog(await settingsFrom(flags), (log, features) =>
    explainPayment(log, features, paymentId, Date.now()),
  );
  const { status, traceId, summary, steps, replayed } = explanation;
  const lines = [
    `${paymentId} is ${status}. Its trace is ${traceId}.`,
    '',
    ...summary,
    '',
    ...steps.map(
      ({ at, revision, command, events }) => `${at}  revision ${revision}  ${command}: ${events.join(', ')}`,
    ),
  ];
  print(...(flags.json ? [JSON.stringify(explanation)] : lines.map(printable)));
  if (!replayed) process.exitCode = 1;
}
