import type {
  AffectedUser,
  BacktestReport,
  ChangedDecision,
  DraftReview,
  PolicyStatus,
  VersionView,
} from '#oversight/backtest';
import { formatMoney } from '#core/money';
import { changeLines } from './change-lines.js';

export interface NamedReport extends Omit<BacktestReport, 'users'> {
  readonly users: readonly (Omit<AffectedUser, 'userKey'> & { readonly userId: string | null })[];
}

export function reviewLines(kind: string, { baseVersion, errors, warnings, changes }: DraftReview): string[] {
  return [
    `${changes.length === 0 ? 'No changes' : 'Changes'} against version ${baseVersion} of the ${kind} policy${changes.length === 0 ? '.' : ':'}`,
    ...changeLines(changes),
    ...warnings.map((warning) => `Warning: ${warning}.`),
    ...errors.map((error) => `Error: ${error}`),
  ];
}

function stateOf({ status, rollout }: VersionView): string {
  if (!rollout) return { in_force: 'in force', shadow: 'in shadow' }[status as string] ?? status;
  const { agents, percent } = rollout;
  const whom = [agents.length > 0 && `the agents ${agents.join(', ')}`, percent > 0 && `${percent}% of users`];
  return `rolled out to ${whom.filter(Boolean).join(' and ')}`;
}

export function statusLines({ kind, inForce, candidate }: PolicyStatus): string[] {
  const restoring = inForce.restores === undefined ? '' : `, with the rules of version ${inForce.restores}`;
  return [
    `Version ${inForce.version} of the ${kind} policy is in force${restoring}.`,
    ...(candidate ? [`Version ${candidate.version} is ${stateOf(candidate)}.`] : []),
  ];
}

export function versionLine(view: VersionView): string {
  const { version, createdAt, restores, history } = view;
  const { role = '', id = '' } = history[0]?.actor[0] ?? {};
  const restoring = restores === undefined ? '' : `, restores ${restores}`;
  return `${String(version).padStart(4)}  ${createdAt}  ${role} ${id}  ${stateOf(view)}${restoring}`;
}

function decisionLine({ at, id, decision, was, would, money, merchantId, field, reasons }: ChangedDecision): string {
  const subject = money ? `${formatMoney(money)} to ${merchantId ?? ''}` : (field ?? '');
  const why = reasons.length > 0 ? ` (${reasons.join(', ')})` : '';
  return `    ${at}  ${id}  ${subject}  ${decision}: ${was} -> ${would}${why}`;
}

export function backtestLines(report: NamedReport): string[] {
  const { decisions, changed, usersAffected, undecided, shifts, users } = report;
  const more = (count: number, indent: string): string[] => (count > 0 ? [`${indent}and ${count} more`] : []);
  return [
    `${changed} of ${decisions} decisions would change. Users affected: ${usersAffected}.`,
    ...(undecided > 0 ? [`Warning: ${undecided} commands could not be decided, and were taken as they happened.`] : []),
    ...shifts.map(({ count, decision, was, would, totals }) =>
      [String(count).padStart(7), `${decision}: ${was} -> ${would}`, ...totals.map(formatMoney)].join('  '),
    ),
    ...users.flatMap((user) => [
      `  ${user.userId ?? user.stream}: ${user.changed}`,
      ...user.changes.map(decisionLine),
      ...more(user.changed - user.changes.length, '    '),
    ]),
    ...more(usersAffected - users.length, '  '),
  ];
}
