import { ONE } from './decimal.js';
import { ANY, ITEM, measureOf } from './figures.js';
import { at, endsClause, isDeterminer, isPrice, kinds, pointsAtThing, type Token } from './token.js';

/** A price with what the words of its clause say about it. */
export class Price {
  /** An `aside` is a former price, a balance or something already paid; a `saving` is the size of a discount. */
  role: 'wanted' | 'negated' | 'aside' | 'included' | 'saving' | 'ceiling' | 'vague' = 'wanted';
  rank: 'plain' | 'list' | 'total' | 'net' = 'plain';
  /** How it is joined to the price before it. */
  link: 'none' | 'and' | 'plus' | 'minus' = 'none';
  inclusive = true;
  /** The word that turns it down. */
  refusal: Token | undefined;
  isFee = false;
  /** A verb of paying governs it. */
  asked = false;
  /** It covers the whole quantity: "3 tickets for $60". */
  lump = false;
  /** It was the price once, and gives way to any other. */
  dated = false;
  /** It is the price of one of this measure. */
  per = '';
  /** It is the price of one of this measure if a count of them is given: 月租2000, 一张票50元. */
  perIfCounted = '';
  /** With no count, one of `per` is bought. */
  namesTerm = false;
  /** It repeats the price before it. */
  isEcho = false;

  constructor(
    readonly token: Token,
    readonly index: number,
  ) {}
}

/** The lengths in which subscriptions are sold. */
export const TERMS: ReadonlySet<string> = new Set(['month', 'year', 'quarter']);

/** The measure after "per", 每, "/" or "a". */
function perMeasure(tokens: readonly Token[], index: number): string {
  const next = at(tokens, index + 1);
  return (
    measureOf(next) ??
    (next.kind === 'count' && next.value === ONE ? next.measure : next.kind === 'word' ? ITEM : 'unknown')
  );
}

/** "Not over $50" is a ceiling; "not at least $50" is not. */
const FLOOR = /least|min|start|[最起至不]/;

function readBound(price: Price, cue: Token, negated: boolean): void {
  const isCeiling = negated
    ? cue.kind === 'over' && !FLOOR.test(cue.text)
    : cue.kind === 'atMost' || cue.kind === 'below';
  price.role = isCeiling ? 'ceiling' : negated ? 'negated' : price.role === 'ceiling' ? 'ceiling' : 'vague';
  if (cue.kind === 'below') price.inclusive = false;
}

/** Things priced by these are rarely bought one at a time. */
const RATE_MEASURES = new Set(['month', 'week', 'day', 'night', 'hour', 'jin', 'kilogram']);

/** 一杯28元 names a unit price, unless it is what is being bought (来一杯28元的). */
function readSingle(tokens: readonly Token[], index: number, price: Price): void {
  const [before, count] = [at(tokens, index - 1), at(tokens, index)];
  if (count.text !== '一' || before.kind === 'buy' || before.kind === 'pay') return;
  price.perIfCounted = count.measure;
  if (count.measure === 'person' || (index + 2 === price.index && RATE_MEASURES.has(count.measure))) {
    price.per = count.measure;
    count.kind = 'label';
  }
}

/** Which price this is: the one to pay, a former one, a part of another. */
function readStanding(tokens: readonly Token[], index: number, price: Price): void {
  const { kind } = at(tokens, index);
  if (kind === 'pay' || kind === 'add') price.asked = true;
  else if (kind === 'paid' || kind === 'done' || kind === 'past' || kind === 'balance' || kind === 'income')
    price.role = 'aside';
  else if (kind === 'was') price.dated = true;
  else if (kind === 'included' && index > 0) price.role = 'included';
  else if (kind === 'offer' && price.rank === 'plain' && at(tokens, index + 1).kind !== 'word') price.role = 'saving';
  else if (kind === 'list' || kind === 'total') price.rank = kind;
  else if (kind === 'now' || kind === 'net') {
    price.rank = 'net';
    if (price.role === 'saving' || price.role === 'included') price.role = 'wanted';
  }
}

