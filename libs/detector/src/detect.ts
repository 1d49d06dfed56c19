import { byPosition, type Span } from './spans.js';
import { scanEmails, scanIpv4, scanIpv6 } from './addresses.js';
import { PASSPORT_SCANNERS, scanCreditCodes, scanIbans, scanPlates } from './codes.js';
import { Folded } from './fold.js';
import { scanNumbers } from './numbers.js';
import type { Claim, Scanner } from './scan.js';
import { SECRET_SCANNERS } from './secrets.js';

/** Raise it when the same text would now give other findings. Stored labels are then made again by the next scan. */
export const DETECTOR_VERSION = 1;

/** In order of precedence: the digits in a key, an address or an IBAN are not also a phone number. */
const SCANNERS: readonly Scanner[] = [
  ...SECRET_SCANNERS,
  scanEmails,
  scanIbans,
  scanIpv6,
  scanIpv4,
  scanCreditCodes,
  ...PASSPORT_SCANNERS,
  scanNumbers,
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

/** What the patterns find, in the order of the text and without overlaps. */
export function detect(original: string): Span[] {
  const folded = new Folded(original);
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
  return spans.sort(byPosition);
}
