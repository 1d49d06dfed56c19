import { SANDBOX_ROUTE } from '#spending/providers';
import { DAY_MS, HOUR_MS } from '#core/time';
import { refusalOf } from '../../../../core/ledger/test/memory-stream.js';
import { SUCCEEDED, TIMED_OUT, Wallet, yuan } from '../../test/wallet.js';
import { getPayment } from './history.js';
import { recordLostCharge } from './lost-charges.js';
import { proposePayment } from './propose.js';
import { type FoundCharge, recoverPayment } from './recovery.js';
import { usageNow } from './spending.js';

const charge = (wallet: Wallet, changes: Partial<FoundCharge> = {}): FoundCharge => ({
  paymentId: 'pay_lost',
  providerRef: 'ch_1',
  amountMinor: yuan(9),
  currency: 'CNY',
  outcome: SUCCEEDED,
  chargedAt: wallet.now - HOUR_MS,
  purchase: { merchantId: 'video', reference: 'lost-order' },
  route: SANDBOX_ROUTE,
  sandbox: true,
  ...changes,
});

const spent = (wallet: Wallet) => (['day', 'month'] as const).map((unit) => usageNow(wallet, unit).spentMinor.CNY);

it.each([
  ['today', HOUR_MS, [yuan(14), yuan(14)]],
  ['yesterday', DAY_MS, [yuan(5), yuan(14)]],
  ['last month', 20 * DAY_MS, [yuan(5), yuan(5)]],
])('counts a charge from %s where it belongs, and only once', (_, ago, expected) => {
  const wallet = Wallet.regular();
  wallet.spend(yuan(5));
  const found = charge(wallet, { chargedAt: wallet.now - ago });
  expect(wallet.run(recoverPayment, found)).toEqual(['IntentRecorded', 'PaymentRecovered', 'Executed']);
  expect(wallet.run(recoverPayment, found)).toEqual([]);
  expect(spent(wallet)).toEqual(expected);
});

it('does not count again what release 0.1.0 counted', () => {
  const wallet = Wallet.regular();
  const found = charge(wallet);
  wallet.run(recordLostCharge, { ...found, lostPaymentId: found.paymentId, provider: 'sandbox' });
  wallet.run(recoverPayment, found);
  expect([getPayment(wallet, found.paymentId).status, spent(wallet)]).toEqual(['executed', [yuan(9), yuan(9)]]);
});

it('holds the order of a charge that is still pending, and gives it back if that fails', () => {
  const wallet = Wallet.regular();
  wallet.run(recoverPayment, charge(wallet, { outcome: { ...TIMED_OUT, providerRef: 'ch_1' } }));
  const pending = wallet.pay(yuan(9), { reference: 'lost-order' });
  expect([pending.intent.paymentId, pending.status]).toEqual(['pay_lost', 'processing']);
  wallet.settle(pending, { status: 'cancelled' }, 'ch_1');
  expect(spent(wallet)).toEqual([0, 0]);
});

it('refuses the lost request when it is sent again', () => {
  const wallet = Wallet.regular();
  wallet.run(recoverPayment, charge(wallet));
  const retry = wallet.proposal(yuan(9), { paymentId: 'pay_lost' });
  const facts = { ...retry.facts, voidBefore: wallet.now };
  expect(refusalOf(() => wallet.run(proposePayment, { ...retry, facts }))).toBe('payment_already_charged');
});

it('asks about a like payment for thirty days when the order number is not known', () => {
  const wallet = Wallet.regular();
  wallet.run(recoverPayment, charge(wallet, { purchase: { merchantId: 'video' } }));
  expect(wallet.after(29 * 86_400).decide(yuan(9))).toBe('confirm possible_duplicate');
  expect(wallet.after(86_400).decide(yuan(9))).toBe('authorized within_auto_limits');
});

it('cancels and alerts when the charge is not for what the log has waiting', () => {
  const wallet = new Wallet();
  const { paymentId } = wallet.pay(yuan(8)).intent;
  expect(wallet.run(recoverPayment, charge(wallet, { paymentId }))).toEqual(['PaymentCancelled', 'AlertRaised']);
});

it('takes the route of a lost charge when a retry at another provider has been cancelled, and counts it once', () => {
  const wallet = Wallet.regular();
  const retry = wallet.pay(yuan(9));
  wallet.settle(retry, { status: 'cancelled' });
  const { paymentId } = retry.intent;
  const route = { provider: 'stripe', account: 'acct_1', method: 'unknown' };
  expect(wallet.run(recoverPayment, charge(wallet, { paymentId, route }))).toEqual(['PaymentRecovered', 'Executed']);
  expect(getPayment(wallet, paymentId)).toMatchObject({ status: 'executed', authorization: { route } });
  expect(spent(wallet)).toEqual([yuan(9), yuan(9)]);
});

it('cancels an authorized payment whose id was charged for another amount, so that recovery does not book that charge to it', () => {
  const wallet = Wallet.regular();
  const { paymentId } = wallet.pay(yuan(8)).intent;
  expect(wallet.run(recoverPayment, charge(wallet, { paymentId }))).toEqual(['PaymentCancelled', 'AlertRaised']);
});
