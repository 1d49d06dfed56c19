import type { Decider, Immutable } from '#core/ledger';
import { Refusal, unavailable } from '#core/refusal';
import { isSame } from './diff.js';
import type { Rollout } from './rollout.js';
import { faultOfPrecondition, policySlice, type PolicyState, type VersionEvent, withdrawal } from './versions.js';

/** Each action names the version or document that it applies to, so a repeat changes nothing. */
type PolicyAction =
  /** Without a document, only the candidate's rollout changes. Without a rollout, it runs in shadow. */
  | { readonly action: 'stage'; readonly document?: object; readonly rollout?: Rollout }
  | { readonly action: 'withdraw' }
  | { readonly action: 'promote'; readonly version: number }
  | { readonly action: 'roll_back'; readonly version: number; readonly document: object };

export type PolicyMove = PolicyAction & { readonly kind: string; readonly ifVersion?: readonly number[] };

export const noCandidate = (): Refusal =>
  new Refusal('conflict', 'no_candidate', 'No candidate is on trial. Stage one with its document.');

export const noPolicy = (kind: string): Refusal => unavailable('policy_missing', `No ${kind} policy is in force.`);

const MAX_FAULTS = 10;

export function invalidPolicy(faults: readonly string[]): Refusal {
  const errors = faults.slice(0, MAX_FAULTS);
  return new Refusal('unprocessable', 'policy_invalid', `${errors.join('; ')}.`, { errors });
}

export const movePolicy: Decider<PolicyMove, VersionEvent> = {
  name: 'MovePolicy',
  decide(stream, move) {
    const { kind } = move;
    const state = stream.state(policySlice).get(kind);
    if (!state) return noPolicy(kind);
    const fault = faultOfPrecondition(stream, move);
    if (fault) return fault;
    switch (move.action) {
      case 'stage':
        return stage(kind, state, move);
      case 'withdraw':
        return withdrawal(kind, state);
      case 'promote':
        return promote(kind, state, move.version);
      case 'roll_back': {
        const { document, version: restores } = move;
        if (isSame(document, state.document)) return withdrawal(kind, state);
        const version = state.latest + 1;
        return [...withdrawal(kind, state), { type: 'PolicyPublished', kind, version, document, restores }];
      }
    }
  },
};

function stage(
  kind: string,
  state: Immutable<PolicyState>,
  { document, rollout }: Extract<PolicyAction, { action: 'stage' }>,
): VersionEvent[] | Refusal {
  const { candidate } = state;
  if (candidate && (!document || isSame(document, candidate.document))) {
    const { version } = candidate;
    return isSame(rollout, candidate.rollout) ? [] : [{ type: 'PolicyRolloutSet', kind, version, rollout }];
  }
  if (!document) return noCandidate();
  if (isSame(document, state.document))
    return new Refusal('unprocessable', 'policy_unchanged', 'The draft is the same as the policy in force.');
  const version = state.latest + 1;
  const rollingOut: VersionEvent[] = rollout ? [{ type: 'PolicyRolloutSet', kind, version, rollout }] : [];
  return [...withdrawal(kind, state), { type: 'PolicyStaged', kind, version, document }, ...rollingOut];
}

function promote(
  kind: string,
  { version: inForce, candidate }: Immutable<PolicyState>,
  version: number,
): VersionEvent[] | Refusal {
  if (version === inForce) return [];
  if (!candidate) return noCandidate();
  if (candidate.version !== version)
    return new Refusal(
      'conflict',
      'candidate_changed',
      `The candidate is version ${candidate.version}, not ${version}.`,
    );
  return [{ type: 'PolicyPublished', kind, version, document: candidate.document }];
}
