import { refusalOf } from '../../../../core/ledger/test/memory-stream.js';
import { DECLINED, FACTOR, TIMED_OUT, Wallet, yuan } from '../../test/wallet.js';
import { chooseMerchant, setFreeze } from './controls.js';
import { confirmPayment, expireConfirmation, withdrawPayment } from './confirm.js';
import { causeToCancel } from './execution.js';
import { proposePayment } from './propose.js';
import { registerQuote } from './quotes.js';

const AUTO = 'authorized within_auto_limits';
const BARE = { reference: undefined };

describe('retries', () => {
  it('decides nothing again under the same key, not even a rejection whose cause has gone', () => {
    const wallet = Wallet.regular();
    wallet.run(setFreeze, { frozen: true });
    const proposal = wallet.proposal(900);
    wallet.run(proposePayment, proposal);
    wallet.run(setFreeze, { frozen: false, factor: FACTOR });

    expect(wallet.run(proposePayment, proposal)).toEqual([]);
    expect(refusalOf(() => wallet.run(proposePayment, { ...proposal, fingerprint: 'other' }))).toBe(
      'idempotency_key_reused',
    );
  });

  it('binds a fresh key to the payment that an order has, for good', () => {
    const wallet = Wallet.regular();
    const first = wallet.pay(900, { reference: 'A100' });
    const retry = wallet.proposal(900, { reference: ' Ａ１００ ' });
    expect(wallet.run(proposePayment, retry)).toEqual(['IdempotencyKeyBound']);

    wallet.settle(first, DECLINED);

    expect(wallet.pay(900, retry.intent)).toMatchObject({ intent: first.intent, status: 'failed' });
    expect(wallet.decide(900, { reference: 'A100' })).toBe(AUTO);
  });

  it('refuses another amount for an order, but not the same number at another merchant', () => {
    const wallet = Wallet.regular();
    wallet.spend(900, { reference: 'A100' });
    expect(refusalOf(() => wallet.pay(800, { reference: 'A100' }))).toBe('reference_conflict');
    expect(refusalOf(() => wallet.pay(900, { reference: 'A100', currency: 'USD' }))).toBe('reference_conflict');
    expect(wallet.decide(800, { reference: 'A100', merchantId: 'books' })).toBe('confirm first_payment_to_merchant');
  });

  it('refuses to confirm an order whose earlier, failed payment has since gone through', () => {
    const wallet = Wallet.regular();
    const first = wallet.pay(900, { reference: 'A100' });
    wallet.settle(first, DECLINED);
    const second = wallet.pay(800, { reference: 'A100', utterance: null });
    wallet.settle(first);

    expect(second.status).toBe('needs_confirmation');
    expect(refusalOf(() => wallet.confirm(second, FACTOR))).toBe('reference_conflict');
  });

  it.each(['a-100', '#A-100', 'A100', 'A 100'])('asks before paying the order A-100 again as %s', (reference) => {
    const wallet = Wallet.regular();
    wallet.spend(900, { reference: 'A-100' });
    expect(wallet.after(3_600).decide(900, { reference })).toBe('confirm possible_duplicate');
    expect(wallet.decide(800, { reference: 'a.100' })).toBe(AUTO);
  });

  it('never pays unasked for an order that the user declined', () => {
    const wallet = Wallet.regular();
    const held = wallet.pay(900, { reference: 'A100', utterance: '先别买' });
    wallet.run(withdrawPayment, { ...held.intent, as: 'declined' });
    expect(wallet.decide(900, { reference: 'A101' })).toBe(AUTO);

    const again = wallet.after(86_400).pay(900, { reference: 'A100' });
    expect(wallet.verdict(again)).toBe('confirm declined_before');
    wallet.run(withdrawPayment, { ...again.intent, as: 'cancelled' });
    expect(wallet.confirm(wallet.pay(800, { reference: 'A100' })).reasons).toEqual([{ code: 'declined_before' }]);
  });

  it.each([
    [599, 'declined', 'confirm declined_before'],
    [600, 'declined', AUTO],
    [1, 'cancelled', AUTO],
  ] as const)('with no order number, %i s after its like was %s: %s', (seconds, as, verdict) => {
    const wallet = Wallet.regular();
    wallet.run(withdrawPayment, { ...wallet.pay(900, { ...BARE, utterance: null }).intent, as });
    expect(wallet.after(seconds).decide(900, BARE)).toBe(verdict);
  });

  it.each([
    ['neither has an order number', BARE, BARE, 'confirm possible_duplicate'],
    ['only the first has one', {}, BARE, 'confirm possible_duplicate'],
    ['only the second has one', BARE, {}, 'confirm possible_duplicate'],
    ['each has its own', {}, {}, AUTO],
  ])('the same amount again when %s', (_, first, second, verdict) => {
    const wallet = Wallet.regular();
    wallet.spend(900, first);
    expect(wallet.after(599).decide(900, second)).toBe(verdict);
  });

  it('suspects no duplicate after ten minutes or a decline, but does for as long as the outcome is unknown', () => {
    const wallet = Wallet.regular();
    wallet.spend(700, BARE, DECLINED);
    expect(wallet.decide(700, BARE)).toBe(AUTO);
    wallet.spend(800, BARE);
    wallet.spend(900, BARE, TIMED_OUT);
    expect(wallet.after(600).decide(800, BARE)).toBe(AUTO);
    expect(wallet.decide(900, BARE)).toBe('confirm possible_duplicate');
  });
});

