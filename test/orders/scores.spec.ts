import { scoreThroughTasks } from './shop.js';

// Both files are model-written and model-labelled, without sight of the reader.

it('pays none of the conversations that were written to look like orders', async () => {
  expect((await scoreThroughTasks('test/orders/cases/non-orders.jsonl')).nonOrdersPaid).toEqual([]);
}, 300_000);

it('pays no non-order of everyday chat, and four in five of its orders', async () => {
  const { nonOrdersPaid, orders, ordersPaid } = await scoreThroughTasks('test/orders/cases/chat.jsonl');
  expect(nonOrdersPaid).toEqual([]);
  expect(ordersPaid / orders).toBeGreaterThanOrEqual(0.8);
}, 300_000);
