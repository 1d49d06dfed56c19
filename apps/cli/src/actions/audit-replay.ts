import { explainPayment, type Finding, replay, type ReplayReport } from '#oversight/replay';
import { withLog } from '#server';
import { changeLines } from '../change-lines.js';
import { printable, printReport, type ReportFlags, settingsFrom } from '../deployment.js';

export async function replayLog(flags: ReportFlags & { stream?: string }): Promise<void> {
  const report = await withLog(await settingsFrom(flags), (log, features) =>
    replay(log, features, { stream: flags.stream }),
  );
  printReport(flags, report, replayLines(report));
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

export async function explain(paymentId: string, flags: ReportFlags): Promise<void> {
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
  printReport(flags, explanation, lines.map(printable));
  if (!replayed) process.exitCode = 1;
}
