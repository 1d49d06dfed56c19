// Conversations per second, and how the time grows on long and awkward ones.
// Usage: node dist/bench/orders.js [rounds]
import { MerchantNames, readOrder, type Turn } from '#spending/orders';
import { reportTextSpeed } from './support/text-speed.js';

/** A line holds the assistant's message, a tab, and the user's answer. */
const SHORT = {
  zh: ['\t帮我买9块那集', '\t瑞幸来杯拿铁 少糖 送到公司', '\t叫个车去机场\n快车41元，现在叫车并支付吗？\t好的'],
  en: [
    '\tPay the dentist $180',
    '\torder me a pepperoni pizza, keep it under 30 bucks',
    '\tbuy me a notebook\nThe softcover is $9 and the hardcover is $15. Which do I buy?\thardcover',
  ],
};

/** Each is repeated to the length under test, and cut into turns of the longest message that is read. */
const LONG = {
  'Chinese prose': '今天天气不错，我们下午去公园走走。',
  'English prose': 'We walked to the park and talked for a while. ',
  orders: 'buy two $5 lattes, ',
  verbs: `${'买点付咖啡豆'.repeat(2)}，`,
  'no punctuation': 'pay order ',
  counts: `买${'两杯茶'.repeat(18)}，`,
  questions: 'or $5? ',
  digits: '9',
};
const MESSAGE_LENGTH = 1_000;

const merchants = Array.from({ length: 10_000 }, (_, index) => ({ id: `m${index}`, name: `Shop ${index}` }));
const names = new MerchantNames([...merchants, { id: 'coffee', name: '瑞幸咖啡' }]);

function turnsOf(text: string): Turn[] {
  if (text.includes('\t'))
    return text.split('\n').map((line) => {
      const [shown, utterance = ''] = line.split('\t');
      return { shown, utterance };
    });
  return Array.from({ length: text.length / MESSAGE_LENGTH / 2 }, (_, index) => {
    const message = text.slice(index * MESSAGE_LENGTH, (index + 1) * MESSAGE_LENGTH);
    return { shown: message, utterance: message };
  });
}

reportTextSpeed((text) => readOrder(turnsOf(text), names), {
  short: SHORT,
  long: LONG,
  lengths: [2_000, 20_000, 100_000],
  rounds: 3_000,
});
