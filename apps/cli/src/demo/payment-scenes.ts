import type { Page } from '#core/database';
import type { MandateView, PaymentView, QuoteView, RefundView } from '#spending/payments';
import { DAY_MS, toIso } from '#core/time';
import { AGENT, ensure, PIN, type Stage, USER, yuan } from './stage.js';

export async function setUp(stage: Stage): Promise<void> {
  const { admin } = stage.keys;
  await stage.call(admin, 'PUT /v1/merchants/video', { name: '星河视频', category: 'digital', trusted: true });
  await stage.call(admin, `PUT /v1/agents/${AGENT}`, { name: '生活助手', roles: [] });
  stage.session = await signUp(stage, USER);
}

/** Creates a user with a PIN, and returns their session. */
export async function signUp(stage: Stage, userId: string): Promise<string> {
  const { app } = stage.keys;
  await stage.call(app, `PUT /v1/users/${userId}`, {
    timeZone: 'Asia/Shanghai',
    currencies: ['CNY'],
    paymentsEnabled: true,
    language: 'en',
  });
  const { token } = await stage.call<{ token: string }>(app, `POST /v1/users/${userId}/sessions`);
  await stage.call(token, 'POST /v1/me/factors', PIN);
  return token;
}

function proposeFromWords(
  stage: Stage,
  utterance: string,
  amountMinor: number,
  reference: string,
  key?: string,
): Promise<PaymentView> {
  stage.say('User', `“${utterance}”`);
  stage.say('Agent', `proposes ${yuan(amountMinor)} for order ${reference}`);
  return stage.propose({ merchantId: 'video', amountMinor, utterance, reference }, key);
}

export async function charges(
  stage: Stage,
  userId: string = USER,
): Promise<{ paymentId: string; refundedMinor: number }[]> {
  return (
    await stage.call<Page<{ paymentId: string; refundedMinor: number }>>(
      stage.keys.finance,
      `GET /v1/sandbox/charges?userId=${userId}`,
    )
  ).items;
}

export async function confirmedPayment(stage: Stage): Promise<PaymentView> {
  stage.scene('A payment is held until the user confirms it');
  const held = await proposeFromWords(stage, '帮我续费会员，199元', 19_900, 'VIP-1');
  stage.show(held, 'needs_confirmation');
  const shown = { amountMinor: held.amountMinor, currency: held.currency, merchantId: held.merchantId };
  const { status } = await stage.attempt(stage.keys.orchestrator, `POST /v1/payments/${held.id}/confirm`, shown);
  ensure(status === 403, 'the agent could not confirm');
  stage.say('Agent', `tries to confirm it by itself: HTTP ${status}`);
  stage.say('User', 'confirms, in their own session');
  const paid = await stage.confirm(held);
  stage.show(paid, 'executed');
  return paid;
}

export async function automaticPayment(stage: Stage): Promise<void> {
  stage.scene('A small payment goes through alone');
  const paid = await proposeFromWords(stage, '买这一集，9元', 900, 'EP-1', 'episode-1');
  stage.show(paid, 'executed');

  stage.scene('A retry does not pay twice');
  const fields = { merchantId: 'video', amountMinor: 900, utterance: '买这一集，9元', reference: 'EP-1' };
  const retries = [await stage.propose(fields, 'episode-1'), await stage.propose(fields, 'a-fresh-key')];
  ensure(
    retries.every(({ id }) => id === paid.id),
    'both retries would return the first payment',
  );
  stage.say('Agent', 'retries under the same key, then under a fresh one');
  stage.say('Countersign', 'returns the first payment both times');
  const count = (await charges(stage)).length;
  ensure(count === 2, 'the provider would have charged twice in all');
  stage.say('Provider', `has made ${count} charges in all: one for each order`);
}

export async function misreadAmount(stage: Stage): Promise<void> {
  stage.scene("A model's wrong figure is caught");
  const held = await proposeFromWords(stage, '买个月卡，19.9元', 199_000, 'MONTH-1');
  stage.show(held, 'needs_confirmation');
  stage.say('User', 'declines');
  await stage.call(stage.session, `POST /v1/payments/${held.id}/decline`);
}

export async function mandatedRenewal(stage: Stage): Promise<void> {
  stage.scene('A renewal with no price in it is paid from a quote, under a mandate');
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
  const mandate = await stage.call<MandateView>(stage.keys.orchestrator, 'POST /v1/mandates', proposal);
  stage.say('Agent', `asks to renew for up to ${yuan(mandate.budgetMinor)} a month, ${mandate.maxCount} times`);
  await stage.call(stage.session, `POST /v1/mandates/${mandate.id}/confirm`, { factor: PIN });
  stage.say('User', 'grants that, with their PIN');
  const renew = async (): Promise<PaymentView> => {
    const price = { merchantId: 'video', amountMinor: 19_900, currency: 'CNY' };
    const quote = await stage.call<QuoteView>(stage.keys.app, 'POST /v1/quotes', {
      userId: USER,
      ...price,
      items: [{ name: '会员续费', quantity: 1 }],
    });
    stage.say('User', '“帮我续费会员”');
    stage.say('Host app', `registers the merchant's quote of ${yuan(quote.amountMinor)}`);
    return stage.propose({ ...price, utterance: '帮我续费会员', quoteId: quote.id, mandateId: mandate.id });
  };
  stage.show(await renew(), 'executed');
  await stage.call(stage.session, `POST /v1/mandates/${mandate.id}/revoke`);
  stage.say('User', 'revokes the mandate');
  stage.show(await renew(), 'rejected');
}

export async function refund(stage: Stage, { id }: PaymentView): Promise<void> {
  stage.scene('Finance refunds part of the first payment');
  const request = { amountMinor: 12_000, reason: '退还未使用的部分' };
  const first = await stage.call<RefundView>(stage.keys.finance, `POST /v1/payments/${id}/refunds`, request);
  stage.say('Finance', `refunds ${yuan(request.amountMinor)}: ${first.status}`);
  const second = await stage.attempt<{ detail: string }>(
    stage.keys.finance,
    `POST /v1/payments/${id}/refunds`,
    request,
  );
  stage.say('Finance', `tries the same again: HTTP ${second.status}. ${second.body.detail}`);
  const refundedMinor = (await charges(stage)).find(({ paymentId }) => paymentId === id)?.refundedMinor ?? 0;
  ensure(refundedMinor === request.amountMinor, 'the provider would have refunded once');
  stage.say('Provider', `has refunded ${yuan(refundedMinor)}`);
}
