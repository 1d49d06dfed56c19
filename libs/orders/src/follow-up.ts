import type { Part } from './message.js';
import { FILLERS, has, is, isAny, isUnknown, type Roles } from './words.js';

/** With one of these, a clause says something about how the order is wanted. */
const PARTICULARS: Roles = [
  ...(['detail', 'place', 'method', 'contact', 'person', 'merchant', 'fee', 'limit', 'number', 'serving'] as const),
  ...(['arrival', 'anythingElse', 'please', 'now'] as const),
];

function keepsOrder({ act, words }: Part): boolean {
  if (act === 'yes' || act === 'goAhead' || has(words, ...PARTICULARS)) return true;
  if (words.every((word) => isAny(word, FILLERS))) return !words.every((word) => is(word, 'dismay'));
  // In "add turmeric" the last word need not be known. "Drop it" and "lose the latte" have no such word.
  const lead = words.findIndex((word) => is(word, 'adjust', 'deliver'));
  return lead >= 0 && words.slice(lead + 1).some((word) => isUnknown(word) || is(word, 'goods'));
}

/** Whether a message after an order adds to it. A bare 来不及了 or "expensive" may as well take it back. */
export function isFollowUp(parts: readonly Part[]): boolean {
  return parts.some(keepsOrder);
}
