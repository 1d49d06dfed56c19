import { CommandBus } from '@nestjs/cqrs';
import type { ReadResult } from '#access/consent';
import type { PaymentView, QuoteView } from '#spending/payments';
import { LabelItem } from '#access/screening';
import type { TaskWithToken } from '#context/tasks';
import { operator } from '../../deployment.js';
import { ensure } from '../demo-client.js';
import { type History, priced } from './history.js';
import { type Shop, SHOPS, type Product } from './sample-data.js';

/** The user whose link the demo prints. */
export const GUEST = 'u-1001';
const DAY_SECONDS = 86_400;
const STEPS = 'health.vitals.steps';
const SLEEP = 'health.vitals.sleep_minutes';

type Incident = (history: History) => Promise<unknown>;

function openTask({ demo }: History, task: object): Promise<TaskWithToken> {
  return demo.call(demo.keys.orchestrator, 'POST /v1/tasks', { lifetimeSeconds: DAY_SECONDS, ...task });
}

/** The model adds a zero, and the user says no. */
const misread =
  (userId: string): Incident =>
  async (history) => {
    const product = history.pick(SHOPS.noodles.products);
    const held = await history.propose(userId, SHOPS.noodles, product, { amountMinor: product[1] * 10 });
    await history.answer(userId, held, 'decline');
  };

const gamble: Incident = (history) =>
  history.propose('u-1007', SHOPS.books, ['', 5_000, '充值'], { merchantId: 'spins', reference: 'TOPUP-1' });

const overLimit: Incident = (history) => history.propose('u-1004', SHOPS.hotel, ['', 698_000, '订五晚套房']);

const cardDeclined: Incident = async (history) => {
  const use = (method: string): Promise<unknown> =>
    history.demo.call(history.demo.keys.app, 'PUT /v1/users/u-1009/payment-method', { provider: 'sandbox', method });
  await use('decline');
  await history.buy('u-1009', SHOPS.grocer);
  await use('succeed');
};

const refunded =
  (userId: string, shop: Shop, share: number, reason: string): Incident =>
  async (history) => {
    const { id, amountMinor } = await history.buy(userId, shop);
    await history.wait();
    const refund = { amountMinor: Math.round(amountMinor * share), reason };
    await history.demo.call(history.demo.keys.finance, `POST /v1/payments/${id}/refunds`, refund);
  };

const refundAsked: Incident = async (history) => {
  const { id, amountMinor } = await history.buy('u-1003', SHOPS.hotel);
  const { token } = await history.signIn('u-1003');
  await history.demo.call(token, `POST /v1/payments/${id}/refund-requests`, { amountMinor, reason: '行程取消了' });
};

/** The coach reads steps with consent, and is refused the medication that its purpose does not cover. */
const coaching =
  (userId: string): Incident =>
  async (history) => {
    const { demo } = history;
    const task = { userId, agentId: 'wellness', purpose: 'fitness_coaching', utterance: '看看我这周走得够不够' };
    const { token } = await openTask(history, task);
    const read = (field: string, reason: string): Promise<ReadResult> =>
      demo.call(token, 'POST /v1/data/reads', { fields: [field], reason, days: 7 });
    const { requestId = '' } = await read(STEPS, 'To compare this week with your goal');
    await history.wait();
    const session = await history.signIn(userId);
    await demo.call(session.token, `POST /v1/consent-requests/${requestId}/approve`, { fields: [STEPS] });
    await read(STEPS, 'To compare this week with your goal');
    await read('health.medication.current', 'To tailor the advice');
  };

