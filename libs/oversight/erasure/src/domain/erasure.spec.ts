import { saveUser } from '#context/directory';
import { identityErasure } from '#context/identity';
import { paymentsErasure } from '#spending/payments';
import { setFreeze } from '../../../../spending/payments/src/domain/controls.js';
import { FACTOR, SUCCEEDED, TIMED_OUT, Wallet } from '../../../../spending/payments/test/wallet.js';
import { ErasureRules, erasureStatus, placeHold, releaseHold, withdrawErasure } from './erasure.js';

const rules = new ErasureRules([identityErasure, paymentsErasure]);
const facts = { restoreUnchecked: false };
const about = { paymentId: 'pay_1', amountMinor: 1, currency: 'CNY' };
const dispute = { ...about, disputeId: 'du_1', stepId: 'step' };
const refund = { ...about, refundId: 'ref_1' };
const refused = (code: string) => expect.objectContaining({ code }) as unknown;

type Step = (wallet: Wallet) => unknown;
const given =
  (type: string, fields: object): Step =>
  (wallet) =>
    wallet.given({ type, ...fields });

it.each<[string, Step, Step]>([
  ['open_dispute', given('DisputeOpened', dispute), given('DisputeClosed', { ...dispute, result: 'lost' })],
  ['unsettled_refund', given('RefundProposed', refund), given('RefundDeclined', refund)],
  ['unsettled_refund', given('RefundRequested', refund), given('Refunded', refund)],
  ['unsettled_refund', given('RefundRequested', refund), given('RefundFailed', refund)],
  [
    'legal_hold',
    (wallet) => wallet.run(placeHold, { holdId: 'a', sealedReason: '' }),
    (wallet) => wallet.run(releaseHold, { holdId: 'a' }),
  ],
])('waits for %s to end', (code, begin, end) => {
  const wallet = Wallet.regular();
  begin(wallet);
  wallet.run(rules.request, facts);
  wallet.run(rules.proceed, facts);
  expect([erasureStatus(wallet), rules.obstacles(wallet, facts)]).toMatchObject(['deferred', [{ code }]]);

  end(wallet);
  wallet.run(rules.proceed, facts);
  expect(erasureStatus(wallet)).toBe('erasing');
});

it('waits for an unknown outcome, and lets no new payment put it off', () => {
  const wallet = Wallet.regular();
  const unknown = wallet.pay(500);
  wallet.settle(unknown, TIMED_OUT);
  wallet.run(rules.request, facts);

  expect(wallet.pay(600).reasons).toMatchObject([{ code: 'user_frozen' }]);
  expect(setFreeze.decide(wallet, { frozen: false, factor: FACTOR })).toEqual(refused('erasure_requested'));
  expect(rules.obstacles(wallet, facts)).toEqual([{ code: 'unsettled_payment', id: unknown.intent.paymentId }]);
  wallet.settle(unknown, SUCCEEDED);
  expect(rules.obstacles(wallet, facts)).toEqual([]);
});

it('waits while a restore may have lost a hold, and can be withdrawn until then', () => {
  const wallet = Wallet.regular();
  wallet.run(rules.request, { restoreUnchecked: true });
  expect(withdrawErasure.decide(wallet, { own: {} })).toEqual(refused('factor_required'));
  wallet.run(withdrawErasure, { own: { factor: FACTOR } });

  expect(rules.proceed.decide(wallet, facts)).toEqual([]);
  expect(setFreeze.decide(wallet, { frozen: false, factor: FACTOR })).toEqual([{ type: 'UserUnfrozen' }]);
});

it('is final: nothing holds, withdraws or revives it', () => {
  const wallet = Wallet.regular();
  wallet.run(rules.request, facts);

  expect(placeHold.decide(wallet, { holdId: 'a', sealedReason: '' })).toEqual(refused('user_erased'));
  expect(withdrawErasure.decide(wallet, {})).toEqual(refused('user_erased'));
  expect(saveUser.decide(wallet, {})).toEqual(refused('user_erased'));
  expect([rules.request.decide(wallet, facts), rules.reapply.decide(wallet, {})]).toEqual([[], []]);
});
