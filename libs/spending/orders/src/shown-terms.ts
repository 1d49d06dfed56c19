import { hasChinese } from '#core/amounts';
import { type Basket, basketOf, basketWith, groupsOf, statesTotal } from './basket.js';
import { type Clause, endsWithBut, hasPrice, wordsIn } from './clauses.js';
import type { Prompt } from './prompt.js';
import { type OpenPurchase, purchaseOf } from './purchase.js';
import type { Reply } from './reply.js';
import { DESCRIPTION, has, is, isAny, isUnknown, OPTIONS, VERBS, WARES, type Word } from './words.js';

const MAX_OPTIONS = 20;
const ORDINALS = ['first', 'second', 'third'] as const;

/** Whether the word of an answer repeats one that could tell an option from the others: "the matcha", 黑 for 黑色. */
function repeats(word: Word, listed: readonly Word[]): boolean {
  if (!isUnknown(word) && !is(word, ...WARES, 'detail', 'merchant', 'number', 'measure')) return false;
  return listed.some(
    ({ text }) => text === word.text || (hasChinese(text) && (text.startsWith(word.text) || text.endsWith(word.text))),
  );
}

/** Whether the answer does no more than point at one of the things that the assistant listed. */
export function picksOption({ kind, parts }: Prompt, reply: Reply): boolean {
  if (reply.parts.some(endsWithBut) || (kind !== 'choice' && kind !== 'detail')) return false;
  const listed = wordsIn(parts);
  const points = (word: Word): boolean =>
    isAny(word, OPTIONS) || (repeats(word, listed) && (!is(word, 'measure') || is(word, 'goods')));
  const picks = ({ words }: Clause): boolean =>
    words.every((word) => repeats(word, listed) || isAny(word, DESCRIPTION)) && words.some(points);
  const answer = reply.parts.find((part) => picks(part) || (part.act !== 'yes' && part.act !== 'harmless'));
  return answer !== undefined && picks(answer);
}

/** Where a message gives currencies, its bare figures are ratings, sizes or the numbers of a list. */
function pricingIn(message: readonly Clause[]): (words: readonly Word[]) => boolean {
  const givesCurrencies = has(wordsIn(message), 'currency');
  return (words) => hasPrice(words) && (!givesCurrencies || has(words, 'currency'));
}

function pickedOption(listed: readonly Clause[], answer: readonly Word[]): OpenPurchase | undefined {
  const isPriced = pricingIn(listed);
  const groups = groupsOf(listed, isPriced);
  if (groups.length < 2 || groups.length > MAX_OPTIONS) return undefined;
  const options = groups.map((group): OpenPurchase => {
    const option = purchaseOf(
      group.filter(({ words }) => isPriced(words)),
      true,
    );
    // In "two metres is £11" the other figure only describes the option.
    const [only, another] = option.prices ?? [];
    const isOne = only && !another && has(wordsIn(group), 'currency') && !has(wordsIn(group), 'price', 'fee');
    return isOne ? { payees: option.payees, total: only, isShownTotal: true } : option;
  });
  const values = options.map(({ total }) => Number(total?.value));
  if (values.some(Number.isNaN)) return undefined;
  const scores = groups.map(
    (group) => answer.filter((word) => repeats(word, wordsIn(group)) && !is(word, 'measure', 'number')).length,
  );
  if (scores.filter((score) => score > 0).length === 1 && !has(answer, ...ORDINALS, 'last'))
    return options[scores.findIndex((score) => score > 0)];
  if (has(answer, 'cheapest')) return options[values.indexOf(Math.min(...values))];
  if (has(answer, 'dearest')) return options[values.indexOf(Math.max(...values))];
  if (has(answer, 'last')) return options.at(-1);
  const ordinal = ORDINALS.findIndex((role, index) => has(answer, role) || answer[0]?.text === String(index + 1));
  if (ordinal >= 0) return options[ordinal];
  const matches = groups.map((group) => answer.filter((word) => repeats(word, wordsIn(group))).length);
  const best = Math.max(...matches);
  return best > 0 && matches.indexOf(best) === matches.lastIndexOf(best) ? options[matches.indexOf(best)] : undefined;
}

/** The terms in the assistant's message. Where it lists several options, they are those of the one that the user picks. */
export function shownTerms({ parts, kind }: Prompt, answer: readonly Word[] = []): Basket {
  const isPriced = pricingIn(parts);
  const terms = parts.filter(({ words, request }) => {
    const isBalance = has(words, 'balance') && kind !== 'check' && !has(words, ...VERBS, 'need');
    return request !== undefined || ((has(words, 'merchant') || isPriced(words)) && !isBalance);
  });
  const [picked, whole] = [pickedOption(terms, answer), basketOf(terms, true)];
  return picked && (kind === 'choice' || !statesTotal(whole)) ? basketWith(picked) : whole;
}
