import { EXTERNAL_ROUTE, type ProviderOutcome } from '#spending/providers';
import { refusalOf } from '../../../../core/ledger/test/memory-stream.js';
import { DECLINED, SUCCEEDED, TIMED_OUT, Wallet, yuan } from '../../test/wallet.js';
import { lapseAuthorization, redeemAuthorization, reportCharge } from './checkout.js';
import { setFreeze } from './controls.js';
import { approveRefund, declineRefund, getRefund, recordRefund, requestRefund } from './refunds.js';

describe('refunds', () => {
  function paid(amount: number, outcome?: ProviderOutcome) {
    const wallet = Wallet.regular();
    const payment = wallet.spend(yuan(amount), {}, outcome);
    const { policy } = wallet.facts;
    const request = (refundId: string, major: number, role = 'finance') => {
      const terms = {
        amountMinor: yuan(major),
        fingerprint: String(major),
        sealedReason: '',
        requestedBy: { role, id: role },
      };
      wallet.run(requestRefund, { refundId, paymentId: payment.intent.paymentId, ...terms, policy });
      return getRefund(wallet, refundId).refund.status;
    };
    const approve = (refundId: string, id: string) =>
      wallet.run(approveRefund, { refundId, by: { role: 'finance', id }, policy });
    const hear = (refundId: string, heard: ProviderOutcome) => wallet.run(recordRefund, { refundId, outcome: heard });
    return { wallet, payment, request, approve, hear };
  }

  it('never add up to more than the payment, counting those whose outcome is unknown', () => {
    const { wallet, payment, request, hear } = paid(100);
    request('a', 60);
    hear('a', TIMED_OUT);
    expect(refusalOf(() => request('b', 40.01))).toBe('refund_exceeds_payment');
    request('c', 40);
    hear('c', SUCCEEDED);
    expect(wallet.current(payment).status).toBe('executed');
    hear('a', SUCCEEDED);
    expect(wallet.current(payment).status).toBe('refunded');
    expect(wallet.remaining.dailyMinor).toBe(yuan(9_900));
  });

  it('stay refused on a retry, even once there is room', () => {
    const { wallet, payment, request } = paid(100, TIMED_OUT);
    expect(refusalOf(() => request('a', 60))).toBe('payment_not_refundable');
    wallet.settle(payment);
    expect(refusalOf(() => request('a', 60))).toBe('payment_not_refundable');
    expect(request('b', 60)).toBe('processing');
    expect(refusalOf(() => request('b', 10))).toBe('idempotency_key_reused');
  });

  it('can fail long after succeeding, which alerts and makes the money refundable again', () => {
    const { wallet, payment, request, hear } = paid(100);
    request('a', 100);
    hear('a', SUCCEEDED);
    expect([hear('a', DECLINED), hear('a', SUCCEEDED)]).toEqual([['RefundFailed', 'AlertRaised'], []]);
    expect(wallet.current(payment).status).toBe('executed');
    expect(request('b', 100)).toBe('processing');
  });

  it('wait for finance when a user or an agent asks, and reserve nothing meanwhile', () => {
    const { wallet, request, approve } = paid(100);
    expect([request('a', 100, 'user'), request('b', 50, 'orchestrator'), request('c', 30, 'app')]).toEqual([
      'needs_approval',
      'needs_approval',
      'processing',
    ]);
    expect(refusalOf(() => approve('a', 'first'))).toBe('refund_exceeds_payment');
    expect(approve('b', 'first')).toEqual(['RefundApproved', 'RefundRequested']);
    expect(approve('b', 'first')).toEqual([]);
    wallet.run(declineRefund, { refundId: 'a' });
    expect(refusalOf(() => approve('a', 'first'))).toBe('refund_not_pending');
  });

  it('need a second principal above the bar, however they are split', () => {
    const { request, approve } = paid(5_000);
    expect([request('a', 2_000), request('b', 0.01)]).toEqual(['processing', 'needs_approval']);
    expect(refusalOf(() => approve('b', 'finance'))).toBe('second_principal_required');
    expect(approve('b', 'second')).toEqual(['RefundApproved', 'RefundRequested']);

    request('c', 10, 'user');
    expect([approve('c', 'first'), approve('c', 'second')]).toEqual([
      ['RefundApproved'],
      ['RefundApproved', 'RefundRequested'],
    ]);
  });
});

describe("the host's own checkout", () => {
  function authorized() {
    const wallet = Wallet.regular();
    wallet.defaultRoute = EXTERNAL_ROUTE;
    const { intent } = wallet.pay(900);
    const { paymentId } = intent;
    return {
      wallet,
      redeem: (redemption = 'first', changes = {}) =>
        wallet.run(redeemAuthorization, {
          paymentId,
          charge: { ...intent, ...changes },
          redemption,
          facts: wallet.facts,
        }),
      report: (outcome: typeof DECLINED | { status: 'succeeded'; providerRef: string }) =>
        wallet.run(reportCharge, { paymentId, outcome }),
      lapse: (seconds: number) => wallet.after(seconds).run(lapseAuthorization, { paymentId }),
    };
  }

  it('redeems once, for the merchant and amount authorized, before reporting', () => {
    const { redeem, report } = authorized();
    expect(refusalOf(() => report(SUCCEEDED))).toBe('authorization_not_redeemed');
    expect(refusalOf(() => redeem('first', { amountMinor: 901 }))).toBe('authorization_mismatch');
    expect([redeem(), redeem()]).toEqual([['AuthorizationRedeemed'], []]);
    expect(refusalOf(() => redeem('second'))).toBe('authorization_used');
    expect([report(SUCCEEDED), report(SUCCEEDED)]).toEqual([['Executed'], []]);
    expect(refusalOf(() => redeem())).toBe('authorization_used');
    expect(refusalOf(() => report(DECLINED))).toBe('outcome_conflict');
    expect(refusalOf(() => report({ status: 'succeeded', providerRef: 'ch_2' }))).toBe('outcome_conflict');
  });

  it('frees the budget when the authorization is never redeemed', () => {
    const { wallet, redeem, lapse } = authorized();
    expect([lapse(899), lapse(1)]).toEqual([[], ['PaymentCancelled']]);
    expect(refusalOf(redeem)).toBe('authorization_expired');
    expect(wallet.remaining.dailyMinor).toBe(yuan(10_000));
  });

  it('keeps the money counted, and alerts once, when the outcome is never reported', () => {
    const { wallet, redeem, report, lapse } = authorized();
    wallet.after(800);
    redeem();
    expect([lapse(899), lapse(1), lapse(1)]).toEqual([[], ['ExecutionUnknown', 'AlertRaised'], []]);
    expect(wallet.remaining.dailyMinor).toBe(yuan(9_991));
    expect(report(SUCCEEDED)).toEqual(['Executed']);
  });

  it('is stopped by a freeze that comes before the redemption', () => {
    const { wallet, redeem } = authorized();
    wallet.run(setFreeze, { frozen: true });
    expect(redeem()).toEqual(['PaymentCancelled']);
  });
});
