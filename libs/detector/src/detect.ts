import { byPosition, type Span } from './spans.js';
import { scanEmails, scanIpv4, scanIpv6, scanSpacedEmails } from './addresses.js';
import { PASSPORT_SCANNERS, scanCreditCodes, scanIbans, scanPlates } from './codes.js';
import { Folded } from './fold.js';
import { nextMarkup } from './markup.js';
import { scanBrokenMobiles, scanNumbers } from './numbers.js';
import type { Claim, Scanner } from './scan.js';
import { SECRET_SCANNERS } from './secrets.js';

/** Raise it when the same text would now give other findings. Stored labels are then made again by the next scan. */
export const DETECTOR_VERSION = 2;

/** In order of precedence: the digits in a key, an address or an IBAN are not also a phone number. */
const SCANNERS: readonly Scanner[] = [
  ...SECRET_SCANNERS,
  scanEmails,
  scanSpacedEmails,
  scanIbans,
  scanIpv6,
  scanIpv4,
  scanCreditCodes,
  ...PASSPORT_SCANNERS,
  scanNumbers,
  scanBrokenMobiles,
  scanPlates,
];

const HAN_DIGITS = '零一二三四五六七八九';
const SPELLED_DIGITS = /(?:[〇零幺一二三四五六七八九][ -]?){7,32}/g;

/** A number read out digit by digit, as in 幺三八…. The text keeps its length. */
function withFigures(text: string): string {
  return text.replace(SPELLED_DIGITS, (run) =>
    run.replace(/[^ -]/g, (digit) => (digit === '幺' ? '1' : String(Math.max(0, HAN_DIGITS.indexOf(digit))))),
  );
}

function spansIn(folded: Folded): Span[] {
  const text = withFigures(folded.text);
  const spans: Span[] = [];
  let taken: Uint8Array | undefined;
  const claim: Claim = (type, start, end) => {
    taken ??= new Uint8Array(text.length);
    for (let at = start; at < end; at++) if (taken[at]) return;
    taken.fill(1, start, end);
    spans.push({ type, ...folded.inOriginal({ start, end }) });
  };
  for (const scan of SCANNERS) scan(text, claim);
  return spans;
}

/** Joins spans that overlap. A secret stays one, and otherwise the type is the longer's. */
function joined(spans: Span[]): Span[] {
  const result: Span[] = [];
  for (const span of spans.sort(byPosition)) {
    const last = result.at(-1);
    if (!last || last.end <= span.start) result.push(span);
    else {
      const wins = span.type === 'SECRET' || (last.type !== 'SECRET' && span.end - span.start > last.end - last.start);
      result[result.length - 1] = {
        type: wins ? span.type : last.type,
        start: last.start,
        end: Math.max(last.end, span.end),
      };
    }
  }
  return result;
}

/**
 * What the patterns find, in the order of the text and without overlaps. A line with markup is read both as it stands
 * and decoded, since `%20` and `\t` are not always escapes.
 */
export function detect(original: string): Span[] {
  const spans = spansIn(new Folded(original));
  for (let at = nextMarkup(original); at >= 0;) {
    const from = original.lastIndexOf('\n', at) + 1;
    const lineEnd = original.indexOf('\n', at);
    const to = lineEnd < 0 ? original.length : lineEnd;
    for (const { type, start, end } of spansIn(new Folded(original.slice(from, to), true)))
      spans.push({ type, start: from + start, end: from + end });
    at = nextMarkup(original, to);
  }
  return joined(spans);
}
