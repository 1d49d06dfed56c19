import type { Actor, Decider, Origin, RecordedEvent, Slice, StreamView } from '#core/ledger';
import type { Money } from '#core/money';
import { notFound } from '#core/refusal';
import { FINANCE_STREAMS, type ProviderAccount } from '#books/journal';
import type { Period, StatementFormat, StatementTotal, StatementWarning } from '#books/statements';
import type { BreakKind } from './breaks.js';

export const RUNS_STREAM = `${FINANCE_STREAMS}reconciliation`;

export const RUN_TRIGGERS = ['request', 'schedule', 'statement'] as const;
export const RUN_STATUSES = ['running', 'finished', 'failed'] as const;

export interface RunTerms extends ProviderAccount, Period {
  readonly runId: string;
  readonly trigger: (typeof RUN_TRIGGERS)[number];
}

export interface Total extends Money {
  readonly subject: 'payment' | 'refund';
  readonly count: number;
}

export interface Report {
  readonly matched: readonly Total[];
  /** Paid, and not yet due on any statement that has been imported. */
  readonly inTransit: readonly Total[];
  /** Outcomes that the provider has still not given. */
  readonly unknown: readonly Total[];
  /** Unknown outcomes that this run settled. */
  readonly settled: number;
  /** What this run found, whether or not an earlier one had. */
  readonly breaks: Readonly<Partial<Record<BreakKind, number>>>;
  readonly otherSales: { readonly provider: readonly Total[]; readonly statement: readonly Total[] };
}

export interface Run extends RunTerms {
  readonly status: (typeof RUN_STATUSES)[number];
  readonly requestedBy: Actor;
  readonly requestedAt: number;
  readonly endedAt?: number;
  readonly report?: Report;
  readonly failure?: string;
}

interface StatementFacts extends ProviderAccount {
  readonly statementId: string;
  /** SHA-256 of the file. Absent when the provider said that the day has no bill. */
  readonly digest?: string;
  readonly format?: StatementFormat;
  /** The time in which the statement claims to list everything. */
  readonly covers?: Period;
  /** Set when it was fetched from the provider as the bill of a day that had ended. */
  readonly billDay?: string;
  readonly rowCount: number;
  readonly totals: readonly StatementTotal[];
  readonly warnings: readonly StatementWarning[];
}

export interface Statement extends StatementFacts {
  readonly importedBy: Actor;
  readonly startedAt: number;
  /** Absent until the import has completed. */
  readonly newRows?: number;
  readonly runId?: string;
}

export type RunEnding =
  | { readonly type: 'ReconciliationFinished'; readonly runId: string; readonly report: Report }
  | { readonly type: 'ReconciliationFailed'; readonly runId: string; readonly failure: string };

export type RunEvent = ({ readonly type: 'ReconciliationRequested'; readonly by: Actor } & RunTerms) | RunEnding;

export type StatementEvent =
  | ({ readonly type: 'StatementImportStarted'; readonly by: Actor } & StatementFacts)
  | {
      readonly type: 'StatementImported';
      readonly statementId: string;
      readonly newRows: number;
      readonly runId?: string;
    };

/** The verified caller, whom an event names as `by`. */
export function actorOf({ actor: [caller] }: Origin): Actor {
  if (!caller) throw new Error('A command has no actor');
  return caller;
}

export function isRunEvent(event: { readonly type: string }): event is RunEvent {
  return ['ReconciliationRequested', 'ReconciliationFinished', 'ReconciliationFailed'].includes(event.type);
}

export function isStatementEvent(event: { readonly type: string }): event is StatementEvent {
  return event.type === 'StatementImportStarted' || event.type === 'StatementImported';
}

export const runsSlice: Slice<null> = {
  name: 'reconciliation-runs',
  version: 1,
  streams: RUNS_STREAM,
  initial: () => null,
  evolve: () => undefined,
  keysOf: (event) => (isRunEvent(event) ? [event.runId] : isStatementEvent(event) ? [event.statementId] : undefined),
};

export function evolveRun(known: Run | undefined, event: RunEvent, at: number): Run | undefined {
  if (event.type === 'ReconciliationRequested') {
    const { type, by, ...terms } = event;
    return { ...terms, status: 'running', requestedBy: by, requestedAt: at };
  }
  if (!known) return undefined;
  return event.type === 'ReconciliationFinished'
    ? { ...known, status: 'finished', endedAt: at, report: event.report }
    : { ...known, status: 'failed', endedAt: at, failure: event.failure };
}

export function evolveStatement(
  known: Statement | undefined,
  event: StatementEvent,
  at: number,
): Statement | undefined {
  if (event.type === 'StatementImported') return known && { ...known, newRows: event.newRows, runId: event.runId };
  const { type, by, ...facts } = event;
  return { ...facts, importedBy: by, startedAt: at };
}

function folded<State>(
  history: readonly RecordedEvent[],
  evolve: (known: State | undefined, event: never, at: number) => State | undefined,
  subject: string,
): State {
  let state: State | undefined;
  for (const { event, context } of history) state = evolve(state, event as never, context.at);
  if (!state) throw notFound(subject);
  return state;
}

export function getRun(stream: StreamView, runId: string): Run {
  return folded(runId.startsWith('run_') ? stream.recall(runId) : [], evolveRun, 'reconciliation');
}

export function getStatement(stream: StreamView, statementId: string): Statement {
  return folded(statementId.startsWith('stm_') ? stream.recall(statementId) : [], evolveStatement, 'statement');
}

export const requestRun: Decider<RunTerms & { readonly by: Actor }, RunEvent> = {
  name: 'RequestReconciliation',
  decide: (stream, terms) =>
    stream.recall(terms.runId).length > 0 ? [] : [{ type: 'ReconciliationRequested', ...terms }],
};

export const endRun: Decider<RunEnding, RunEvent> = {
  name: 'EndReconciliation',
  decide: (stream, ending) => (getRun(stream, ending.runId).status === 'running' ? [ending] : []),
};

export const startImport: Decider<StatementFacts & { readonly by: Actor }, StatementEvent> = {
  name: 'StartStatementImport',
  decide: (stream, facts) =>
    stream.recall(facts.statementId).length > 0 ? [] : [{ type: 'StatementImportStarted', ...facts }],
};

interface Completion {
  readonly statementId: string;
  readonly newRows: number;
  readonly run?: RunTerms;
  readonly by: Actor;
}

/** The run that compares and books the rows is asked for in the same commit, so no crash can lose it. */
export const completeImport: Decider<Completion, StatementEvent | RunEvent> = {
  name: 'CompleteStatementImport',
  decide(stream, { statementId, newRows, run, by }) {
    if (getStatement(stream, statementId).newRows !== undefined) return [];
    const imported = { type: 'StatementImported' as const, statementId, newRows, runId: run?.runId };
    return run ? [imported, { type: 'ReconciliationRequested', ...run, by }] : [imported];
  },
};