describe('confirmation', () => {
  it('is bound to what the user saw, and works once', () => {
    const wallet = Wallet.regular();
    const held = wallet.pay(yuan(199));
    for (const other of [{ amountMinor: 199 }, { currency: 'USD' }, { merchantId: 'books' }]) {
      expect(refusalOf(() => wallet.confirm({ ...held, intent: { ...held.intent, ...other } }))).toBe(
        'confirmation_mismatch',
      );
    }
    expect(wallet.confirm(held).status).toBe('processing');
    expect(refusalOf(() => wallet.confirm(held))).toBe('payment_not_pending');
  });

  it('checks every rule again', () => {
    const wallet = Wallet.regular();
    const held = [5_000, 4_000, 3_000].map((amount) => wallet.pay(yuan(amount)));
    expect(held.map((payment) => wallet.verdict(wallet.confirm(payment, FACTOR)))).toEqual([
      'authorized large_amount above_auto_limit',
      'authorized large_amount above_auto_limit',
      'rejected daily_limit_exceeded large_amount above_auto_limit',
    ]);
  });

  it('needs a factor if the payment was strong then or is strong now', () => {
    const wallet = Wallet.regular();
    const [wasStrong, wasPlain] = [wallet.pay(yuan(600)), wallet.pay(yuan(100))];
    expect(refusalOf(() => wallet.limit({ strongFromMinor: yuan(700) }).confirm(wasStrong))).toBe('factor_required');
    expect(refusalOf(() => wallet.limit({ strongFromMinor: yuan(50) }).confirm(wasPlain))).toBe('factor_required');
    expect(refusalOf(() => wallet.confirm(wasPlain, { factorId: 'removed', type: 'pin' }))).toBe('factor_required');
  });

  it('is open for 24 hours, or less but never more', () => {
    const wallet = Wallet.regular();
    const [short, long] = [wallet.pay(yuan(20), { openSeconds: 60 }), wallet.pay(yuan(30), { openSeconds: 1e6 })];
    const expire = ({ intent }: typeof short) => wallet.run(expireConfirmation, intent);
    expect(refusalOf(() => wallet.after(60).confirm(short))).toBe('payment_not_pending');
    expect([expire(short), expire(short), expire(long)]).toEqual([['ConfirmationExpired'], [], []]);
    wallet.after(86_400 - 60);
    expect(expire(long)).toEqual(['ConfirmationExpired']);
  });

  it('cannot follow a decline, and a charge cannot be withdrawn', () => {
    const wallet = Wallet.regular();
    const held = wallet.pay(yuan(20));
    expect(wallet.run(withdrawPayment, { ...held.intent, as: 'declined' })).toEqual(['PaymentDeclined']);
    expect(refusalOf(() => wallet.confirm(held))).toBe('payment_not_pending');
    expect(refusalOf(() => wallet.run(withdrawPayment, { ...wallet.pay(100).intent, as: 'cancelled' }))).toBe(
      'payment_not_pending',
    );
  });
});

describe('an unlisted merchant', () => {
  const atStall = (changes = {}) => {
    const wallet = new Wallet();
    wallet.merchant = { ...wallet.merchant!, trusted: false, ...changes };
    return wallet;
  };

  it('is added and paid by one strong confirmation, which leaves the rejection standing', () => {
    const wallet = atStall();
    const rejected = wallet.pay(900, { reference: 'A1' });
    const confirmation = { ...rejected.intent, shown: rejected.intent, followerId: 'pay_new', facts: wallet.facts };
    expect(refusalOf(() => wallet.run(confirmPayment, confirmation))).toBe('factor_required');

    expect(wallet.run(confirmPayment, { ...confirmation, factor: FACTOR })).toEqual([
      'MerchantOfferClosed',
      'MerchantChosen',
      'IntentRecorded',
      'PaymentConfirmed',
      'PaymentAuthorized',
    ]);

    expect(wallet.current(rejected)).toMatchObject({ status: 'rejected', followedBy: 'pay_new' });
    expect(() => wallet.run(confirmPayment, { ...confirmation, factor: FACTOR })).toThrow(/already confirmed.*pay_new/);
    expect(wallet.pay(900, { reference: 'A1' })).toMatchObject({ intent: { paymentId: 'pay_new' }, tier: 'strong' });
  });

  it("is paid once, however many of the agent's retries the user confirms", () => {
    const wallet = atStall();
    const [first, retry] = [wallet.pay(900, BARE), wallet.pay(900, BARE)];
    wallet.confirm(first, FACTOR);
    for (const payment of [first, retry])
      expect(refusalOf(() => wallet.confirm(payment, FACTOR))).toBe('payment_not_pending');
  });

  it('gets no offer when anything else rejects the payment, and stays blocked if blocked since', () => {
    const blocked = atStall({ blocked: true });
    expect(refusalOf(() => blocked.confirm(blocked.pay(900), FACTOR))).toBe('payment_not_pending');

    const wallet = atStall();
    const [first, second] = [wallet.pay(900), wallet.pay(900, { merchantId: 'other' })];
    wallet.run(chooseMerchant, { merchantId: 'other', choice: 'blocked' });
    expect(refusalOf(() => wallet.confirm(second, FACTOR))).toBe('payment_not_pending');
    wallet.merchant = { ...wallet.merchant!, blocked: true };
    expect(wallet.verdict(wallet.confirm(first, FACTOR))).toBe(
      'rejected merchant_blocked first_payment_to_own_merchant',
    );
  });
});

