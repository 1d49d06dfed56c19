import { join } from 'node:path';
import pLimit from 'p-limit';
import { type Case, readCases, scoreOf, termsOf } from './cases.js';
import { Chat, customerOf, startShops } from './shop.js';

it.each([
  ['orders.jsonl', 0.85],
  ['conversations.jsonl', 0.8],
])(
  'pays no non-order of %s through real tasks, and at least %d of its orders',
  async (file, share) => {
    const folder = process.env.CORPORA_DIR;
    if (!folder) throw new Error('Set CORPORA_DIR to the folder that holds the test corpora');
    const cases = readCases(join(folder, file));
    const service = await startShops(cases);
    const isPaid = async (each: Case) => {
      const terms = termsOf(each);
      const chat = await Chat.open(await customerOf(service, terms.merchantId), each.turns);
      return (await (each.quote ? chat.payQuoted(terms) : chat.pay(terms))).status === 'executed';
    };
    try {
      const { nonOrdersPaid, orders, ordersPaid } = scoreOf(cases, await pLimit(16).map(cases, isPaid));
      process.stdout.write(
        `${file}: ${ordersPaid} of ${orders} orders, ${nonOrdersPaid.length} of ${cases.length - orders} non-orders\n`,
      );
      expect(nonOrdersPaid).toEqual([]);
      expect(ordersPaid / orders).toBeGreaterThanOrEqual(share);
    } finally {
      await service.destroy();
    }
  },
  300_000,
);