/** How the price combines with other prices and with counts. */
function readArithmetic(tokens: readonly Token[], index: number, price: Price): void {
  const { kind, measure } = at(tokens, index);
  const gap = price.index - index - 1;
  if (kind === 'and' && price.link === 'none') price.link = 'and';
  else if (kind === 'plus' || kind === 'add') price.link = 'plus';
  else if (kind === 'minus') price.link = 'minus';
  else if (kind === 'fee') price.isFee = true;
  // 酸辣粉加肉夹馍共37元 adds up goods, not prices.
  else if (kind === 'total' && at(tokens, index - 1).kind === 'word' && price.link === 'plus') price.link = 'none';
  else if (kind === 'for') price.lump = gap === 0 || (gap === 1 && at(tokens, index + 1).kind === 'filler');
  else if (kind === 'count') readSingle(tokens, index, price);
  else if (kind === 'each' || (kind === 'times' && gap === 0 && at(tokens, index - 1).kind !== 'money'))
    price.per ||= ANY;
  else if (kind === 'per') price.per = perMeasure(tokens, index);
  else if (kind === 'recurring') price.perIfCounted = measure;
}

/** In 不要太甜的最多30 the negation is about the goods, and leaves the bound alone. */
function refusesDetail(tokens: readonly Token[], start: number, price: Price): boolean {
  const lead = tokens.slice(start, price.index);
  return lead
    .slice(lead.findLastIndex(({ kind }) => kind === 'not' || kind === 'without'))
    .some(({ kind }) => kind === 'word');
}

const COVERING = kinds('included', 'plus', 'add', 'total', 'together');
const COVERING_WORDS = new Set(['with', 'after', '连', '算', '带', '包', '免']);

/** Whether a bound that names a fee is on the whole all the same: 含运费不超过50, "order pizza delivery under $30". */
function coversFee(tokens: readonly Token[], start: number, price: Price): boolean {
  let covers = false;
  for (let i = start; i < price.index; i++) {
    const { kind, text } = at(tokens, i);
    covers ||=
      COVERING.has(kind) ||
      COVERING_WORDS.has(text) ||
      (text === 'delivery' && at(tokens, i - 1).kind === 'word' && at(tokens, i - 1).text !== 'keep');
    covers ||= kind === 'and' && at(tokens, i - 1).kind === 'word' && at(tokens, i + 1).kind === 'fee';
  }
  return covers;
}

/** Applies the words from `start` up to the price. */
export function readLead(tokens: readonly Token[], start: number, price: Price): void {
  let bound: Token | undefined;
  let refusal: Token | undefined;
  for (let i = start; i < price.index; i++) {
    const token = at(tokens, i);
    const { kind } = token;
    if (kind === 'word' || kind === 'filler') continue;
    const next = at(tokens, i + 1).kind;
    if (kind === 'not' || kind === 'stop') refusal = token;
    else if ((kind === 'no' || kind === 'without') && (next !== 'word' || token.text === '不要')) refusal = token;
    // "Cancel that and send $45" wants the $45.
    else if (kind === 'correct' || (kind === 'and' && next === 'pay' && at(tokens, start).text === 'cancel'))
      refusal = undefined;
    else if (kind === 'atMost' || kind === 'below' || kind === 'over') bound = token;
    else if (kind === 'about' || (kind === 'nearly' && i === price.index - 1)) bound ??= token;
    // "Within 3 days" bounds the days.
    else if (kind === 'label' && at(tokens, i - 1) === bound) bound = undefined;
    readStanding(tokens, i, price);
    readArithmetic(tokens, i, price);
  }
  if (bound)
    readBound(price, bound, refusal !== undefined && (bound.kind === 'over' || !refusesDetail(tokens, start, price)));
  else if (refusal) price.role = 'negated';
  price.refusal = refusal;
  if (price.isFee && (bound || at(tokens, price.index + 1).kind === 'atMostAfter'))
    price.isFee = !coversFee(tokens, start, price);
}

