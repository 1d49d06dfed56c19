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

/** What the patterns find, in the order of the text and without overlaps. */
export function detect(original: string): Span[] {
  const folded = new Folded(original);
  const { text } = folded;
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
