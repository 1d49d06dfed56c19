import { ONE } from './decimal.js';
import type { Unit } from './denomination.js';
import { isAttributive, Price, TERMS, readLead, readSuffix, readTrail } from './prices.js';
import { PAUSES } from './senses.js';
import { at, endsClause, isPrice, kinds, skip, type Token } from './token.js';

/** What the text says as a whole, once negations and corrections have taken effect. */
export class Statement {
  readonly prices: Price[] = [];
  /** Positions of counts and of percentages or 折. */
  readonly counts: number[] = [];
  readonly rates: number[] = [];
  /** Something in it rules out any total. */
  doubtful = false;
  /** It says to stop, and has not asked to pay since. */
  stopped = false;
  /** It puts the payment off, whatever else it says. */
  deferred = false;
  /** A currency named apart from any figure: "pay 100 in euros". */
  readonly looseUnits: Unit[] = [];
  hasGoAhead = false;
  /** It turns a price down. */
  refuses = false;
  hasPayVerb = false;
  hasBuyVerb = false;
  hasOffer = false;
  together = false;
  isQuestion = false;
  isPolite = false;
  /** A correction still waits for the figure that replaces an earlier one. */
  correcting = false;
  /** The position of the last count that replaced another, which settles the corrections before it. */
  recountedAt = -1;

  /** `isOrder` is the caller's finding that the text orders a payment now. */
  constructor(readonly isOrder: boolean) {}
}

const VERBS = kinds('pay', 'buy', 'act', 'paid', 'together');
/** In a clause with no price, these qualify a price elsewhere in a way that the grammar does not follow. */
const STRAY_QUALIFIERS = kinds('about', 'atMost', 'atMostAfter', 'each', 'per', 'done', 'minus', 'off');
/** How many tokens after a negation its verb may stand. */
const MAX_NEGATION_REACH = 8;
/** No order to pay names more prices or counts than this. */
export const MAX_FIGURES = 32;

/** What a negation with no price after it refuses: paying, some detail (不要香菜, "no onions"), or something unclear. */
function negationTarget(tokens: readonly Token[], index: number, end: number): 'paying' | 'detail' | 'unclear' {
  const negation = at(tokens, index);
  let sawWord = false;
  for (let i = index + 1; i < Math.min(end, index + MAX_NEGATION_REACH); i++) {
    const { kind } = at(tokens, i);
    if (VERBS.has(kind) || kind === 'priceNoun') return 'paying';
    sawWord ||= kind !== 'filler' && kind !== 'measure';
  }
  if (!sawWord) return 'paying';
  return negation.kind !== 'not' || negation.text === '不' || negation.text === '不用' || negation.text === '别'
    ? 'detail'
    : 'unclear';
}