/** "$30 less than last time" is a difference, not a price. */
const DIFFERENCES = new Set(['less', 'more', 'extra', 'less than', 'more than', 'cheaper than', 'above', 'below']);

/** Applies the word that touches the price, and returns where the words not yet used begin. */
export function readSuffix(tokens: readonly Token[], price: Price): number {
  const index = price.index + 1;
  const next = at(tokens, index);
  const further = at(tokens, index + 1);
  if (next.kind === 'atMostAfter') {
    price.role = 'ceiling';
  } else if (next.kind === 'vagueAfter' || next.text === '几' || (DIFFERENCES.has(next.text) && !isPrice(further))) {
    if (price.role === 'wanted') price.role = 'vague';
  } else if (next.kind === 'off' || (next.kind === 'offer' && !isPrice(further))) {
    if (price.link !== 'minus') price.role = 'saving';
  } else if ((next.kind === 'each' && next.text !== '单价') || (next.kind === 'times' && further.kind === 'count')) {
    price.per = further.kind === 'measure' ? further.measure : ANY;
  } else if (
    next.kind === 'slash' ||
    next.text === 'per' ||
    (next.kind === 'article' && (further.kind === 'word' || measureOf(further)))
  ) {
    price.per = perMeasure(tokens, index);
  } else if (next.kind === 'count' && next.value === ONE && next.spelled) {
    price.per = next.measure;
    next.kind = 'label';
  } else if (next.kind === 'recurring' && endsClause(further)) {
    price.per = next.measure;
  } else if (next.kind === 'fee' && !isPrice(further)) {
    price.isFee = true;
  } else if (next.kind !== 'now' || isPrice(further)) {
    return index;
  }
  return index + 1;
}

/** Whether the price describes a thing: 19块的桃桃, "the $6 bulbs". `end` is where the words after the price begin. */
export function isAttributive(tokens: readonly Token[], price: Price, end = price.index + 1): boolean {
  const after = at(tokens, end);
  return (
    pointsAtThing(after) ||
    (isDeterminer(at(tokens, price.index - 1)) && (after.kind === 'word' || after.text.startsWith('one')))
  );
}

/** Applies the words from `start` to the end of the clause to its last price. */
export function readTrail(tokens: readonly Token[], start: number, end: number, price: Price): void {
  const demote = (role: Price['role']): void => {
    if (price.role === 'wanted') price.role = role;
  };
  let covers = false;
  for (let i = start; i < end; i++) {
    const token = at(tokens, i);
    switch (token.kind) {
      case 'atMost':
      case 'atMostAfter':
        if (at(tokens, i - 1).kind !== 'measure' && at(tokens, i + 1).kind !== 'label') demote('ceiling');
        break;
      case 'about':
        if (at(tokens, i + 1).kind !== 'label') demote('vague');
        break;
      case 'over':
        if (i === end - 1 && token.text !== 'over') demote('vague');
        break;
      case 'done':
      case 'balance':
      case 'past':
        if (!price.asked || token.kind === 'done') demote('aside');
        break;
      case 'income':
        demote('aside');
        break;
      case 'was':
        price.dated = true;
        break;
      case 'offer':
        if (i <= start + 1 && price.link !== 'minus') demote('saving');
        break;
      case 'included':
      case 'plus':
      case 'and':
      case 'add':
      case 'no':
      case 'without':
        covers = true;
        break;
      case 'fee':
        price.isFee ||= !covers && !COVERING_WORDS.has(at(tokens, i - 1).text) && at(tokens, i + 1).kind !== 'included';
        break;
      case 'total':
        price.rank = 'total';
        break;
      case 'net':
        if (token.text.startsWith('after')) price.rank = 'net';
        break;
      case 'each':
        price.per ||= ANY;
        break;
      case 'per':
        price.per = perMeasure(tokens, i);
        break;
      case 'recurring':
        price.perIfCounted = token.measure;
        break;
      default:
    }
  }
}
