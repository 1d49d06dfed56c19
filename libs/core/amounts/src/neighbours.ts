import { isCurrency } from '#core/money';
import { ONE } from './decimal.js';
import { at, endsClause, isDeterminer, isLatin, isPrice, kinds, skip, words, type Token } from './token.js';
import { UNITS } from './units.js';
import { ENGLISH_FOLLOWERS, ENGLISH_GOODS, ENGLISH_SLANG_SCALES } from './vocabulary-en.js';

const FOLLOWERS = new Set(words(`${ENGLISH_FOLLOWERS} ${ENGLISH_GOODS}`));
const SLANG_SCALES = new Set(words(ENGLISH_SLANG_SCALES));
/** These scales are also everyday words, as in "the $5 large pizza" and "the $85 bill". */
const ALSO_WORDS = new Set(words('large big bill bills rack band stack'));
/** Latin words of these kinds mean nothing that the grammar knows when they stand beside a price. */
const UNKNOWN = kinds('word', 'labelAfter', 'scale', 'foreign', 'month');
/** Letters, quotation marks, brackets and emoji. Any other symbol may be a currency, a decimal mark or an operator. */
const HARMLESS_FILLER = /^[\p{L}"'“”「」『』《》【】[\]\u2600-\u27bf\ud800-\udfff]/u;
/** A number before one of these is not the quantity of something. */
const PHRASE_ENDS = kinds('to', 'for', 'at', 'of', 'and', 'break');

function isStraySymbol({ kind, text }: Token): boolean {
  return kind === 'filler' && !HARMLESS_FILLER.test(text);
}

/** In "the $14 falafel bowl" the words after the price name the thing that it buys. */
function describesThing(tokens: readonly Token[], index: number, buys: boolean): boolean {
  const before = at(tokens, index - 1);
  const lead = at(
    tokens,
    skip(tokens, index - 1, -1, ({ kind }) => kind === 'word'),
  );
  if (before.kind === 'buy' || before.kind === 'times' || lead.kind === 'count' || lead.text === 'one') return true;
  if (isDeterminer(lead) && (lead === before || buys)) return true;
  return buys && (endsClause(before) || before.kind === 'and' || before.kind === 'plus');
}

function isKnownAfter(tokens: readonly Token[], index: number, buys: boolean): boolean {
  const [price, after, further] = [at(tokens, index), at(tokens, index + 1), at(tokens, index + 2)];
  if (isStraySymbol(after) || after.kind === 'percent' || (after.text === '个' && further.kind === 'label'))
    return false;
  const isScale = SLANG_SCALES.has(after.text) || after.kind === 'scale' || after.text.endsWith('illion');
  if (!isScale && !(isLatin(after) && UNKNOWN.has(after.kind))) return true;
  const describes = describesThing(tokens, index, buys);
  if (isScale)
    return describes && ALSO_WORDS.has(after.text) && (further.kind === 'word' || after.text.startsWith('bill'));
  if (after.kind === 'foreign') return describes && further.kind === 'word' && after.text.length > 4;
  const isAdverb = after.text.endsWith('ly');
  return describes || isAdverb || price.unit?.generic === true || FOLLOWERS.has(after.text) || further.kind === 'fee';
}

function isKnownBefore(tokens: readonly Token[], index: number): boolean {
  const [earlier, before, price] = [at(tokens, index - 2), at(tokens, index - 1), at(tokens, index)];
  const startsWithSign = UNITS.has(price.text);
  if (isStraySymbol(before) || before.kind === 'foreign' || (before.kind === 'unit' && price.spelled)) return false;
  // A small number with no job may count the things that the price is for: "pay Bob two $5 bills".
  if (before.likeness === 'none' && before.value > ONE && before.value < 100n * ONE) return false;
  // Letters before a sign choose a currency: E£1, J $2.
  if (startsWithSign && isLatin(before) && UNKNOWN.has(before.kind)) return price.spaced && before.text.length > 1;
  // A heading may set the unit: "amount (satoshis): 200".
  if (price.kind === 'bare' && (before.text === ':' ? earlier : before).text === ')') return false;
  if (startsWithSign) return true;
  // These are decimal marks with no figure before them: 付.5元, "€,99", "point five", 付点五元.
  if (before.text === '.') return price.spaced && earlier.kind !== 'unit';
  if (before.text === ',') return price.spaced || !(before.spaced || earlier.kind === 'unit');
  if (before.text === 'point' || before.text === 'dot' || (before.text === '点' && earlier.kind === 'pay'))
    return false;
  // An idiom makes one rough figure of two numerals: 一头二百, 千儿八百.
  return !(price.spelled && before.kind === 'word' && !isLatin(before) && earlier.spelled && earlier.kind === 'label');
}

/** A figure with no job soon after a price may be its cents or its correction: "$12. 99", "pay $9 hmph 8". */
function hasStrayFigureAfter(tokens: readonly Token[], index: number): boolean {
  const next = skip(tokens, index + 1, 1, ({ kind }) => kind === 'word' || kind === 'filler');
  const figure = at(tokens, next);
  if (figure.kind !== 'label' || figure.likeness !== 'none' || next > index + 2) return false;
  const isName = figure.spelled && (figure.value === ONE || (!isLatin(figure) && at(tokens, next - 1).kind === 'word'));
  return !isName && !FOLLOWERS.has(at(tokens, next - 1).text) && PHRASE_ENDS.has(at(tokens, next + 1).kind);
}

/** A scale, a small unit or a currency that stands apart from every figure may still apply to one: 金额（万元）, "in cents". */
function qualifiesFromAfar(tokens: readonly Token[], index: number): boolean {
  const [before, token, after] = [at(tokens, index - 1), at(tokens, index), at(tokens, index + 1)];
  const standsAlone = after.kind !== 'word' && after.kind !== 'label' && after.kind !== 'count';
  if (isPrice(token)) return false;
  if (token.kind === 'foreign')
    return after.kind === 'unit' || (standsAlone && (endsClause(before) || before.text === 'in'));
  if (token.kind === 'unit' && token.unit?.size === ONE)
    return isLatin(token) && before.kind === 'word' && at(tokens, index - 2).text === 'in';
  const isScale =
    token.kind === 'scale' || token.kind === 'unit' || /^(?:[万亿]|thousands|hundreds|000)$/.test(token.text);
  if (!isScale || !standsAlone) return false;
  // A single letter or character is a unit only in a heading.
  const isWord = token.text.length > 1 && isLatin(token);
  return isWord || endsClause(before) || before.kind === 'is' || before.kind === 'unit';
}

/** Lower case hides the codes that are also words, so they count only in capitals: "BOB $2", but not "Bob $2". */
const CAPITALS = /\b([A-Z]{3}) ?[$£¥\d]|\d ?([A-Z]{3})\b/g;

function hasUnknownCode(text: string): boolean {
  if (!/[a-z]/.test(text)) return false;
  for (const [, before, after] of text.matchAll(CAPITALS)) {
    const code = before ?? after ?? '';
    if (isCurrency(code) && !UNITS.has(code.toLowerCase())) return true;
  }
  return false;
}

/** Marks as unsure each price with something beside it that the grammar does not recognise. */
export function checkNeighbours(tokens: readonly Token[], rawText: string, isOrder: boolean): void {
  const buys = isOrder || tokens.some(({ kind }) => kind === 'buy');
  const allUnsure = tokens.some((_, i) => qualifiesFromAfar(tokens, i)) || hasUnknownCode(rawText);
  for (const [i, token] of tokens.entries()) {
    if (isPrice(token))
      token.unsure ||=
        allUnsure || !isKnownBefore(tokens, i) || !isKnownAfter(tokens, i, buys) || hasStrayFigureAfter(tokens, i);
  }
}
