import { type CommitContext, userKeyOfStream } from '#core/ledger';
import type { Money } from '#core/money';
import type { DecisionComparison } from '#context/policy';
import { toIso } from '#core/time';

export interface ChangedDecision extends DecisionComparison {
  readonly at: string;
  readonly traceId: string;
}

/** All the decisions of one sort that would change in one way. */
export interface Shift extends Pick<DecisionComparison, 'decision' | 'was' | 'would'> {
  count: number;
  /** The totals by currency. One may lose precision beyond the safe integers, which is harmless since it is only shown. */
  readonly totals: { amountMinor: number; readonly currency: Money['currency'] }[];
}

export interface AffectedUser {
  readonly userKey: string;
  readonly stream: string;
  changed: number;
  /** The user's first changed decisions. */
  readonly changes: ChangedDecision[];
}

export interface Findings {
  readonly decisions: number;
  readonly changed: number;
  readonly shifts: readonly Shift[];
  readonly agents: readonly { readonly agentId: string; readonly changed: number }[];
  readonly usersAffected: number;
  /** The users with the most changes. */
  readonly users: readonly AffectedUser[];
}

/** Adds up a backtest's comparisons in bounded memory. One stream's comparisons must arrive together. */
export class ChangeSummary {
  private decisions = 0;
  private changed = 0;
  private usersAffected = 0;
  private readonly shifts = new Map<string, Shift>();
  private readonly agents = new Map<string, number>();
  private users: AffectedUser[] = [];

  constructor(
    private readonly maxUsers: number,
    private readonly maxChangesPerUser: number,
  ) {}

  add(stream: string, { at, traceId }: CommitContext, comparison: DecisionComparison): void {
    const { decision, was, would, agentId, money } = comparison;
    this.decisions++;
    if (was === would) return;
    this.changed++;
    this.agents.set(agentId, (this.agents.get(agentId) ?? 0) + 1);

    const key = `${decision} ${was} ${would}`;
    const shift = this.shifts.get(key) ?? { decision, was, would, count: 0, totals: [] };
    this.shifts.set(key, shift);
    shift.count++;
    const total = shift.totals.find(({ currency }) => currency === money?.currency);
    if (money && total) total.amountMinor += money.amountMinor;
    else if (money) shift.totals.push({ ...money });

    const user = this.userOf(stream);
    if (user.changed++ < this.maxChangesPerUser) user.changes.push({ ...comparison, at: toIso(at), traceId });
  }

  get findings(): Findings {
    return {
      decisions: this.decisions,
      changed: this.changed,
      shifts: [...this.shifts.values()].sort((a, b) => b.count - a.count),
      agents: [...this.agents].map(([agentId, changed]) => ({ agentId, changed })).sort(mostChanged),
      usersAffected: this.usersAffected,
      users: this.mostAffected(),
    };
  }

  private userOf(stream: string): AffectedUser {
    const last = this.users.at(-1);
    if (last?.stream === stream) return last;
    if (this.users.length >= 2 * this.maxUsers) this.users = this.mostAffected();
    const user = { userKey: userKeyOfStream(stream), stream, changed: 0, changes: [] };
    this.usersAffected++;
    this.users.push(user);
    return user;
  }

  private mostAffected(): AffectedUser[] {
    return this.users.toSorted(mostChanged).slice(0, this.maxUsers);
  }
}

function mostChanged(a: { readonly changed: number }, b: { readonly changed: number }): number {
  return b.changed - a.changed;
}
