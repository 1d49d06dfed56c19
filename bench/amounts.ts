// Texts per second on short sentences, and how the time grows on long and awkward texts.
// Every other round reads the texts as orders.
// Usage: node dist/bench/amounts.js [rounds]
import { readAmount } from '#core/amounts';
import { reportTextSpeed } from './support/text-speed.js';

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

reportTextSpeed((text, round) => readAmount(text, { isOrder: round % 2 === 1 }), {
  short: SHORT,
  long: LONG,
  lengths: [2_000, 20_000, 200_000],
  rounds: 100_000,
});
