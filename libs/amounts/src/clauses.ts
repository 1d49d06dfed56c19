import { ONE } from './decimal.js';
import { Price, readLead, readSuffix, readTrail } from './prices.js';
import { at, endsClause, isPrice, kinds, type Token } from './token.js';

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
}

const VERBS = kinds('pay', 'buy', 'act', 'paid', 'together');
/** In a clause with no price, these qualify a price elsewhere in a way that the grammar does not follow. */
const STRAY_QUALIFIERS = kinds('about', 'atMost', 'atMostAfter', 'each', 'per', 'done', 'minus', 'off');
/** How far after a negation its verb may stand: "don't ever, ever" is rarer than "不要香菜的那份帮我买". */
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

/** Words after a clause's last price, or in a clause without one, that refuse or leave something open. */
function readLooseEnds(
  tokens: readonly Token[],
  start: number,
  end: number,
  last: Price | undefined,
  statement: Statement,
): void {
  for (let i = start; i < end; i++) {
    const token = at(tokens, i);
    const { kind } = token;
    const next = at(tokens, i + 1);
    if (kind === 'stop') {
      statement.stopped = true;
    } else if (kind === 'not' || kind === 'without' || kind === 'no') {
      const target = negationTarget(tokens, i, end);
      // A lone "no" or 不 between two prices corrects the first.
      if (
        target === 'paying' &&
        i === end - 1 &&
        !last &&
        (kind === 'no' || token.text === '不' || token.text === '不是')
      )
        statement.correcting = true;
      if (target === 'paying' && last?.role === 'wanted') last.role = 'negated';
      if (target === 'paying' && last) statement.refuses = true;
      else if (target === 'paying') statement.stopped = true;
      else if (target === 'unclear' || (last && token.text !== '不要' && kind === 'not') || next.kind === 'fee')
        statement.doubtful = true;
    } else if (kind === 'correct') {
      statement.correcting = true;
    } else if (kind === 'plus' || kind === 'add' || kind === 'and' || kind === 'times') {
      // "$45 plus tax" has a part that is not stated.
      const namesFee = next.kind === 'fee' || (at(tokens, i + 2).kind === 'fee' && next.kind !== 'rate');
      const isOpen =
        kind === 'plus' &&
        next.kind !== 'rate' &&
        at(tokens, i + 2).kind !== 'rate' &&
        (token.text !== '加' || next.kind !== 'word');
      statement.doubtful ||= statement.prices.length > 0 && (isOpen || (namesFee && !includesFees(tokens, start, i)));
    } else if (
      !last &&
      STRAY_QUALIFIERS.has(kind) &&
      at(tokens, i - 1).kind !== 'percent' &&
      at(tokens, i - 1).kind !== 'measure' &&
      next.kind !== 'label' &&
      next.kind !== 'rate'
    ) {
      statement.doubtful = true;
    }
  }
}

/** "including tax and tip". */
function includesFees(tokens: readonly Token[], start: number, index: number): boolean {
  return index - 2 >= start && (at(tokens, index - 2).kind === 'included' || at(tokens, index - 2).text === 'with');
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
  price.token.weak = price.token.weak && earlier.length === 0;
  statement.correcting = false;
}

function addPrice(price: Price, statement: Statement): void {
  if (price.role === 'negated') statement.refuses = true;
  if (price.role === 'wanted') {
    if (price.asked || (statement.correcting && statement.prices.length > 0)) statement.stopped = false;
    if (statement.correcting) correct(price, statement);
  }
  statement.prices.push(price);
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
    case 'offer':
      statement.hasOffer = true;
      break;
    case 'polite':
      statement.isPolite = true;
      break;
    case 'doubt':
    case 'fraction':
      statement.doubtful = true;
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
      statement.doubtful ||=
        token.unsure &&
        !token.spelled &&
        (next.kind === 'unit' || next.text === 'of' || at(tokens, index - 1).kind === 'unit');
      break;
    }
    case 'count':
      if (statement.correcting && statement.counts.length === 1 && token.value !== ONE) {
        statement.counts.pop();
        statement.correcting = false;
      }
      statement.counts.push(index);
      break;
    default:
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
    // A negation reaches over "or" and "and": "don't pay $5 or $10".
    const lead = at(tokens, unread).kind;
    if (last?.role === 'negated' && (lead === 'or' || lead === 'and')) price.role = 'negated';
    if (
      last &&
      unread === i - 1 &&
      (lead === 'dash' ||
        lead === 'to' ||
        at(tokens, start).text === 'between' ||
        (lead === 'and' && last.role === 'vague'))
    ) {
      // The top of a range is a ceiling.
      last.role = 'vague';
      price.role = 'ceiling';
    }
    readLead(tokens, unread, price);
    for (let j = unread; j < i; j++) statement.correcting ||= at(tokens, j).kind === 'correct';
    unread = readSuffix(tokens, price);
    let next = unread;
    while (next < end && !isPrice(at(tokens, next))) {
      statement.correcting ||= at(tokens, next).kind === 'instead';
      next++;
    }
    if (next >= end) readTrail(tokens, unread, end, price);
    addPrice(price, statement);
    last = price;
  }
  readLooseEnds(tokens, unread, end, last, statement);
}

export function readStatement(tokens: readonly Token[]): Statement {
  const statement = new Statement();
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
