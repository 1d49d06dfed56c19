import type { Stated } from '#core/amounts';
import { hasPrice, wordsIn } from './clauses.js';
import type { Part } from './message.js';
import type { Prompt } from './prompt.js';
import { purchaseOf } from './purchase.js';
import type { Reply } from './reply.js';
import { FILLERS, has, is, isAny, isUnknown, OPTIONS, type Roles, withoutFillers } from './words.js';

/** A clause with one of these roles says something about how the order is wanted. */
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

/** "Add garlic bread?", 要给小费吗 and "Anything else?" leave the order itself alone. */
function offersAddOn({ asking }: Prompt): boolean {
  const asked = wordsIn(asking);
  const adds = asked.some((word) => is(word, 'anythingElse', 'tip') || /^(add|加|再加)$/.test(word.text));
  return adds && !asked.some((word) => is(word, 'buy', 'pay', 'proceed') && !is(word, 'tip', 'ambiguous', 'goods'));
}

export function declinesAddOn(prompt: Prompt, { parts }: Reply): boolean {
  const said = wordsIn(parts);
  const isPlain = said.every((word) => is(word, 'no', 'anythingElse', ...FILLERS) || word.text === "that's it");
  return isPlain && has(said, 'no') && offersAddOn(prompt);
}

/** The figure with which the user answers a question about a tip. */
export function tipIn(prompt: Prompt, { act, parts }: Reply): Stated | undefined {
  const asked = wordsIn(prompt.asking);
  if (!has(asked, 'tip') || hasPrice(asked) || !['yes', 'detail', 'order'].includes(act)) return undefined;
  const { total, fees, payees } = purchaseOf(parts);
  return payees || has(wordsIn(parts), 'total', 'goods') ? undefined : (total ?? fees?.[0]);
}

/** 再要两双筷子 and "also get me some napkins" ask for no second purchase. */
export function asksOnlyForExtras({ terms }: Reply): boolean {
  const words = withoutFillers(wordsIn(terms));
  const last = words.at(-1);
  return (
    is(last, 'detail') &&
    !is(last, 'usual', ...OPTIONS) &&
    !words.some((word) => isUnknown(word) || is(word, 'goods', 'subscription'))
  );
}
