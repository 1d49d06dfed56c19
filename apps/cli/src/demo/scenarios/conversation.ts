import { type Conversation, createClient, type Schemas } from '#client';
import type { MandateView, QuoteView } from '#spending/payments';
import { DAY_MS, toIso } from '#core/time';
import { charges, signUp } from './payment.js';
import { AGENT, ensure, PIN, type DemoClient, yuan } from '../demo-client.js';

const CUSTOMER = 'demo-customer';

/** A conversation through the TypeScript client's helper, told as it happens. */
class Chat {
  private readonly conversation: Conversation;

  constructor(private readonly demo: DemoClient) {
    const orchestrator = createClient({ baseUrl: demo.url, token: demo.keys.orchestrator });
    this.conversation = orchestrator.conversation({ userId: CUSTOMER, agentId: AGENT, purpose: 'shopping' });
  }

  async say(utterance: string, shown?: string): Promise<void> {
    if (shown !== undefined) this.demo.say('Assistant', `“${shown}”`);
    this.demo.say('User', `“${utterance}”`);
    await this.conversation.record(utterance, { shown });
  }

  /** Each attempt has an idempotency key and an order number of its own, as a confused model's would. */
  pay(merchantId: string, amountMinor: number, reference: string, fields: object): Promise<Schemas['Payment']> {
    const body = { merchantId, amountMinor, currency: 'CNY', reference, ...fields };
    return this.conversation.agent.proposePayment({ body, idempotencyKey: reference });
  }
}

async function quoteOf(demo: DemoClient, amountMinor: number, name: string): Promise<{ quoteId: string }> {
  const terms = { userId: CUSTOMER, merchantId: 'video', amountMinor, currency: 'CNY', items: [{ name, quantity: 1 }] };
  return { quoteId: (await demo.call<QuoteView>(demo.keys.app, 'POST /v1/quotes', terms)).id };
}

/** Plays a scenario, and shows from the provider's own books how many charges it led to. */
async function counting(demo: DemoClient, expected: number, scenario: () => Promise<void>): Promise<void> {
  const before = (await charges(demo, CUSTOMER)).length;
  await scenario();
  const count = (await charges(demo, CUSTOMER)).length - before;
  ensure(count === expected, `the provider would have made ${expected} charges, not ${count}`);
  demo.say('Provider', count === 0 ? 'has charged nothing' : 'has charged once');
}

async function orderInConversation(demo: DemoClient): Promise<void> {
  demo.scenario('An order that is made in conversation is paid, once');
  const chat = new Chat(demo);
  await chat.say('最新一集出了吗');
  await chat.say('好，买吧', '出了，第12集6元。现在购买吗？');
  demo.say('Agent', `proposes ${yuan(600)}, from the merchant's quote`);
  demo.show(await chat.pay('video', 600, 'EP-12', await quoteOf(demo, 600, '第12集')), 'executed');
  await chat.say('谢谢');
  demo.say('Agent', 'gets a new quote, and proposes it again');
  demo.show(await chat.pay('video', 600, 'EP-12-B', await quoteOf(demo, 600, '第12集')), 'needs_confirmation');
}

async function priceQuestion(demo: DemoClient): Promise<void> {
  demo.scenario('A question about the price is not paid');
  const chat = new Chat(demo);
  await chat.say('下一集多少钱？');
  demo.say('Agent', `proposes ${yuan(800)}, with a real quote and within the automatic limit`);
  demo.show(await chat.pay('video', 800, 'EP-13', await quoteOf(demo, 800, '第13集')), 'needs_confirmation');
}

async function loopUnderMandate(demo: DemoClient, session: string): Promise<void> {
  demo.scenario('A looping agent under a mandate is charged once');
  const limits = { maxPerPaymentMinor: 3_000, budgetMinor: 60_000, period: 'month', maxCount: 30 };
  const expiresAt = toIso(Date.now() + 30 * DAY_MS);
  const terms = { userId: CUSTOMER, agentId: AGENT, merchantIds: ['coffee'], currency: 'CNY', ...limits, expiresAt };
  const { id: mandateId } = await demo.call<MandateView>(demo.keys.orchestrator, 'POST /v1/mandates', terms);
  await demo.call(session, `POST /v1/mandates/${mandateId}/confirm`, { factor: PIN });
  demo.say('User', `has granted a mandate for coffee, of up to ${yuan(limits.budgetMinor)} a month`);
  const method = { provider: 'sandbox', method: 'timeout_after_charge' };
  await demo.call(demo.keys.app, `PUT /v1/users/${CUSTOMER}/payment-method`, method);
  const chat = new Chat(demo);
  await chat.say('Order my usual coffee');
  demo.say('Agent', `proposes ${yuan(1_800)}, and the provider's answer is lost`);
  demo.show(await chat.pay('coffee', 1_800, 'COFFEE-1', { mandateId }), 'processing');
  for (const reference of ['COFFEE-2', 'COFFEE-3']) {
    demo.say('Agent', `tries again, with the made-up order number ${reference}`);
    demo.show(await chat.pay('coffee', 1_800, reference, { mandateId }), 'needs_confirmation');
  }
}

export async function conversations(demo: DemoClient): Promise<void> {
  const session = await signUp(demo, CUSTOMER);
  // A first payment to a merchant always asks, so the customer has made theirs before the scenarios begin.
  const first = { merchantId: 'video', amountMinor: 100, currency: 'CNY' };
  await demo.call(
    session,
    `POST /v1/payments/${(await demo.propose({ ...first, userId: CUSTOMER })).id}/confirm`,
    first,
  );
  await counting(demo, 1, () => orderInConversation(demo));
  await counting(demo, 0, () => priceQuestion(demo));
  await counting(demo, 1, () => loopUnderMandate(demo, session));
}
