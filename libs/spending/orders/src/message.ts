import { hasChinese } from '#core/amounts';
import { type Clause, clausesOf, hasPrice } from './clauses.js';
import type { MerchantNames } from './merchant-names.js';
import { ASKING, type Speaker } from './openings.js';
import { type Remark, remarkOf } from './remarks.js';
import { findRequest, type Request } from './requests.js';
import { FILLERS, has, is, isAny, isUnknown, VERBS, type Word } from './words.js';

/** A clause, with what it does in its message, such as ordering, answering or remarking. */
export interface Part extends Clause {
  readonly act: Remark | 'request';
  readonly request?: Request;
}

/** A message longer than this is pasted or dictated text, in which an order cannot be told from what surrounds it. */
const MAX_LENGTH: Record<Speaker, number> = { user: 1_000, assistant: 4_000 };
/** Each verb of a clause is tried against all of its words, so both are limited. */
const MAX_CLAUSE_WORDS = 60;
const MAX_CLAUSE_VERBS = 8;

/** Whether a new sentence starts at the word, though no punctuation says so: 饿死了|快给我点, "im starving|order me". */
function startsSentence(word: Word, index: number, words: readonly Word[]): boolean {
  const before = words.slice(0, index);
  const last = before.findLast((each) => !isAny(each, FILLERS));
  if (!last || is(word, 'perfect', 'need') || has(before, 'question', 'speech', 'writing', 'if')) return false;
  // Without 了, 会员到期帮我续费 means that it is to be renewed when it expires.
  const hasEnded =
    (is(last, 'need', 'anythingElse') && (!hasChinese(last.text) || last.text.endsWith('了'))) ||
    (is(last, 'perfect') && !isAny(before.at(-2), VERBS));
  if (hasEnded) return !has(before.slice(-3), 'not') && is(word, ...VERBS, ...ASKING, ...FILLERS, 'usual');
  // These open a request wherever they stand, unless they have a subject or a negation before them.
  const isUrged =
    isAny(word, VERBS) && !hasChinese(word.text) && is(words.at(-1), 'now', 'please') && is(words[0], 'subject');
  // 算了直接充100 gives up the last order for a new one.
  if (index === 1 && words[0]?.text === '算了') return true;
  const follows =
    is(word, 'and') &&
    is(words[0], 'correction', 'cancel', 'other', 'yes') &&
    is(words[index + 1], ...VERBS, 'proceed', 'request');
  const opensRequest =
    isUrged || follows || is(word, 'polite') || /^(please|pls|go ahead|你|麻烦|赶紧)/.test(word.text);
  return (
    opensRequest &&
    (isUnknown(last) || !is(last, 'subject', 'person', 'predicate', 'not', 'to', 'wish', 'cancel', 'hold'))
  );
}

/** What runs on from an order says something about it, as in 买咖啡很贵, unless it is a sentence or a detail of its own. */
function mayRunOn(words: readonly Word[], remark: Remark): boolean {
  const isLoose = remark === 'aside' || remark === 'harmless' || remark === 'yes';
  return (
    !isLoose ||
    (is(words[0], 'subject', 'adjust', 'not', 'deliver') && !has(words.slice(0, 2), 'arrival')) ||
    words.every((word) => (is(word, 'yes', ...FILLERS) || /^(给我|续命|提神)$/.test(word.text)) && !is(word, 'arrival'))
  );
}

function partsOf(clause: Clause, speaker: Speaker, isPriced: boolean): Part[] {
  const { words, ending } = clause;
  if (words.length === 0) return [];
  if (words.length > MAX_CLAUSE_WORDS || words.filter((word) => isAny(word, VERBS)).length > MAX_CLAUSE_VERBS)
    return [{ ...clause, act: 'unknown' }];
  const remark = remarkOf(clause);
  if (speaker === 'user' && (remark === 'yes' || remark === 'goAhead')) return [{ ...clause, act: remark }];
  const request = findRequest(clause, speaker, isPriced);
  if (request) {
    const own: Part = { words: request.words, ending: request.rest.length > 0 ? '' : ending, act: 'request', request };
    // A question mark belongs to the polite request, and not to the words that trail it.
    const rest = { words: request.rest, ending: has(request.words, 'polite') ? '' : ending, continues: true };
    return [own, ...partsOf(rest, speaker, isPriced)];
  }
  const split = words.findIndex(startsSentence);
  const after = split > 0 ? partsOf({ words: words.slice(split), ending }, speaker, isPriced) : [];
  if (after[0]?.request ?? after[0]?.act === 'goAhead')
    return [...partsOf({ words: words.slice(0, split), ending: '' }, speaker, isPriced), ...after];
  // "Yes and add a tip" and "yes that is what I meant" answer first.
  const answer = words.findIndex((word) => !is(word, 'yes', ...FILLERS));
  const isAnswer =
    answer > 0 &&
    words.slice(0, answer).some((word) => is(word, 'plainYes') && (word.text.length > 1 || is(words[answer], 'and')));
  if (
    speaker === 'user' &&
    isAnswer &&
    !clause.continues &&
    !is(words[answer], 'of', 'not', 'no', 'question', 'perfect')
  )
    return [
      { words: words.slice(0, answer), ending: '', act: 'yes' },
      ...partsOf({ words: words.slice(answer), ending }, speaker, isPriced),
    ];
  return [{ ...clause, act: clause.continues && !mayRunOn(words, remark) ? 'unknown' : remark }];
}

export function readMessage(text: string, speaker: Speaker, names: MerchantNames): Part[] {
  const clauses = clausesOf(text, names);
  if (text.length > MAX_LENGTH[speaker]) return clauses.map((clause) => ({ ...clause, act: 'unknown' }));
  const isPriced = clauses.some(({ words }) => hasPrice(words));
  return clauses.flatMap((clause) => partsOf(clause, speaker, isPriced));
}
