import { at, endsClause, isDeterminer, isFigure, skip, words, type Kind, type Token } from './token.js';
import { ENGLISH_HESITATIONS } from './vocabulary-en.js';
import { CHINESE_HESITATIONS } from './vocabulary-zh.js';

/** What a cue about mood is once the text is known to be an order. */
const IN_AN_ORDER: Partial<Record<Kind, Kind>> = { musing: 'filler', polite: 'filler', questionMark: 'break' };

/** Between two prices, these correct the first. */
export const PAUSES: ReadonlySet<string> = new Set(words('wait hang_on 等等 等下 等一下 等一等 稍等 慢着'));
const DENIALS = new Set(words('no nope nah 不'));
const HESITATIONS = new Set(words(`${ENGLISH_HESITATIONS} ${CHINESE_HESITATIONS}`));

/** The hesitations that are never particles: uh, um, er, hmm. */
const FALTERING = /^(?:[ueh]|呃)/;

function isInterjection({ text }: Token): boolean {
  return PAUSES.has(text) || DENIALS.has(text) || HESITATIONS.has(text);
}

/** "pay $9 wait $8" and "no the $31 one" correct a figure. "No $5 tip" and "wait 2 days" do not. */
function introducesCorrection(tokens: readonly Token[], index: number): boolean {
  const next = skip(tokens, index + 1, 1, (token) => isInterjection(token) || token.text === 'the');
  const after = at(tokens, next + 1);
  const namesThing = ['word', 'fee', 'priceNoun', 'measure', 'labelAfter'].includes(after.kind);
  return isFigure(at(tokens, next)) && (!namesThing || at(tokens, next - 1).text === 'the');
}

/** In "9 um 8" the second figure may replace the first, or go with it. */
function partsFigures(tokens: readonly Token[], index: number): boolean {
  const isGap = (token: Token): boolean => token.kind === 'break' || isInterjection(token);
  const before = at(tokens, skip(tokens, index - 1, -1, isGap));
  // A mere particle parts only the figures that it touches. After "um" the speaker may take some words to go on.
  const isDelay = (token: Token): boolean => !isFigure(token) && !endsClause(token);
  if (FALTERING.test(at(tokens, index).text) && isFigure(at(tokens, skip(tokens, index + 1, 1, isDelay)))) return true;
  return (isFigure(before) || before.kind === 'measure') && isFigure(at(tokens, skip(tokens, index + 1, 1, isGap)));
}

/** In "oh wait" and "um no" the other word says what becomes of the figures. */
function hasCorrectionBeside(tokens: readonly Token[], index: number): boolean {
  const isGap = (token: Token): boolean => HESITATIONS.has(token.text) || token.kind === 'break';
  return [skip(tokens, index, -1, isGap), skip(tokens, index, 1, isGap)].some((i) => isInterjection(at(tokens, i)));
}

function senseOf(tokens: readonly Token[], index: number, followsFigure: boolean): Kind {
  const [before, token, after] = [at(tokens, index - 1), at(tokens, index), at(tokens, index + 1)];
  if (HESITATIONS.has(token.text))
    return followsFigure && partsFigures(tokens, index) && !hasCorrectionBeside(tokens, index) ? 'doubt' : token.kind;
  if (isInterjection(token)) return followsFigure && introducesCorrection(tokens, index) ? 'correct' : token.kind;
  switch (token.text) {
    // It is a verb in 点两杯, but not in 八点三十 or 来点.
    case '点': {
      const hasObject = isFigure(after) || after.kind === 'measure';
      return hasObject && !['number', 'buy', 'pay'].includes(before.kind) ? 'buy' : token.kind;
    }
    // It makes a round figure rough in 上千, but names a place in 京东上199那个.
    case '上':
      return /^\d/.test(after.text) ? 'word' : token.kind;
    // "From savings" names an account.
    case 'savings':
      return ['from', 'to', 'into'].includes(at(tokens, skip(tokens, index - 1, -1, isDeterminer)).text)
        ? 'word'
        : token.kind;
    // "A double cheeseburger" is one thing.
    case 'double':
    case 'triple':
      return after.kind === 'word' &&
        (isDeterminer(before) || (before.kind === 'money' && isDeterminer(at(tokens, index - 2))))
        ? 'word'
        : token.kind;
    // In chat, "$9 *8" corrects a slip.
    case '*':
      return token.spaced && !after.spaced && !endsClause(before) ? 'doubt' : token.kind;
    default:
      return token.kind;
  }
}

/** Settles the words whose job depends on their neighbours, or on whether the text is an order. */
export function settleSenses(tokens: readonly Token[], isOrder: boolean): void {
  let followsFigure = false;
  for (let i = 0; i < tokens.length; i++) {
    const token = at(tokens, i);
    token.kind = (isOrder ? IN_AN_ORDER[token.kind] : undefined) ?? senseOf(tokens, i, followsFigure);
    followsFigure ||= isFigure(token);
  }
}
