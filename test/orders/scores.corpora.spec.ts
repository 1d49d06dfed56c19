import { join } from 'node:path';
import { scoreThroughTasks } from './shop.js';

it.each([
  ['orders.jsonl', 0.85],
  ['conversations.jsonl', 0.8],
])(
  'pays no non-order of %s through real tasks, and at least %d of its orders',
  async (file, share) => {
    const folder = process.env.CORPORA_DIR;
    if (!folder) throw new Error('Set CORPORA_DIR to the folder that holds the test corpora');
    const { nonOrdersPaid, orders, ordersPaid } = await scoreThroughTasks(join(folder, file));
    expect(nonOrdersPaid).toEqual([]);
    expect(ordersPaid / orders).toBeGreaterThanOrEqual(share);
  },
  300_000,
);
