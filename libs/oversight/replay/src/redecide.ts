import { type DomainEvent, type RecordedCommit, type StreamView, userKeyOfStream } from '#core/ledger';
import { type Change, diff, isInRollout, isSame, type PastVersion, type PolicyHistory } from '#context/policy';
import { Features } from '#core/features';
import { Refusal } from '#core/refusal';
import { MINUTE_MS } from '#core/time';
import { type PolicySource, restoredInput } from './recorded-input.js';

/** An instance follows a change within five seconds. The rest is for a command's wait in its queue, and for clocks. */
const POLICY_GRACE_MS = 5 * MINUTE_MS;
const MAX_CHANGES_SHOWN = 10;

export const DISCREPANCY_KINDS = [
  'differs',
  'refused',
  'failed',
  'unknown_command',
  'policy_not_in_force',
  'broken_chain',
] as const;

/** Why deciding a commit again does not give what was recorded. */
export interface Discrepancy {
  readonly kind: (typeof DISCREPANCY_KINDS)[number];
  readonly detail: string;
  /** From the recorded events to those decided now. A path starts with the event's type. */
  readonly changes?: readonly Change[];
}

export interface ReplayRules {
  readonly deciders: Features['deciders'];
  readonly history: PolicyHistory;
}

class PolicyNotInForce extends Error {}

/** Decides a commit's command again. `stream` is as it was just before the commit, and is left so. */
export function redecide(
  stream: StreamView,
  commit: RecordedCommit,
  { deciders, history }: ReplayRules,
): Discrepancy | undefined {
  const { command } = commit.context;
  const decider = deciders.get(command);
  if (!decider) return { kind: 'unknown_command', detail: `This release has no decider named ${command}.` };
  const policy: PolicySource = (kind, version) => {
    const found = history.find(kind, version);
    if (found && couldDecide(found, commit)) return found.policy;
    throw new PolicyNotInForce(`It names version ${version} of the ${kind} policy, which did not apply then.`);
  };
  try {
    const decided = decider.decide(stream, restoredInput(decider, commit, policy));
    if (decided instanceof Refusal) throw decided;
    return isSame(decided, commit.events) ? undefined : difference(commit.events, decided);
  } catch (error) {
    if (error instanceof PolicyNotInForce) return { kind: 'policy_not_in_force', detail: error.message };
    if (error instanceof Refusal) return { kind: 'refused', detail: `It is now refused with ${error.code}.` };
    return { kind: 'failed', detail: `Deciding it failed: ${String(error)}` };
  }
}

/** Whether a commit may name this policy version. Instances change over one by one, so a recent one may still apply. */
function couldDecide({ statusChanges, base = 0 }: PastVersion, { stored, context }: RecordedCommit): boolean {
  return statusChanges.some(({ status, rollout, position }, index) => {
    const endedAt = statusChanges[index + 1]?.at ?? Infinity;
    if (position > stored.position || context.at > endedAt + POLICY_GRACE_MS) return false;
    if (!rollout) return status === 'in_force';
    return rollout.agents.length > 0 || isInRollout(rollout, base, { userKey: userKeyOfStream(stored.stream) });
  });
}

function difference(recorded: readonly DomainEvent[], decided: readonly DomainEvent[]): Discrepancy | undefined {
  const asStored = JSON.parse(JSON.stringify(decided)) as DomainEvent[];
  if (isSame(recorded, asStored)) return undefined;
  const [was, is] = [recorded, asStored].map((events) => events.map(({ type }) => type).join(', ') || 'nothing');
  if (was !== is) return { kind: 'differs', detail: `It recorded ${was ?? ''}, and now gives ${is ?? ''}.` };
  const changes = recorded.flatMap((event, index) => diff(event, asStored[index], [event.type]));
  return { kind: 'differs', detail: 'Its events now have other values.', changes: changes.slice(0, MAX_CHANGES_SHOWN) };
}