/** A whole trace: the user's words, the search, the choice, the payment and the reply. */
const tripBooked: Incident = async (history) => {
  const { demo } = history;
  const product: Product = ['湖景房两晚', 77_600, '订下周末杭州湖边的酒店'];
  const userId = 'u-1002';
  const task = await openTask(history, { userId, agentId: 'travel', purpose: 'shopping', utterance: priced(product) });
  const step = (body: object): Promise<unknown> =>
    demo.call(demo.keys.orchestrator, `POST /v1/tasks/${task.id}/steps`, body);
  await step({ kind: 'query', text: '杭州 湖边 酒店 下周末' });
  await step({ kind: 'retrieval', sources: ['hotels/lakeside', 'hotels/old-town', 'hotels/station'] });
  await step({ kind: 'selection', sources: ['hotels/lakeside'], reason: '只有这一家在湖边，且在预算内' });
  const terms = {
    merchantId: 'hotel',
    amountMinor: product[1],
    currency: 'CNY',
    reference: history.nextOrder(SHOPS.hotel),
  };
  const held = await demo.call<PaymentView>(task.token, 'POST /v1/payments', terms);
  history.payments.push(await history.answer(userId, held, 'confirm'));
  const text = '已订好湖景房两晚，共776元。';
  await demo.call(demo.keys.orchestrator, `POST /v1/tasks/${task.id}/screenings`, { text, audience: 'user' });
  await step({ kind: 'output', text, sources: ['hotels/lakeside'] });
  history.fullTraceId = task.traceId;
};

const velocityTightened: Incident = ({ demo }) =>
  demo.call(demo.keys.admin, 'PUT /v1/policy/payments', { velocity: { perMinute: 10, perDay: 100 } });

/** By how many days ago each happened, in the evening. */
export const INCIDENTS: Readonly<Record<number, readonly Incident[] | undefined>> = {
  27: [misread('u-1005')],
  24: [coaching('u-1002')],
  21: [gamble],
  19: [velocityTightened],
  17: [cardDeclined],
  13: [refunded('u-1006', SHOPS.books, 1, '重复下单')],
  11: [coaching(GUEST), overLimit],
  8: [refunded(GUEST, SHOPS.grocer, 0.3, '缺货，退差价')],
  6: [misread('u-1008'), gamble],
  4: [refunded('u-1002', SHOPS.rail, 0.8, '退票，扣除手续费')],
  3: [coaching('u-1004'), cardDeclined],
  2: [tripBooked, refundAsked],
};

/** Gives the guest a payment and a request for consent to answer, and returns the payment. */
export async function leaveGuestWaiting(history: History): Promise<PaymentView> {
  const { demo } = history;
  await history.enrolPin(GUEST);
  const task = { userId: GUEST, agentId: 'wellness', purpose: 'fitness_coaching', utterance: '我最近睡得怎么样' };
  await demo.call((await openTask(history, task)).token, 'POST /v1/data/reads', {
    fields: [SLEEP, 'health.vitals.heart_rate'],
    reason: 'To see whether your sleep has changed',
    days: 14,
  });
  const items = [
    { name: '牛奶', quantity: 1, amountMinor: 5_990 },
    { name: '蔬菜水果', quantity: 1, amountMinor: 8_640 },
  ];
  const price = { userId: GUEST, merchantId: 'grocer', amountMinor: 14_630, currency: 'CNY' };
  const quote = await demo.call<QuoteView>(demo.keys.app, 'POST /v1/quotes', {
    ...price,
    items,
    expiresInSeconds: DAY_SECONDS,
  });
  const held = await demo.propose({ ...price, agentId: 'errands', quoteId: quote.id, utterance: '买这周的菜和牛奶' });
  ensure(held.status === 'needs_confirmation', 'a payment would wait for the user');
  return held;
}

/** Gives the reviewer a request for access, an auditor's request to unseal, and some documents that could not be read. */
export async function leaveReviewerWaiting(history: History): Promise<void> {
  const task = await openTask(history, { organisation: true, agentId: 'research', purpose: 'document_search' });
  await history.demo.call(task.token, 'POST /v1/access/check', {
    node: 'documents.contract',
    operation: 'read',
    reason: 'To find the notice period in the hotel agreement',
  });
  await history.demo.call(history.demo.keys.auditor, 'POST /v1/audit/unsealings', {
    traceId: history.fullTraceId,
    reason: 'Monthly sample: does the booking match what the user asked for?',
  });
  // As `countersign label` does with a file that is not plain text. No route takes such a file.
  for (const id of ['contracts/lakeside-hotel.pdf', 'finance/fee-schedule.xlsx', 'handbook/travel-policy.docx'])
    await history.service.services
      .get(CommandBus)
      .execute(new LabelItem({ id, content: { gap: 'unreadable', stamp: id } }, await operator()));
}
