import { hasChinese } from '#core/amounts';
import { endsWithBut, hasPrice, isAsking, wordsIn } from './clauses.js';
import type { Part } from './message.js';
import { ASKING } from './openings.js';
import type { Request } from './requests.js';
import { FILLERS, has, is, isAny, isUnknown, type Roles, VERBS, WARES, withoutFillers, type Word } from './words.js';

/** What one message of the user does, before the rest of the conversation is considered. */
export interface Reply {
  readonly act:
    | 'order'
    /** It has the form of an order, but may be a wish, or comes with words that are not understood. */
    | 'wish'
    /** It orders for another time, on a condition, or in someone else's voice. */
    | 'notNow'
    | 'goAhead'
    | 'yes'
    /** It names a detail, goods or a price, or is only courtesy. */
    | 'detail'
    /** It holds a statement that is not understood, though nothing in it qualifies an order. */
    | 'aside'
    | 'no'
    | 'hold'
    | 'cancel'
    | 'unknown';
  readonly requests: readonly Request[];
  /** The clauses that say what is wanted and for how much. */
  readonly terms: readonly Part[];
  readonly parts: readonly Part[];
}

/** Beside an order, words of these roles make it a plan, a note, someone else's words or a joke. */
const FRAMING: Roles = ['if', 'writing', 'pretend', 'joke', 'share', 'collect', 'quote'];
const UNDERSTOOD: readonly Part['act'][] = ['request', 'yes', 'goAhead', 'harmless', 'description', 'correction'];

/** Whether a clause before the order keeps it from being an order for now. */
function frames({ words, ending, act }: Part, order: Part): boolean {
  const isUnderstood = UNDERSTOOD.includes(act);
  if (has(words, ...FRAMING) || (ending === ':' && !isUnderstood)) return true;
  // "Do not, ever, pay" and 我妈总说 are unfinished, so the order is what finishes them.
  const last = words.findLast((word) => !isAny(word, FILLERS) || word.text === '就是');
  if (
    !isUnderstood &&
    act !== 'no' &&
    (is(last, 'not', 'correction') ||
      last?.text === '就是' ||
      (has(words.slice(-3), 'speech') && !hasPrice(words) && !is(last, 'perfect')))
  )
    return true;
  // 明天出差 gives a reason to buy a thing today, but the time for a ride or a meal.
  const isReason =
    has(words, 'need') &&
    has(order.words, 'buy', 'subscription', 'bill') &&
    !has(order.words, 'serving') &&
    !words.some(({ text }) => /^(下班|到家|散会)$/.test(text));
  if (has(words, 'later') && !isReason && !has(words, 'past', 'of') && !has(order.words, 'now')) return true;
  // "Ask Sam, then order it" and 到家再点 wait for something.
  return is(order.words[0], 'then') && !isUnderstood && !has(order.words, 'serving', 'measure');
}

/** A bare "no" between two orders, or before a figure, corrects: 充五十，不不，充八十. */
function withCorrections(parts: readonly Part[]): Part[] {
  return parts.map((part, index) => {
    const next = parts[index + 1];
    const isPause =
      part.act === 'no' ||
      (part.act === 'hold' && part.words.every((word) => is(word, 'correction', 'no', ...FILLERS, 'pause')));
    const replaces =
      next?.act === 'request' ||
      next?.act === 'correction' ||
      (next?.act === 'description' && (hasPrice(next.words) || parts[index + 2]?.act === 'request'));
    return isPause && replaces && (index > 0 || next.act === 'correction') ? { ...part, act: 'correction' } : part;
  });
}

/** The clauses after an order or a yes that cast doubt on it. An aside does so after "but", or where it sounds like scorn. */
function doubts(parts: readonly Part[], from: number, isScornful: boolean): Part[] {
  return parts.filter(({ act }, index) => {
    if (index < from || UNDERSTOOD.includes(act)) return false;
    return act !== 'aside' || isScornful || endsWithBut(parts[index - 1]);
  });
}

