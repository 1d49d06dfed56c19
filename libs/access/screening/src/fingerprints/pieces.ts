import { DateTime } from 'luxon';
import { Squeezed, type Word } from '#access/detector';
import { numbersWrittenIn } from './numbers.js';

const MAX_PHRASE_LENGTH = 48;
/** A value with more telling words than this is prose, most of whose single words give nothing away. */
const MAX_WORDS_IN_A_NAME = 8;
const MAX_CHARACTERS_IN_A_NAME = 24;
const MIN_TELLING_LETTERS = 4;
/** A shorter number turns up in any text by chance. */
const MIN_TELLING_DIGITS = 3;
/** Inside a text, a number of three digits is usually a dose or a door. */
const MIN_TELLING_DIGITS_IN_TEXT = 4;
const WORDS_PER_QUOTATION = 5;
const CHARACTERS_PER_QUOTATION = 8;
const CHARACTERS_PER_NAME_PART = 3;

/** Words that come with the names of drugs, conditions and places without telling them apart. */
const COMMONPLACE = new Set(
  `active inactive completed finished stopped resolved final unknown none true false normal general other with without
   from that this have been were will your their each every daily twice once days hour hours week weeks month months
   year years take taken oral tablet tablets capsule capsules injection solution suspension cream spray dose extended
   release delayed acute chronic mild severe type stage disorder disease finding situation procedure history check total
   score test level result blood body high left right upper lower care visit road street avenue lane city user name
   example mail gmail contract agreement company limited amount value price payment
   the and for not yes usd cny rmb eur gbp`.split(/\s+/),
);
const HAN_COMMONPLACE =
  /盐酸|硫酸|[缓控]释|肠溶|分散|胶囊|颗粒|注射液|口服液?|片$|毫克|每[日天].次|[急慢]性|^型|有限公司/g;
/** The endings of the names of drugs and diseases. */
const CLINICAL =
  /^[a-z]{4,}(?:[^a]in|(?:[^lm]|[ay]l|tam)ine|ol|azole|pril|sartan|[^s]ide|mab|nib|vir|[ao]pam|olam|sone|done|itis|oma|osis|emia|betes)$/;
const HAN = /\p{sc=Han}/u;

const DATE_FORMATS = ['yyyyMMdd', 'yyyyMd', 'MMddyyyy', 'Mdyyyy', 'ddMMyyyy', 'dMyyyy', 'yyyy年M月d', 'yyyy年MM月dd'];
const MONTH_FORMATS = ['MMMM', 'MMM'].flatMap((month) =>
  ['', "'st'", "'nd'", "'rd'", "'th'"].flatMap((suffix) => [`${month} d${suffix} yyyy`, `d${suffix} ${month} yyyy`]),
);

/** What gives a value away if it turns up in a text. Phrases are squeezed. */
interface Pieces {
  readonly phrases: Set<string>;
  readonly numbers: Set<string>;
}

function* runsOf(parts: readonly string[], size: number): Generator<string> {
  for (let at = 0; at === 0 || at + size <= parts.length; at++) yield parts.slice(at, at + size).join('');
}

/** The longest start of the words that is short enough to look for. */
function leading(words: readonly Word[]): string {
  let phrase = '';
  for (const { plain } of words) {
    if (phrase.length + plain.length > MAX_PHRASE_LENGTH) break;
    phrase += plain;
  }
  return phrase;
}

const isTellingWord = ({ plain }: Word): boolean =>
  plain.length >= MIN_TELLING_LETTERS && !/\d/.test(plain) && !COMMONPLACE.has(plain);

function* phrasesOfName({ words, folded }: Squeezed): Generator<string> {
  yield leading(words);
  yield* words.filter(isTellingWord).map(({ plain }) => plain);
  // HIV is short, but written as no ordinary word is. A unit follows a number.
  for (const [acronym] of folded.text.matchAll(/(?<!\d ?)\b[A-Z]{3}\b/g)) yield acronym.toLowerCase();
  for (const [run] of folded.text.matchAll(/\p{sc=Han}+/gu)) {
    for (const part of run.split(HAN_COMMONPLACE)) yield* runsOf(Array.from(part), CHARACTERS_PER_NAME_PART);
  }
}

