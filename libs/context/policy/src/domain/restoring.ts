import type { Past } from '#core/ledger';
import type { PolicyKind } from './versions.js';

// Each makes a decider's `restore`. A commit has only the number of the version that it was decided under.

interface Numbered {
  readonly policy: number;
}

/** For an input that has a `policy`. */
export function restoringPolicy({ name }: PolicyKind<object>): (recorded: Numbered, past: Past) => object {
  return (recorded, past) => ({
    ...recorded,
    policy: past.policy(name, recorded.policy),
  });
}

/** For an input whose `facts` have one. */
export function restoringFacts(kind: PolicyKind<object>): (recorded: { facts: Numbered }, past: Past) => object {
  const restore = restoringPolicy(kind);
  return (recorded, past) => ({ ...recorded, facts: restore(recorded.facts, past) });
}