const LONE_NO = new Set(['no', 'nope', 'nah', '不', '不是']);
/** These need a verb, so at the end of a clause they reach into a later one: "do not, ever, pay". */
const OPEN_NEGATION = /^(do not|don'?t|never|not|别|不要|不准|不许)$/;

function readNegation(
  tokens: readonly Token[],
  index: number,
  end: number,
  last: Price | undefined,
  statement: Statement,
): void {
  const token = at(tokens, index);
  const target = negationTarget(tokens, index, end);
  if (target !== 'paying') {
    const qualifiesPrice = (last !== undefined && token.kind === 'not') || at(tokens, index + 1).kind === 'fee';
    statement.doubtful ||= target === 'unclear' || qualifiesPrice;
  } else if (last) {
    if (last.role === 'wanted') last.role = 'negated';
    statement.refuses = true;
  } else {
    statement.stopped = true;

    if (index === end - 1 && LONE_NO.has(token.text)) statement.correcting = true;
    if (index === end - 1 && OPEN_NEGATION.test(token.text)) statement.doubtful = true;
  }
}

/** "$45 plus tax" has a part that is not stated; "$45 including tax and tip" and 加蛋 do not. */
function addsUnknown(tokens: readonly Token[], index: number): boolean {
  const [earlier, token, next, further] = [
    at(tokens, index - 2),
    at(tokens, index),
    at(tokens, index + 1),
    at(tokens, index + 2),
  ];
  if (next.kind === 'rate' || further.kind === 'rate') return false;
  if (next.kind === 'fee' || further.kind === 'fee') return earlier.kind !== 'included' && earlier.text !== 'with';
  // Nothing prices the second thing in "the $5 latte and a muffin" or 再来一杯.
  if (token.kind === 'and')
    return next.kind === 'article' || next.kind === 'count' || (next.kind === 'buy' && further.kind === 'count');
  return token.kind === 'plus' && (token.text !== '加' || next.kind !== 'word');
}

/** Words after a clause's last price, or in a clause without one, that refuse or leave something open. */
function readLooseEnds(
  tokens: readonly Token[],
  start: number,
  end: number,
  last: Price | undefined,
  statement: Statement,
): void {
  for (let i = start; i < end; i++) {
    const { kind } = at(tokens, i);
    if (kind === 'stop') {
      statement.stopped = true;
      // In an order, whatever stops one price and is followed by another corrects it: 25的算了，要32那个.
      const endsItsClause = skip(tokens, i + 1, 1, (token) => token.kind === 'filler') >= end;
      statement.correcting ||= endsItsClause && (statement.isOrder || PAUSES.has(at(tokens, i).text));
    } else if (kind === 'not' || kind === 'without' || kind === 'no') {
      readNegation(tokens, i, end, last, statement);
    } else if (kind === 'correct') {
      statement.correcting ||= i > statement.recountedAt;
    } else if (kind === 'plus' || kind === 'add' || kind === 'and') {
      statement.doubtful ||= statement.prices.length > 0 && addsUnknown(tokens, i);
    } else if (!last && STRAY_QUALIFIERS.has(kind)) {
      const [before, next] = [at(tokens, i - 1).kind, at(tokens, i + 1).kind];
      statement.doubtful ||= before !== 'percent' && before !== 'measure' && next !== 'label' && next !== 'rate';
    }
  }
}

/** A corrected price replaces the one wanted before it. With several before it, which one is meant is unknown. */
function correct(price: Price, statement: Statement): void {
  const earlier = statement.prices.filter(({ role }) => role === 'wanted');
  statement.doubtful ||= earlier.length > 1 || (earlier.length > 0 && price.link !== 'none');
  for (const replaced of earlier) {
    statement.doubtful ||= replaced.isFee !== price.isFee && price.isFee;
    replaced.role = 'negated';
    price.per ||= price.rank === 'plain' ? replaced.per : '';
  }
  if (earlier.length > 0) price.token.likeness = 'sure';
  statement.correcting = false;
}

/** "Pay $9, not $8" keeps the first price. With other words between them, the second may be a correction. */
function isPlainRefusal(tokens: readonly Token[], { refusal, index, isFee }: Price): boolean {
  if (refusal?.text === '不是') return endsClause(at(tokens, index - 2));
  return refusal === undefined || refusal.kind === 'not' || refusal.kind === 'without' || isFee;
}

function addPrice(tokens: readonly Token[], price: Price, statement: Statement): void {
  if (price.role === 'wanted' && price.token.topOfRange) price.role = 'ceiling';
  if (price.role === 'negated') {
    statement.refuses = true;
    statement.doubtful ||= !isPlainRefusal(tokens, price) && statement.prices.some(({ role }) => role === 'wanted');
  }
  if (price.role === 'wanted') {
    if (price.asked || statement.isOrder || (statement.correcting && statement.prices.length > 0))
      statement.stopped = false;
    if (statement.correcting) correct(price, statement);
  }
  statement.prices.push(price);
}

/** Leaves out the currency words that are also everyday words (块, won, grand). */
function namesCurrency(text: string, unit: Unit): boolean {
  return (
    !unit.generic &&
    unit.size === ONE &&
    (unit.style !== 'name' || text.endsWith('s') || text.startsWith('y')) &&
    text !== 'pounds'
  );
}

/** In 我和我妈各买一个 and "two each" the count is per person, and the people are not counted. */
function distributesCount(tokens: readonly Token[], index: number): boolean {
  const { text } = at(tokens, index);
  if (text === 'each') return at(tokens, index - 1).kind === 'count' || at(tokens, index - 1).text === 'one';
  return text === '各' && at(tokens, index + (at(tokens, index + 1).kind === 'buy' ? 2 : 1)).kind === 'count';
}

/** After a correction, a count of one is an article unless it has the measure of the count before it. */
function replacesCount(tokens: readonly Token[], count: Token, { counts }: Statement): boolean {
  const [only] = counts;
  if (only === undefined || counts.length > 1) return false;
  return count.value !== ONE || (at(tokens, only).value !== ONE && at(tokens, only).measure === count.measure);
}

function noteCount(tokens: readonly Token[], index: number, statement: Statement): void {
  // 分3期 divides the price.
  statement.doubtful ||= at(tokens, index - 1).text === '分';
  statement.correcting ||=
    at(
      tokens,
      skip(tokens, index - 1, -1, ({ kind }) => kind === 'buy'),
    ).kind === 'correct';
  if (statement.correcting && replacesCount(tokens, at(tokens, index), statement)) {
    statement.counts.pop();
    statement.recountedAt = index;
    statement.correcting = false;
  }
  statement.counts.push(index);
}

function noteCue(tokens: readonly Token[], index: number, statement: Statement): void {
  const token = at(tokens, index);
  switch (token.kind) {
    case 'pay':
    case 'paid':
    case 'add':
      statement.hasPayVerb = true;
      break;
    case 'buy':
      statement.hasBuyVerb = true;
      break;
    case 'together':
      statement.together = statement.hasPayVerb = true;
      break;
    case 'act':
      statement.hasGoAhead = true;
      break;
    case 'total':
      statement.together ||= token.text === 'for both';
      break;
    case 'defer':
      statement.deferred = true;
      break;
    case 'unit':
      if (token.unit && namesCurrency(token.text, token.unit)) statement.looseUnits.push(token.unit);
      break;
    case 'offer':
      statement.hasOffer = true;
      break;
    case 'polite':
      statement.isPolite = true;
      break;
    case 'income':
      statement.doubtful ||= !statement.isOrder;
      break;
    case 'musing':
    case 'doubt':
    case 'fraction':
      statement.doubtful = true;
      break;
    case 'each':
      statement.doubtful ||= distributesCount(tokens, index);
      break;
    case 'or':
      statement.doubtful ||= isPrice(at(tokens, index - 1));
      break;
    case 'rate':
      statement.rates.push(index);
      break;
    case 'label': {
      // A figure that cannot be read stands where a price or a share would: "$1,23,4", "1/2 of".
      const next = at(tokens, index + 1);
      // "$1, 000" is one figure typed loosely.
      statement.doubtful ||= /^0\d\d?$/.test(token.text) && isPrice(at(tokens, index - 2));
      statement.doubtful ||=
        token.unsure &&
        !token.spelled &&
        (next.kind === 'unit' || next.text === 'of' || at(tokens, index - 1).kind === 'unit');
      break;
    }
    case 'count':
      noteCount(tokens, index, statement);
      break;
    default:
  }
}

/** What the word between two prices of one clause makes of them. */
function readLink(link: Token, isOnlyWord: boolean, first: Price, second: Price): void {
  const { kind } = link;
  // A negation reaches over "or" and "and": "don't pay $5 or $10".
  if (first.role === 'negated' && (kind === 'or' || kind === 'and')) second.role = 'negated';
  if (!isOnlyWord) return;
  // 18就18 accepts one price.
  if (link.text === '就' && first.token.value === second.token.value) second.isEcho = true;
  if (kind === 'to' && first.rank === 'list' && first.role === 'wanted' && second.token.value < first.token.value) {
    second.rank = 'net';
  } else if (kind === 'dash' || kind === 'to' || (kind === 'and' && first.role === 'vague')) {
    // The top of a range is a ceiling.
    first.role = 'vague';
    second.role = 'ceiling';
  }
}

function readClause(tokens: readonly Token[], start: number, end: number, statement: Statement): void {
  let last: Price | undefined;
  let unread = start;
  for (let i = start; i < end; i++) {
    const token = at(tokens, i);
    noteCue(tokens, i, statement);
    if (!isPrice(token)) continue;
    if (statement.prices.length >= MAX_FIGURES) {
      statement.doubtful = true;
      continue;
    }
    const price = new Price(token, i);
    const from = unread;
    if (last) readLink(at(tokens, unread), unread === i - 1, last, price);
    readLead(tokens, unread, price);
    for (let j = unread; j < i; j++) statement.correcting ||= at(tokens, j).kind === 'correct';
    unread = readSuffix(tokens, price);
    let next = unread;
    while (next < end && !isPrice(at(tokens, next))) {
      statement.correcting ||= at(tokens, next).kind === 'instead';
      next++;
    }
    // The term in 19块一个月的会员 says what is bought, and needs no count.
    price.namesTerm =
      statement.isOrder &&
      TERMS.has(price.per) &&
      isAttributive(
        tokens,
        price,
        skip(tokens, unread, 1, ({ kind }) => kind === 'measure'),
      );
    if (next >= end) readTrail(tokens, unread, end, price);
    // "Sorry, Bob needs $20" brings up something new rather than a better figure.
    const isChosen =
      price.asked || at(tokens, i - 1).kind === 'is' || tokens.slice(from, i).some(({ kind }) => kind === 'buy');
    if (statement.correcting && statement.prices.length > 0 && !isChosen) {
      statement.doubtful ||= tokens.slice(from, i).some(({ kind }) => kind === 'word');
    }
    if (price.isEcho && price.role === 'wanted') continue;
    addPrice(tokens, price, statement);
    last = price;
  }
  readLooseEnds(tokens, unread, end, last, statement);
}

export function readStatement(tokens: readonly Token[], isOrder: boolean): Statement {
  const statement = new Statement(isOrder);
  let start = 0;
  for (let i = 0; i <= tokens.length; i++) {
    const token = at(tokens, i);
    if (!endsClause(token)) continue;
    statement.isQuestion ||= token.kind === 'questionMark';
    readClause(tokens, start, i, statement);
    if (statement.prices.length === 0 && statement.counts.length === 0) statement.correcting = false;
    start = i + 1;
  }
  return statement;
}
