import { EXTERNAL_ROUTE, Providers } from '#spending/providers';
import { DECLINED, SUCCEEDED, Wallet } from '../../../spending/payments/test/wallet.js';
import type { BreakFacts } from './domain/breaks.js';
import { bookLateOutcome } from './late-outcomes.js';

it("leaves a late charge at the host's checkout to the host's report, so that it is booked once", async () => {
  const wallet = Wallet.regular();
  wallet.defaultRoute = EXTERNAL_ROUTE;
  const payment = wallet.pay(900);
  const redeemed = { type: 'AuthorizationRedeemed', paymentId: payment.intent.paymentId, redemption: 'a', reportBy: 0 };
  wallet.given(redeemed).settle(payment, DECLINED);
  const difference = { amountMinor: 900, currency: 'CNY' };
  const facts = { kind: 'status_differs', subject: 'payment', sides: {}, difference } as BreakFacts;
  const book = () =>
    bookLateOutcome(
      undefined as never,
      new Providers([], undefined),
      { facts, payment: wallet.current(payment), adjust: { against: 'merchant_payable' } },
      { actor: [], traceId: '' },
    );

  await expect(book()).rejects.toMatchObject({ code: 'outcome_not_reported' });

  wallet.settle(payment, SUCCEEDED);
  expect(await book()).toBe(true);
});