function isTerm({ act, words }: Part): boolean {
  if (act === 'harmless') return has(words, 'fee', 'limit', 'merchant');
  return act === 'request' || act === 'description' || act === 'correction';
}

function replyWithRequest(parts: readonly Part[], order: Part): Reply {
  const first = parts.indexOf(order);
  const [before, after] = [parts.slice(0, first), parts.slice(first)];
  const requests = after.flatMap(({ request }) => request ?? []);
  // In "the $9 bottle is empty, buy another" the order takes its price from the clause that it refers to.
  const isReferredTo = (part: Part): boolean =>
    before.includes(part) &&
    parts.every((other) => hasPrice(other.words) === (other === part)) &&
    requests.every(({ refersBack, words }) => refersBack || !has(words, 'goods') || has(words, 'definite')) &&
    !has(part.words, 'balance', 'money', 'limit', 'fee', 'collect') &&
    (has(part.words, ...WARES, 'merchant') || !has(part.words, 'subject', 'past', 'onHand', 'not'));
  const reply = { requests, parts, terms: parts.filter((part) => isTerm(part) || isReferredTo(part)) };
  // "Yeah, sure, buy it, I'm a millionaire" is scorn, and "Buy cheap, buy twice, as they say" is a saying.
  const isScornful = has(wordsIn(parts.slice(0, first + 1)).slice(0, 2), 'yes') && !order.request?.refersBack;
  const isAddressed =
    has(order.words, ...ASKING, 'now', 'person', 'definite', 'pronoun', 'merchant', 'serving', 'filler') ||
    has(order.words, 'currency') ||
    /\bme\b/.test(order.words[0]?.text ?? '');
  const doubting = doubts(parts, first, isScornful || (!isAddressed && !order.request?.refersBack));
  const last = doubting.at(-1);
  if (last?.act === 'cancel' || last?.act === 'hold') return { ...reply, act: last.act };
  const isFramed = before.some((part) => frames(part, order)) || has(wordsIn(doubting), ...FRAMING, 'later', 'self');
  if (isFramed || is(order.words[0], 'quote')) return { ...reply, act: 'notNow' };
  // After 放首歌, a bare 续上 is about the song.
  const isAboutOther =
    requests.every(({ refersBack, words }) => refersBack && !has(words, 'buy')) &&
    before.at(-1)?.act === 'unknown' &&
    has(before.at(-1)?.words ?? [], 'other') &&
    !has(before.at(-1)?.words ?? [], 'perfect');
  // A bare 赶紧下单 in the middle of a story may be someone else's.
  const isAdrift =
    requests.every(({ refersBack }) => refersBack) &&
    before.some(({ act }) => act === 'unknown') &&
    after.some(({ act }) => act === 'aside');
  const isSaying =
    !isAddressed &&
    !order.request?.isTentative &&
    after[1]?.request !== undefined &&
    !has(after[1].words, 'also', 'and', ...ASKING) &&
    !after[1].request.refersBack &&
    order.ending === ',';
  const isFirm =
    (!isSaying && requests.some(({ isTentative }) => !isTentative)) || after.some(({ act }) => act === 'goAhead');
  return { ...reply, act: last || !isFirm || isAboutOther || isAdrift ? 'wish' : 'order' };
}

/** "A large latte, please", 咖啡 老样子 and "the $9 bowl, go ahead" order without a verb. */
function isOrderWithoutVerb(parts: readonly Part[]): boolean {
  const namings = parts.filter(({ act, words: own }) => {
    const [first, second] = withoutFillers(own);
    // In "reprint my order, please" the unknown word is a verb.
    const isNounPhrase =
      !(
        first &&
        isUnknown(first) &&
        is(second, 'definite', 'article', 'pronoun', 'person') &&
        !hasChinese(first.text)
      ) &&
      !is(first, 'adjust', 'deliver', 'preposition', 'not') &&
      !own.some((word) => is(word, 'predicate', 'past', 'subject', 'wish') && !is(word, 'of', 'detail'));
    return (act === 'description' || act === 'harmless') && isNounPhrase && has(own, ...WARES, 'merchant');
  });
  return namings.some(({ words: named }) => isAskedFor(named, parts));
}

