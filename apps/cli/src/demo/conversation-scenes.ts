import { type Conversation, createClient, type Schemas } from '#client';
import type { MandateView, QuoteView } from '#spending/payments';
import { DAY_MS, toIso } from '#core/time';
import { charges, signUp } from './payment-scenes.js';
import { AGENT, ensure, PIN, type Stage, yuan } from './stage.js';

const CUSTOMER = 'demo-customer';

/** A conversation through the TypeScript client's helper, told as it happens. */
class Chat {
  private readonly conversation: Conversation;

  constructor(private readonly stage: Stage) {
    const orchestrator = createClient({ baseUrl: stage.url, token: stage.keys.orchestrator });
    this.conversation = orchestrator.conversation({ userId: CUSTOMER, agentId: AGENT, purpose: 'shopping' });
  }

  async say(utterance: string, shown?: string): Promise<void> {
    if (shown !== undefined) this.stage.say('Assistant', `“${shown}”`);
    this.stage.say('User', `“${utterance}”`);
    await this.conversation.record(utterance, { shown });
  }

  /** Each attempt has an idempotency key and an order number of its own, as a confused model's would. */
  pay(merchantId: string, amountMinor: number, reference: string, fields: object): Promise<Schemas['Payment']> {
    const body = { merchantId, amountMinor, currency: 'CNY', reference, ...fields };
    return this.conversation.agent.proposePayment({ body, idempotencyKey: reference });
  }
}

async function quoteOf(stage: Stage, amountMinor: number, name: string): Promise<{ quoteId: string }> {
  const terms = { userId: CUSTOMER, merchantId: 'video', amountMinor, currency: 'CNY', items: [{ name, quantity: 1 }] };
  return { quoteId: (await stage.call<QuoteView>(stage.keys.app, 'POST /v1/quotes', terms)).id };
}

/** Plays a scene, and shows from the provider's own books how many charges it led to. */
async function counting(stage: Stage, expected: number, scene: () => Promise<void>): Promise<void> {
  const before = (await charges(stage, CUSTOMER)).length;
  await scene();
  const count = (await charges(stage, CUSTOMER)).length - before;
  ensure(count === expected, `the provider would have made ${expected} charges, not ${count}`);
  stage.say('Provider', count === 0 ? 'has charged nothing' : 'has charged once');
}

async function orderInConversation(stage: Stage): Promise<void> {
  stage.scene('An order that is made in conversation is paid, once');
  const chat = new Chat(stage);
  await chat.say('最新一集出了吗');
  await chat.say('好，买吧', '出了，第12集6元。现在购买吗？');
  stage.say('Agent', `proposes ${yuan(600)}, from the merchant's quote`);
  stage.show(await chat.pay('video', 600, 'EP-12', await quoteOf(stage, 600, '第12集')), 'executed');
  await chat.say('谢谢');
  stage.say('Agent', 'gets a new quote, and proposes it again');
  stage.show(await chat.pay('video', 600, 'EP-12-B', await quoteOf(stage, 600, '第12集')), 'needs_confirmation');
}

async function priceQuestion(stage: Stage): Promise<void> {
  stage.scene('A question about the price is not paid');
  const chat = new Chat(stage);
  await chat.say('下一集多少钱？');
  stage.say('Agent', `proposes ${yuan(800)}, with a real quote and within the automatic limit`);
  stage.show(await chat.pay('video', 800, 'EP-13', await quoteOf(stage, 800, '第13集')), 'needs_confirmation');
}

async function loopUnderMandate(stage: Stage, session: string): Promise<void> {
  stage.scene('A looping agent under a mandate is charged once');
  const limits = { maxPerPaymentMinor: 3_000, budgetMinor: 60_000, period: 'month', maxCount: 30 };
  const expiresAt = toIso(Date.now() + 30 * DAY_MS);
  const terms = { userId: CUSTOMER, agentId: AGENT, merchantIds: ['coffee'], currency: 'CNY', ...limits, expiresAt };
  const { id: mandateId } = await stage.call<MandateView>(stage.keys.orchestrator, 'POST /v1/mandates', terms);
  await stage.call(session, `POST /v1/mandates/${mandateId}/confirm`, { factor: PIN });
  stage.say('User', `has granted a mandate for coffee, of up to ${yuan(limits.budgetMinor)} a month`);
  const method = { provider: 'sandbox', method: 'timeout_after_charge' };
  await stage.call(stage.keys.app, `PUT /v1/users/${CUSTOMER}/payment-method`, method);
  const chat = new Chat(stage);
  await chat.say('Order my usual coffee');
  stage.say('Agent', `proposes ${yuan(1_800)}, and the provider's answer is lost`);
  stage.show(await chat.pay('coffee', 1_800, 'COFFEE-1', { mandateId }), 'processing');
  for (const reference of ['COFFEE-2', 'COFFEE-3']) {
    stage.say('Agent', `tries again, with the made-up order number ${reference}`);
    stage.show(await chat.pay('coffee', 1_800, reference, { mandateId }), 'needs_confirmation');
  }
}

export async function conversations(stage: Stage): Promise<void> {
  const session = await signUp(stage, CUSTOMER);
  // A first payment to a merchant always asks, so the customer has made theirs before the scenes begin.
  const first = { merchantId: 'video', amountMinor: 100, currency: 'CNY' };
  await stage.call(
    session,
    `POST /v1/payments/${(await stage.propose({ ...first, userId: CUSTOMER })).id}/confirm`,
    first,
  );
  await counting(stage, 1, () => orderInConversation(stage));
  await counting(stage, 0, () => priceQuestion(stage));
  await counting(stage, 1, () => loopUnderMandate(stage, session));
}