function* phrasesOfProse({ words }: Squeezed): Generator<string> {
  for (const [at, { plain }] of words.entries()) {
    if (CLINICAL.test(plain)) yield plain;
    const size = HAN.test(plain) ? CHARACTERS_PER_QUOTATION : WORDS_PER_QUOTATION;
    if (at + size <= words.length) yield leading(words.slice(at, at + size));
  }
}

function addText(text: string, { phrases, numbers }: Pieces): void {
  const date = /^\d{4}-\d\d-\d\d(?=$|T)/.exec(text)?.[0];
  if (date) {
    const day = DateTime.fromISO(date, { locale: 'en' });
    if (day.isValid)
      for (const form of [...DATE_FORMATS, ...MONTH_FORMATS]) phrases.add(new Squeezed(day.toFormat(form)).text);
    return;
  }
  const squeezed = new Squeezed(text);
  const { words } = squeezed;
  const isName =
    words.filter(isTellingWord).length <= MAX_WORDS_IN_A_NAME &&
    words.filter(({ plain }) => HAN.test(plain)).length <= MAX_CHARACTERS_IN_A_NAME;
  for (const phrase of isName ? phrasesOfName(squeezed) : phrasesOfProse(squeezed)) {
    const isLongEnough = phrase.length >= (HAN.test(phrase) ? 2 : 3) && phrase.length <= MAX_PHRASE_LENGTH;
    if (isLongEnough && !COMMONPLACE.has(phrase)) phrases.add(phrase);
  }
  const isFigure = !/\p{L}/u.test(text);
  let covered = 0;
  // Only the widest reading of each number counts: 1,250,000 says nothing about 250.
  for (const { value, start, end } of [...numbersWrittenIn(squeezed.folded.text)].sort(
    (a, b) => a.start - b.start || b.end - a.end,
  )) {
    if (start < covered) continue;
    covered = end;
    const isYear = /^(?:19|20)\d\d$/.test(value) && end - start === 4;
    if (isFigure ? isTelling(value, MIN_TELLING_DIGITS) : isTelling(value, MIN_TELLING_DIGITS_IN_TEXT) && !isYear)
      addNumber(value, numbers);
  }
}

/** A sum is often told without its cents. */
function addNumber(value: string, numbers: Set<string>): void {
  numbers.add(value);
  const [whole = ''] = value.split('.');
  if (isTelling(whole, MIN_TELLING_DIGITS_IN_TEXT)) numbers.add(whole);
}

/** A decimal point counts as a digit: 5.4 is rarer than 54. */
const isTelling = (value: string, digits: number): boolean => value.length >= digits;

function add(value: unknown, unit: string | undefined, pieces: Pieces): void {
  if (typeof value === 'string') addText(value, pieces);
  else if (typeof value === 'number') {
    const figure = String(Math.abs(value));
    if (isTelling(figure, MIN_TELLING_DIGITS)) addNumber(figure, pieces.numbers);
    else if (unit && /^\p{L}/u.test(unit)) pieces.phrases.add(leading(new Squeezed(`${figure} ${unit}`).words));
  } else if (typeof value === 'object' && value !== null) {
    // A blood pressure is told as 120/80, though 80 alone says nothing.
    if ('systolic' in value && 'diastolic' in value)
      addText(`${String(value.systolic)}/${String(value.diastolic)}`, pieces);
    for (const member of Object.values(value)) add(member, unit, pieces);
  }
}

export interface GivenValue {
  /** Text, a number, or an object or list of them. */
  readonly value: unknown;
  readonly unit?: string;
}

export function piecesOf(values: readonly GivenValue[]): Pieces {
  const pieces = { phrases: new Set<string>(), numbers: new Set<string>() };
  for (const { value, unit } of values) add(value, unit, pieces);
  return pieces;
}
