import type { TimeRange } from '#core/database';
import type { EventLog, StoredCommit } from '#core/event-log';
import { parseCommit, type Slice, USER_STREAMS } from '#core/ledger';
import { PolicyHistory, PolicyVersion } from '#context/policy';
import { Refusal } from '#core/refusal';
import { PastStream } from '#oversight/replay';
import { type PolicySource, pastCommitOf } from '#oversight/replay';
import { streamsIn } from '#oversight/replay';
import { type Findings, ChangeSummary } from './change-summary.js';
import { POLICY_TESTERS, type TriedKind } from './policy-testers.js';

const DEFAULT_USERS_LISTED = 100;
const CHANGES_LISTED = { perUser: 20, ofOneUser: 1_000 };

export interface BacktestScope extends TimeRange {
  /** Every user's by default. */
  readonly stream?: string;
  /** How many users to list. */
  readonly limit?: number;
}

/** What comes before `from` or `afterPosition` stays as it happened, and still counts against the limits. */
export interface BacktestPlan extends BacktestScope {
  readonly kind: TriedKind;
  readonly document: object;
  readonly afterPosition?: number;
}

export interface BacktestReport extends Findings {
  readonly kind: TriedKind;
  /** The end of the log when it began. */
  readonly position: number;
  readonly events: number;
  /** Commands that could not be decided under the draft. Each was taken as it happened. */
  readonly undecided: number;
}

/** Narrows a plan. An empty range is refused, since it would report that nothing changes. */
export function scoped(plan: BacktestPlan, scope: BacktestScope): BacktestPlan {
  const { from = 0, to = Infinity } = scope;
  if (from >= to) throw new Refusal('invalid', 'invalid_range', '`from` must be before `to`.');
  return { ...plan, ...scope };
}

/** Makes past decisions again under a draft, one user at a time. It reads the log and nothing else. */
export async function backtest(log: EventLog, slices: readonly Slice[], plan: BacktestPlan): Promise<BacktestReport> {
  const { kind, document, afterPosition = 0, from = 0, to = Infinity, stream: only } = plan;
  const position = await log.lastPosition();
  const history = await PolicyHistory.read(log);
  // The draft stands in for every version of its kind, and is compiled once for each.
  const drafts = history.of(kind).map(({ version }) => new PolicyVersion(version, document));
  const policy: PolicySource = (name, version) =>
    name === kind
      ? (drafts[version - 1] ?? new PolicyVersion(version, document))
      : (history.find(name, version)?.policy ?? new PolicyVersion(version, {}));
  const summary = new ChangeSummary(
    plan.limit ?? DEFAULT_USERS_LISTED,
    CHANGES_LISTED[only === undefined ? 'perUser' : 'ofOneUser'],
  );
  const counts = { events: 0, undecided: 0 };

  const backtestStream = (name: string): Promise<void> => {
    const stream = new PastStream(name, slices);
    const backtester = POLICY_TESTERS[kind].backtest(stream);
    const visit = (stored: StoredCommit): boolean => {
      const commit = parseCommit(stored);
      const { context, events } = commit;
      if (stored.position > position || context.at >= to) return false;
      stream.enter(context);
      if (stored.position <= afterPosition || context.at < from) {
        stream.append(events);
        return true;
      }
      counts.events += events.length;
      const revision = stream.nextRevision;
      try {
        for (const comparison of backtester(pastCommitOf(commit, policy))) summary.add(name, context, comparison);
      } catch {
        counts.undecided++;
        if (stream.nextRevision === revision) stream.append(events);
      }
      return true;
    };
    return stream.walk(log, visit, () => undefined);
  };

  for await (const name of only === undefined ? streamsIn(log, { afterPosition, untilPosition: position }) : [only])
    if (name.startsWith(USER_STREAMS)) await backtestStream(name);
  return { kind, position, ...counts, ...summary.findings };
}
