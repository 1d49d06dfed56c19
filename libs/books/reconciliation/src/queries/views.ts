import type { Actor } from '#core/ledger';
import type { Money } from '#core/money';
import { DAY_MS, toIso } from '#core/time';
import type { Adjustment, Break, BreakKind, BreakStatus, Finding } from '../domain/breaks.js';
import type { Run, Statement } from '../domain/runs.js';

export interface NoteView {
  /** Null once the payment's user has been erased. */
  readonly text: string | null;
  readonly by: Actor;
  readonly at: string;
}

export interface BreakView extends Pick<Finding, 'subject' | 'reference' | 'sides'> {
  readonly id: string;
  readonly kind: BreakKind;
  readonly status: BreakStatus;
  readonly provider: string;
  readonly sandbox: boolean;
  readonly paymentId: string;
  readonly refundId?: string;
  readonly difference: Money;
  readonly occurredAt: string;
  readonly raisedAt: string;
  /** Whole days from being raised until now, or until it was closed. */
  readonly ageDays: number;
  readonly closedAt?: string;
  readonly resolvedBy?: Actor;
  readonly adjustment?: Adjustment;
  readonly notes: NoteView[];
}

export function breakView(state: Break, notes: NoteView[], now: number): BreakView {
  const { facts, status, raisedAt, closedAt, resolvedBy, adjustment } = state;
  const { kind, subject, provider, sandbox, reference, sides, difference } = facts;
  return {
    id: facts.breakId,
    ...{ kind, status, subject, provider, sandbox },
    paymentId: facts.concerns,
    refundId: facts.refund,
    ...{ reference, sides, difference },
    occurredAt: toIso(facts.occurredAt),
    raisedAt: toIso(raisedAt),
    ageDays: Math.max(0, Math.floor(((closedAt ?? now) - raisedAt) / DAY_MS)),
    closedAt: closedAt === undefined ? undefined : toIso(closedAt),
    ...{ resolvedBy, adjustment, notes },
  };
}

export interface RunView extends Omit<Run, 'runId' | 'from' | 'to' | 'requestedAt' | 'endedAt'> {
  readonly id: string;
  readonly from: string;
  readonly to: string;
  readonly requestedAt: string;
  readonly endedAt?: string;
}

export function runView({ runId, from, to, requestedAt, endedAt, ...run }: Run): RunView {
  const times = { from: toIso(from), to: toIso(to), requestedAt: toIso(requestedAt) };
  return { id: runId, ...times, endedAt: endedAt === undefined ? undefined : toIso(endedAt), ...run };
}

export const STATEMENT_STATUSES = ['imported', 'incomplete'] as const;

export interface StatementView extends Omit<Statement, 'statementId' | 'covers' | 'startedAt' | 'runId'> {
  readonly id: string;
  readonly status: (typeof STATEMENT_STATUSES)[number];
  readonly from?: string;
  readonly to?: string;
  readonly startedAt: string;
  readonly reconciliationId?: string;
}

export function statementView({ statementId, covers, startedAt, runId, ...statement }: Statement): StatementView {
  return {
    id: statementId,
    status: statement.newRows === undefined ? 'incomplete' : 'imported',
    from: covers && toIso(covers.from),
    to: covers && toIso(covers.to),
    startedAt: toIso(startedAt),
    reconciliationId: runId,
    ...statement,
  };
}