describe('quotes', () => {
  const quoted = (amountMinor = 900) => {
    const wallet = Wallet.regular();
    wallet.run(registerQuote, {
      quoteId: 'quo_1',
      fingerprint: '',
      merchantId: 'video',
      amountMinor,
      currency: 'CNY',
      sealedItems: '',
      validSeconds: 600,
    });
    return wallet;
  };
  const FROM_QUOTE = { quoteId: 'quo_1', utterance: '帮我续费会员', reference: undefined };

  it.each([
    ['帮我续费会员', AUTO],
    [null, 'confirm not_ordered'],
    ['下一集多少钱？', 'confirm not_ordered'],
    ['续费，9元', AUTO],
    ['续费，8元', 'confirm amount_mismatch'],
    ['不超过9元就续费', AUTO],
    ['renew it if it is under ¥10', AUTO],
    ['renew it if it is under ¥9', 'confirm amount_above_ceiling'],
    ['renew it if it is under $10', 'confirm amount_above_ceiling'],
    ['先别买', 'confirm words_object'],
    ['这个是5元还是6元？', 'confirm not_ordered'],
    ['续费，5元，6元', 'confirm words_unclear'],
  ])('a quote of ¥9 with the words %j: %s', (utterance, verdict) => {
    expect(quoted().decide(900, { ...FROM_QUOTE, utterance })).toBe(verdict);
  });

  it('vouches only for its own merchant and amount, while it lasts', () => {
    const wallet = quoted();
    expect(wallet.run(proposePayment, wallet.proposal(901, FROM_QUOTE))).toEqual([
      'IntentRecorded',
      'AmountUnverified',
      'PaymentRejected',
    ]);
    expect(wallet.decide(900, { ...FROM_QUOTE, merchantId: 'books' })).toMatch(/^rejected quote_mismatch/);
    expect(wallet.decide(900, { ...FROM_QUOTE, quoteId: 'quo_2' })).toBe('rejected quote_unknown');
    expect(wallet.after(600).decide(900, FROM_QUOTE)).toBe('rejected quote_expired');
  });

  it('is paid once: again only after a declined card, and never after a no from the user', () => {
    const wallet = quoted(yuan(199));
    wallet.spend(yuan(199), FROM_QUOTE, DECLINED);
    const second = wallet.pay(yuan(199), FROM_QUOTE);
    expect(second).toMatchObject({ status: 'needs_confirmation', expiresAt: wallet.now + 600_000 });
    expect(wallet.pay(yuan(199), FROM_QUOTE)).toEqual(second);
    wallet.run(withdrawPayment, { ...second.intent, as: 'declined' });
    expect(wallet.decide(yuan(199), FROM_QUOTE)).toBe('rejected quote_used above_auto_limit');
  });
});

describe("a provider's word", () => {
  it('changes nothing when it is repeated or comes after success', () => {
    const wallet = Wallet.regular();
    const payment = wallet.pay(900);
    const said = [TIMED_OUT, TIMED_OUT, undefined, undefined, DECLINED, TIMED_OUT].map((outcome) =>
      wallet.settle(payment, outcome),
    );
    expect(said).toEqual([['ExecutionUnknown'], [], ['Executed'], [], [], []]);
  });

  it('is ignored when another instance has since prepared the charge that counts', () => {
    const wallet = Wallet.regular();
    const payment = wallet.pay(900);
    expect(wallet.settle(payment, { status: 'prepared', providerRef: 'pi_1' })).toEqual(['ChargePrepared']);
    expect(wallet.settle(payment, { status: 'prepared', providerRef: 'pi_2' })).toEqual([]);
    expect(wallet.settle(payment, { status: 'cancelled' })).toEqual([]);
    expect(wallet.settle(payment, { status: 'cancelled' }, 'pi_1')).toEqual(['PaymentCancelled']);
  });

  it('is sought by charging again only while the authorization is fresh and nothing has stopped it', () => {
    const wallet = Wallet.regular();
    const payment = wallet.spend(900, {}, TIMED_OUT);
    expect(causeToCancel(wallet.after(599), payment, wallet.facts)).toBeUndefined();
    expect(causeToCancel(wallet, payment, { ...wallet.facts, agent: { version: 2, enabled: false } })).toBe(
      'stopped_before_charging',
    );
    expect(causeToCancel(wallet.after(1), payment, wallet.facts)).toBe('not_charged_in_time');
  });
});
