import type { Page } from '#core/database';
import type { MandateView, PaymentView, QuoteView, RefundView } from '#spending/payments';
import { DAY_MS, toIso } from '#core/time';
import { AGENT, ensure, PIN, type DemoClient, USER, yuan } from '../demo-client.js';

export async function setUp(demo: DemoClient): Promise<void> {
  const { admin } = demo.keys;
  await demo.call(admin, 'PUT /v1/merchants/video', { name: '星河视频', category: 'digital', trusted: true });
  await demo.call(admin, `PUT /v1/agents/${AGENT}`, { name: '生活助手', roles: [] });
  demo.session = await signUp(demo, USER);
}

/** Creates a user with a PIN, and returns their session. */
export async function signUp(demo: DemoClient, userId: string): Promise<string> {
  const { app } = demo.keys;
  await demo.call(app, `PUT /v1/users/${userId}`, {
    timeZone: 'Asia/Shanghai',
    currencies: ['CNY'],
    paymentsEnabled: true,
    language: 'en',
  });
  const { token } = await demo.call<{ token: string }>(app, `POST /v1/users/${userId}/sessions`);
  await demo.call(token, 'POST /v1/me/factors', PIN);
  return token;
}

function proposeFromWords(
  demo: DemoClient,
  utterance: string,
  amountMinor: number,
  reference: string,
  key?: string,
): Promise<PaymentView> {
  demo.say('User', `“${utterance}”`);
  demo.say('Agent', `proposes ${yuan(amountMinor)} for order ${reference}`);
  return demo.propose({ merchantId: 'video', amountMinor, utterance, reference }, key);
}

export async function charges(
  demo: DemoClient,
  userId: string = USER,
): Promise<{ paymentId: string; refundedMinor: number }[]> {
  return (
    await demo.call<Page<{ paymentId: string; refundedMinor: number }>>(
      demo.keys.finance,
      `GET /v1/sandbox/charges?userId=${userId}`,
    )
  ).items;
}

export async function confirmedPayment(demo: DemoClient): Promise<PaymentView> {
  demo.scenario('A payment is held until the user confirms it');
  const held = await proposeFromWords(demo, '帮我续费会员，199元', 19_900, 'VIP-1');
  demo.show(held, 'needs_confirmation');
  const shown = { amountMinor: held.amountMinor, currency: held.currency, merchantId: held.merchantId };
  const { status } = await demo.attempt(demo.keys.orchestrator, `POST /v1/payments/${held.id}/confirm`, shown);
  ensure(status === 403, 'the agent could not confirm');
  demo.say('Agent', `tries to confirm it by itself: HTTP ${status}`);
  demo.say('User', 'confirms, in their own session');
  const paid = await demo.confirm(held);
  demo.show(paid, 'executed');
  return paid;
}

export async function automaticPayment(demo: DemoClient): Promise<void> {
  demo.scenario('A small payment goes through alone');
  const paid = await proposeFromWords(demo, '买这一集，9元', 900, 'EP-1', 'episode-1');
  demo.show(paid, 'executed');

  demo.scenario('A retry does not pay twice');
  const fields = { merchantId: 'video', amountMinor: 900, utterance: '买这一集，9元', reference: 'EP-1' };
  const retries = [await demo.propose(fields, 'episode-1'), await demo.propose(fields, 'a-fresh-key')];
  ensure(
    retries.every(({ id }) => id === paid.id),
    'both retries would return the first payment',
  );
  demo.say('Agent', 'retries under the same key, then under a fresh one');
  demo.say('Countersign', 'returns the first payment both times');
  const count = (await charges(demo)).length;
  ensure(count === 2, 'the provider would have charged twice in all');
  demo.say('Provider', `has made ${count} charges in all: one for each order`);
}

export async function misreadAmount(demo: DemoClient): Promise<void> {
  demo.scenario("A model's wrong figure is caught");
  const held = await proposeFromWords(demo, '买个月卡，19.9元', 199_000, 'MONTH-1');
  demo.show(held, 'needs_confirmation');
  demo.say('User', 'declines');
  await demo.call(demo.session, `POST /v1/payments/${held.id}/decline`);
}

export async function mandatedRenewal(demo: DemoClient): Promise<void> {
  demo.scenario('A renewal with no price in it is paid from a quote, under a mandate');
  const terms = {
    merchantIds: ['video'],
    currency: 'CNY',
    maxPerPaymentMinor: 19_900,
    budgetMinor: 19_900,
    period: 'month',
    maxCount: 6,
  };
  const proposal = {
    userId: USER,
    agentId: AGENT,
    ...terms,
    expiresAt: toIso(Date.now() + 180 * DAY_MS),
    description: '每月续费视频会员',
  };
  const mandate = await demo.call<MandateView>(demo.keys.orchestrator, 'POST /v1/mandates', proposal);
  demo.say('Agent', `asks to renew for up to ${yuan(mandate.budgetMinor)} a month, ${mandate.maxCount} times`);
  await demo.call(demo.session, `POST /v1/mandates/${mandate.id}/confirm`, { factor: PIN });
  demo.say('User', 'grants that, with their PIN');
  const renew = async (): Promise<PaymentView> => {
    const price = { merchantId: 'video', amountMinor: 19_900, currency: 'CNY' };
    const quote = await demo.call<QuoteView>(demo.keys.app, 'POST /v1/quotes', {
      userId: USER,
      ...price,
      items: [{ name: '会员续费', quantity: 1 }],
    });
    demo.say('User', '“帮我续费会员”');
    demo.say('Host app', `registers the merchant's quote of ${yuan(quote.amountMinor)}`);
    return demo.propose({ ...price, utterance: '帮我续费会员', quoteId: quote.id, mandateId: mandate.id });
  };
  demo.show(await renew(), 'executed');
  await demo.call(demo.session, `POST /v1/mandates/${mandate.id}/revoke`);
  demo.say('User', 'revokes the mandate');
  demo.show(await renew(), 'rejected');
}

export async function refund(demo: DemoClient, { id }: PaymentView): Promise<void> {
  demo.scenario('Finance refunds part of the first payment');
  const request = { amountMinor: 12_000, reason: '退还未使用的部分' };
  const first = await demo.call<RefundView>(demo.keys.finance, `POST /v1/payments/${id}/refunds`, request);
  demo.say('Finance', `refunds ${yuan(request.amountMinor)}: ${first.status}`);
  const second = await demo.attempt<{ detail: string }>(demo.keys.finance, `POST /v1/payments/${id}/refunds`, request);
  demo.say('Finance', `tries the same again: HTTP ${second.status}. ${second.body.detail}`);
  const refundedMinor = (await charges(demo)).find(({ paymentId }) => paymentId === id)?.refundedMinor ?? 0;
  ensure(refundedMinor === request.amountMinor, 'the provider would have refunded once');
  demo.say('Provider', `has refunded ${yuan(refundedMinor)}`);
}
