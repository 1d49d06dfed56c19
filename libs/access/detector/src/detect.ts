import { byPosition, type Span } from './spans.js';
import { scanEmails, scanIpv4, scanIpv6, scanSpacedEmails } from './addresses.js';
import { scanCreditCodes, scanIbans, scanPlates } from './codes.js';
import { Folded } from './fold.js';
import { nextDoubtfulMarkup, nextMarkup } from './markup.js';
import { KEY_NAMES, PASSWORD_NAMES, scanMentionedSecrets } from './named-secrets.js';
import { scanBrokenMobiles, scanNumbers } from './numbers.js';
import { scanChinesePassports, scanMentionedPassports, scanNamedPassports } from './passports.js';
import { scanHexDumps, scanReferences } from './references.js';
import { type Claim, lineAround, type Scanner } from './scan.js';
import { SECRET_SCANNERS } from './secrets.js';
import { scanTables } from './tables.js';

/** Raise this version when the same text would give other findings. The next scan then makes stored labels again. */
export const DETECTOR_VERSION = 3;

/** The scanners, in order of precedence: the digits in a key, an address or an IBAN are not also a phone number. */
const SCANNERS: readonly Scanner[] = [
  ...SECRET_SCANNERS,
  scanEmails,
  scanSpacedEmails,
  scanIbans,
  scanIpv6,
  scanIpv4,
  scanHexDumps,
  scanCreditCodes,
  scanTables,
  scanNamedPassports,
  scanReferences,
  scanMentionedSecrets,
  scanMentionedPassports,
  scanChinesePassports,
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
    if (type === 'REFERENCE') return;
    const range = folded.inOriginal({ start, end });
    spans.push({ type, start: range.start, end: range.end });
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

/** Keeps a value from running on into a line that did not follow it. */
const BREAK = '\n\0\n';

/** Decoding can only spoil a number that starts inside an escape, an address, or a secret with marks in it. */
const AT_RISK = new RegExp(
  String.raw`%\d\d[ .-]?\d|\*\*|\\token|@| -[a-z]|key|sig|auth|login|connect|bearer|账号|${PASSWORD_NAMES}|${KEY_NAMES}`,
  'i',
);

/** The lines whose markup is doubtful, read as they stand. They are read in one go, since each reading has a fixed cost. */
function spansInDoubtfulLines(original: string): Span[] {
  const passages: { start: number; end: number }[] = [];
  for (let at = nextDoubtfulMarkup(original, 0); at >= 0;) {
    const line = lineAround(original, at);
    at = nextDoubtfulMarkup(original, line.end);
    if (!AT_RISK.test(original.slice(line.start, line.end))) continue;
    const last = passages.at(-1);
    if (last?.end === line.start - 1) last.end = line.end;
    else passages.push(line);
  }
  if (passages.length === 0) return [];
  const spans = spansIn(new Folded(passages.map(({ start, end }) => original.slice(start, end)).join(BREAK)));
  let next = 0;
  let offset = 0;
  let shift = 0;
  return spans.sort(byPosition).map(({ type, start, end }) => {
    for (let passage = passages[next]; passage && offset <= start; passage = passages[++next]) {
      shift = passage.start - offset;
      offset += passage.end - passage.start + BREAK.length;
    }
    return { type, start: start + shift, end: end + shift };
  });
}

/** What the patterns find, in the order of the text and without overlaps. Escapes are read as what they stand for. */
export function detect(original: string): Span[] {
  if (nextMarkup(original) < 0) return spansIn(new Folded(original)).sort(byPosition);
  return joined(spansIn(new Folded(original, true)).concat(spansInDoubtfulLines(original)));
}
