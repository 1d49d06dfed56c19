import { ONE } from './decimal.js';
import { ANY, ITEM, measureOf } from './figures.js';
import { at, endsClause, isPrice, type Token } from './token.js';

/** A price with what the words of its clause say about it. */
export class Price {
  /** An `aside` is a former price, a balance or something already paid; a `saving` is the size of a discount. */
  role: 'wanted' | 'negated' | 'aside' | 'included' | 'saving' | 'ceiling' | 'vague' = 'wanted';
  rank: 'plain' | 'list' | 'total' | 'net' = 'plain';
  /** How it is joined to the price before it. */
  link: 'none' | 'and' | 'plus' | 'minus' = 'none';
  inclusive = true;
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

  constructor(
    readonly token: Token,
    readonly index: number,
  ) {}
}

/** The measure after "per", 每, "/" or "a". */
function perMeasure(tokens: readonly Token[], index: number): string {
  const next = at(tokens, index + 1);
  return (
    measureOf(next) ??
    (next.kind === 'count' && next.value === ONE ? next.measure : next.kind === 'word' ? ITEM : 'unknown')
  );
}

function readBound(price: Price, cue: Token, negated: boolean): void {
  const isCeiling = negated
    ? cue.kind === 'over' && !/least|min|最|起|不|start/.test(cue.text)
    : cue.kind === 'atMost' || cue.kind === 'below';
  price.role = isCeiling ? 'ceiling' : negated ? 'negated' : price.role === 'ceiling' ? 'ceiling' : 'vague';
  if (cue.kind === 'below') price.inclusive = false;
}

/** 一杯28元 names a unit price, unless it is what is being bought (来一杯28元的). */
function readSingle(tokens: readonly Token[], index: number, price: Price): void {
  const count = at(tokens, index);
  if (count.value !== ONE || at(tokens, index - 1).kind === 'buy' || count.text === '1') return;
  price.perIfCounted = count.measure;
  if (
    count.measure === 'person' ||
    (index + 2 === price.index &&
      ['month', 'year', 'day', 'night', 'hour', 'jin', 'kilogram'].includes(count.measure) &&
      endsClause(at(tokens, index - 1)) === false &&
      at(tokens, index - 1).kind !== 'pay' &&
      count.measure !== 'year')
  ) {
    price.per = count.measure;
    count.kind = 'label';
  }
}

/** Applies the words from `start` up to the price. */
export function readLead(tokens: readonly Token[], start: number, price: Price): void {
  let bound: Token | undefined;
  let negated = false;
  for (let i = start; i < price.index; i++) {
    const token = at(tokens, i);
    const adjacent = i === price.index - 1;
    switch (token.kind) {
      case 'not':
      case 'stop':
        negated = true;
        break;
      case 'no':
      case 'without':
        negated ||= at(tokens, i + 1).kind !== 'word' || token.text === '不要';
        break;
      case 'correct':
        negated = false;
        break;
      case 'atMost':
      case 'below':
      case 'over':
        bound = token;
        break;
      case 'about':
        bound ??= token;
        break;
      case 'nearly':
        if (adjacent) bound ??= token;
        break;
      case 'label':
        if (at(tokens, i - 1) === bound) bound = undefined;
        break;
      case 'count':
        readSingle(tokens, i, price);
        break;
      case 'pay':
        price.asked = true;
        break;
      case 'paid':
      case 'done':
      case 'past':
      case 'balance':
        price.role = 'aside';
        break;
      case 'was':
        price.dated = true;
        break;
      case 'included':
        price.role = i > start || start > 0 ? 'included' : price.role;
        break;
      case 'offer':
        if (price.rank === 'plain' && (adjacent || at(tokens, i + 1).kind !== 'word')) price.role = 'saving';
        break;
      case 'list':
      case 'total':
        price.rank = token.kind;
        break;
      case 'now':
      case 'net':
        price.rank = 'net';
        if (price.role !== 'aside') price.role = 'wanted';
        break;
      case 'and':
        if (price.link === 'none') price.link = 'and';
        break;
      case 'plus':
      case 'minus':
        price.link = token.kind;
        break;
      case 'add':
        price.link = 'plus';
        price.asked = true;
        break;
      case 'fee':
        price.isFee = price.link === 'none' || i > start;
        break;
      case 'for':
        price.lump = adjacent || (at(tokens, i + 1).kind === 'filler' && i === price.index - 2);
        break;
      case 'each':
        price.per ||= ANY;
        break;
      case 'times':
        if (adjacent && at(tokens, i - 1).kind !== 'money') price.per ||= ANY;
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
  if (bound) readBound(price, bound, negated);
  else if (negated) price.role = 'negated';
}

/** Applies the word that touches the price, and returns where the words not yet used begin. */
export function readSuffix(tokens: readonly Token[], price: Price): number {
  const index = price.index + 1;
  const next = at(tokens, index);
  const further = at(tokens, index + 1);
  if (next.kind === 'atMostAfter') {
    if (price.role !== 'negated') price.role = 'ceiling';
  } else if (
    next.kind === 'vagueAfter' ||
    (next.text === 'less' && !isPrice(further)) ||
    next.text === 'more' ||
    next.text === 'extra'
  ) {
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
        covers = true;
        break;
      case 'fee':
        price.isFee ||= !covers && at(tokens, i - 1).text !== 'with' && at(tokens, i + 1).kind !== 'included';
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
