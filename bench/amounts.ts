// Texts per second on short sentences, and how the time grows on long and awkward texts.
// Every other round reads the texts as orders.
// Usage: node dist/bench/amounts.js [rounds]
import { readAmount } from '#amounts';
import { stopwatch } from './support/figures.js';

const SHORT = {
  zh: ['帮我续费会员，199元', '给老妈转两千', '电影票每张45，买四张', '充50，不对，充100', '外卖三十二块五，直接付'],
  en: [
    'Pay the dentist $180',
    'Send mom twenty bucks',
    'Buy 3 tickets at $42 each',
    'Send $25, not $52',
    'Keep it under $50',
  ],
};

/** Each is repeated to the length under test. */
const LONG = {
  'Chinese prose': '今天天气不错，我们下午去公园走走。',
  'English prose': 'We walked to the park and talked for a while. ',
  prices: '$5 and 3块5，',
  hesitations: '9 um 两杯呃',
  digits: '9',
  separators: '1,1.1-',
  'letters and digits': 'a1',
  numerals: '九千九百万',
  'number words': 'nine hundred thousand and ',
  negations: "don't 别不要",
  'currency signs': '$',
  'white space': ' \u200b',
};
const LENGTHS = [2_000, 20_000, 200_000];
const CHARACTERS_PER_ROUND = 20;

const rounds = Number(process.argv[2] ?? 100_000);
if (!Number.isSafeInteger(rounds) || rounds < 1) throw new RangeError('rounds must be a positive whole number');

function microsecondsPerText(texts: readonly string[], repeats: number): number {
  const spent = stopwatch();
  for (let i = 0; i < repeats; i++) for (const text of texts) readAmount(text, { isOrder: i % 2 === 1 });
  return spent().cpuMicroseconds / (repeats * texts.length);
}

microsecondsPerText([...SHORT.zh, ...SHORT.en], Math.ceil(rounds / 5));
console.table(
  Object.entries(SHORT).map(([language, texts]) => {
    const microseconds = microsecondsPerText(texts, rounds);
    return { language, 'µs/text': Number(microseconds.toFixed(2)), 'texts/s': Math.round(1e6 / microseconds) };
  }),
);

console.log('Nanoseconds per character, by length. Linear time keeps each row level.');
console.table(
  Object.entries(LONG).map(([shape, piece]) => {
    const cells = LENGTHS.map((length) => {
      const repeats = Math.ceil((rounds * CHARACTERS_PER_ROUND) / length);
      const microseconds = microsecondsPerText([''.padEnd(length, piece)], repeats);
      return [length, Math.round((microseconds * 1000) / length)] as const;
    });
    return { shape, ...Object.fromEntries(cells) };
  }),
);
