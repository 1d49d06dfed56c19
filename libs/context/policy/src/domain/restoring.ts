import type { Past } from '#core/ledger';
import type { PolicyKind } from './versions.js';

// A commit stores only the number of its policy version. These build the `restore` that gives replay the document.

interface Numbered {
  readonly policy: number;
}

/** Restores `input.policy`. */
export function restoringPolicy({ name }: PolicyKind<object>): (recorded: Numbered, past: Past) => object {
  return (recorded, past) => ({
    ...recorded,
    policy: past.policy(name, recorded.policy),
  });
}

/** Restores `input.facts.policy`. */
export function restoringFacts(kind: PolicyKind<object>): (recorded: { facts: Numbered }, past: Past) => object {
  const restore = restoringPolicy(kind);
  return (recorded, past) => ({ ...recorded, facts: restore(recorded.facts, past) });
}
