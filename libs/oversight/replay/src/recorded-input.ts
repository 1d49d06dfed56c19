import { type Decider, inputOf, type Past, type RecordedCommit } from '#core/ledger';
import type { PastCommit } from '#context/policy';

export type PolicySource = Past['policy'];

/** The input that the decider was given, made again from the commit. */
export function restoredInput<Input>(decider: Decider<Input>, commit: RecordedCommit, policy: PolicySource): Input {
  const recorded = inputOf(commit.stored);
  return (decider.restore ? decider.restore(recorded as never, { events: commit.events, policy }) : recorded) as Input;
}

export function pastCommitOf(commit: RecordedCommit, policy: PolicySource): PastCommit {
  return {
    events: commit.events,
    inputFor: (decider) =>
      decider.name === commit.context.command ? restoredInput(decider, commit, policy) : undefined,
  };
}