function isAskedFor(named: readonly Word[], parts: readonly Part[]): boolean {
  const words = wordsIn(parts);
  const isCounted = has(named, 'serving') || (has(named, 'number') && !hasPrice(named));
  const isAsked = words.some((word) => is(word, 'please') && (isCounted || word.text !== '谢谢'));
  const isUrged = has(named, 'now') && has(named, 'to', 'place', 'serving') && !hasPrice(named);
  const isUsual = has(named, 'usual') && !hasPrice(named) && has(words, 'filler', 'now', 'serving');
  const isSent =
    (isCounted || has(named, 'usual') || hasPrice(named)) &&
    parts.some(
      ({ words: own }) =>
        /^(送到?|寄到|send (it|them) to)$/.test(own.find((word) => is(word, 'deliver'))?.text ?? '') &&
        has(own, 'place') &&
        !has(own, 'perfect'),
    );
  return isAsked || isUrged || isUsual || isSent || parts.at(-1)?.act === 'goAhead';
}

function actWithoutRequest(parts: readonly Part[]): Reply['act'] {
  const acts = parts.map(({ act }) => act);
  const refusal = acts.findLast((act) => act === 'cancel' || act === 'hold' || act === 'no');
  if (refusal) return refusal;
  const answer = acts.findIndex((act) => act === 'yes' || act === 'goAhead');
  // An aside is tolerated only after a plain yes.
  const isPlain = answer >= 0 && has(parts[answer]?.words ?? [], 'plainYes', 'proceed');
  if (acts.includes('unknown')) return 'unknown';
  if (doubts(parts, 0, !isPlain).length > 0 || acts.slice(0, Math.max(0, answer)).includes('aside')) return 'aside';
  if (isOrderWithoutVerb(parts)) return 'order';
  if (acts.includes('goAhead')) return 'goAhead';
  return answer >= 0 ? 'yes' : 'detail';
}

/** "Hold off on the $89 boots" still says what a later "buy them" costs. */
export function withoutRefusal(part: Part): Part {
  const isPutOff = part.act === 'hold' || has(part.words, 'if');
  return isPutOff
    ? { ...part, words: part.words.filter((word) => !is(word, 'hold', 'not', 'later', 'if', 'then', ...VERBS)) }
    : part;
}

/** 叫叫叫 and "order that" answer an offer with its own verb. */
function asAnswer(part: Part): Part {
  const { words } = part;
  const isEcho = (word: Word): boolean => isAny(word, VERBS) || /^(下|买买买)$/.test(word.text);
  const echoes = !part.request && !isAsking(part) && words.some(isEcho);
  return echoes && words.every((word) => (isEcho(word) || is(word, ...FILLERS, 'yes')) && !is(word, 'past'))
    ? { ...part, act: 'goAhead' }
    : part;
}

export function readReply(message: readonly Part[], answersOffer: boolean): Reply {
  const parts = withCorrections(answersOffer ? message.map(asAnswer) : message);
  // What was withdrawn in the same message no longer counts: 别买了，算了，还是买吧.
  const lastRequest = parts.findLastIndex(({ request }) => request);
  const withdrawn = parts.findLastIndex(
    ({ act }, index) => index < lastRequest && (act === 'cancel' || act === 'hold'),
  );
  // In 追到一半要会员，气死，快给我买个月卡 the first clause only has the form of a request.
  const standing = parts.filter(({ request }, index) => index > withdrawn && request);
  const isReason = (part: Part): boolean =>
    part.request?.isWeak === true && !has(part.words, ...ASKING) && parts[parts.indexOf(part) + 1]?.act === 'aside';
  const order = standing.find((part) => !isReason(part)) ?? standing[0];
  if (order) return replyWithRequest(parts, order);
  const terms = parts.filter(
    ({ act, words }) => !['unknown', 'aside', 'yes'].includes(act) && has(words, ...WARES, 'merchant', 'number', 'fee'),
  );
  return { act: actWithoutRequest(parts), requests: [], terms: terms.map(withoutRefusal), parts };
}
