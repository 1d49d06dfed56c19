import { saveUser } from '#context/directory';
import { refusalOf } from '../../../../core/ledger/test/memory-stream.js';
import { DECLINED, FACTOR, TIMED_OUT, Wallet, yuan } from '../../test/wallet.js';
import { messageOf } from '../queries/reason-messages.js';
import { chooseMerchant, setFreeze, setOwnLimits, setPaymentMethod } from './controls.js';
import { proposePayment } from './propose.js';
import { EFFECTS } from './reasons.js';

const AUTO = 'authorized within_auto_limits';
const ROOMY = { velocity: { perMinute: 1_000, perDay: 1_000 } };

describe('tiers', () => {
  it.each([
    [10, AUTO],
    [10.01, 'confirm above_auto_limit'],
    [499.99, 'confirm above_auto_limit'],
    [500, 'strong large_amount above_auto_limit'],
    [5_000, 'strong large_amount above_auto_limit'],
    [5_000.01, 'rejected single_limit_exceeded large_amount above_auto_limit'],
  ])('¥%d to a merchant paid before: %s', (amount, verdict) => {
    expect(Wallet.regular().decide(yuan(amount))).toBe(verdict);
  });

  it.each([
    [{ category: 'medical' }, 'strong sensitive_category'],
    [{ category: 'financial' }, 'strong sensitive_category'],
    [{ irreversible: true }, 'strong irreversible'],
    [{ category: 'gambling' }, 'rejected category_blocked'],
    [{ blocked: true }, 'rejected merchant_blocked'],
    [{ trusted: false }, 'rejected merchant_not_listed'],
  ])('¥1 to a merchant that is now %j: %s', (change, verdict) => {
    const wallet = Wallet.regular();
    wallet.merchant = { ...wallet.merchant!, ...change };
    expect(wallet.decide(yuan(1))).toBe(verdict);
  });

  it('asks for a tap until a trusted merchant has really been paid', () => {
    const wallet = new Wallet();
    wallet.spend(yuan(1), {}, DECLINED);
    expect(wallet.decide(yuan(2))).toBe('confirm first_payment_to_merchant');
    wallet.spend(yuan(3));
    expect(wallet.decide(yuan(4))).toBe(AUTO);
  });

  it('asks for a factor on the first payment to a merchant that the user added', () => {
    const wallet = new Wallet();
    wallet.merchant = { ...wallet.merchant!, trusted: false };
    wallet.run(chooseMerchant, { merchantId: 'video', choice: 'allowed' });
    expect(wallet.decide(yuan(1))).toBe('strong first_payment_to_own_merchant');
    wallet.spend(yuan(2));
    expect(wallet.decide(yuan(3))).toBe(AUTO);
  });

  it('lets ¥100 a day through alone, not counting what the user confirmed', () => {
    const wallet = Wallet.regular().limit({}, ROOMY);
    wallet.spend(yuan(400));
    for (let count = 0; count < 10; count++) expect(wallet.decide(yuan(10))).toBe(AUTO);
    expect(wallet.decide(1)).toBe('confirm auto_daily_limit_reached');
    expect(wallet.at('2027-03-11T00:00:00+08:00').decide(yuan(10))).toBe(AUTO);
  });
});

describe('the amount check', () => {
  it.each([
    ['帮我付9块9', 990, 'CNY', AUTO],
    ['pay $1.50 for it', 150, 'USD', AUTO],
    ['付0.99元', 990, 'CNY', 'confirm amount_mismatch'],
    ['pay $1.50 for it', 150, 'CNY', 'confirm amount_mismatch'],
    ['付1.5元', 150, 'USD', 'confirm amount_mismatch'],
    ['给他转2', 200, 'USD', expect.stringMatching(/^confirm amount_(mismatch|not_stated)$/)],
    ['帮我续费会员', 900, 'CNY', 'confirm amount_not_stated'],
    ['不超过10元就买', 900, 'CNY', 'confirm amount_not_stated'],
    ['好的，确认支付', 900, 'CNY', 'confirm amount_not_stated'],
    ['别付那9元', 900, 'CNY', 'confirm words_object'],
    [null, 900, 'CNY', 'confirm amount_not_stated'],
  ])('%j against %d %s: %s', (utterance, amountMinor, currency, verdict) => {
    expect(Wallet.regular().decide(amountMinor, { utterance, currency })).toEqual(verdict);
  });

  it('records the intent, the check and the decision in that order', () => {
    const wallet = Wallet.regular();
    expect(wallet.run(proposePayment, wallet.proposal(900))).toEqual([
      'IntentRecorded',
      'AmountValidated',
      'PaymentAuthorized',
    ]);
    expect(wallet.run(proposePayment, wallet.proposal(900, { utterance: '8元' }))).toEqual([
      'IntentRecorded',
      'AmountUnverified',
      'ConfirmationRequested',
    ]);
  });
});

describe('switches', () => {
  it('lists every reason at once', () => {
    const wallet = Wallet.regular();
    wallet.run(saveUser, { paymentsEnabled: false });
    wallet.run(setFreeze, { frozen: true });
    wallet.run(setPaymentMethod, { route: null });
    wallet.merchant = undefined;
    wallet.agent = undefined;
    expect(wallet.decide(100, { currency: 'THB', utterance: null })).toBe(
      'rejected payments_disabled currency_disabled currency_unsupported user_frozen no_payment_method agent_unknown merchant_unknown amount_not_stated',
    );
  });

  it("obeys the kill switch and the user's own block", () => {
    const wallet = Wallet.regular();
    wallet.agent = { version: 2, enabled: false };
    wallet.run(chooseMerchant, { merchantId: 'video', choice: 'blocked' });
    expect(wallet.decide(100)).toBe('rejected agent_disabled merchant_blocked_by_user');
  });

  it('does not fall back to the sandbox when the provider of the user is gone', () => {
    const wallet = Wallet.regular();
    wallet.run(setPaymentMethod, { route: { provider: 'stripe', account: 'acct_1', method: 'pm_1' } });
    expect(wallet.decide(100)).toBe('rejected no_payment_method');
  });

  it('lets the user tighten with a tap, and loosen only with a factor', () => {
    const wallet = Wallet.regular();
    const setLimits = (limits: object, factor?: typeof FACTOR) =>
      wallet.run(setOwnLimits, { currency: 'CNY', limits, factor });
    setLimits({ singleMinor: 500 });
    wallet.run(setFreeze, { frozen: true });
    wallet.run(chooseMerchant, { merchantId: 'video', choice: 'blocked' });

    expect(refusalOf(() => setLimits({ singleMinor: 501 }))).toBe('factor_required');
    expect(refusalOf(() => setLimits({ dailyMinor: 1 }))).toBe('factor_required');
    expect(refusalOf(() => wallet.run(setFreeze, { frozen: false }))).toBe('factor_required');
    expect(refusalOf(() => wallet.run(chooseMerchant, { merchantId: 'video', choice: 'default' }))).toBe(
      'factor_required',
    );
    expect(wallet.decide(501)).toBe('rejected user_frozen merchant_blocked_by_user single_limit_exceeded');

    setLimits({ singleMinor: yuan(1e6) }, FACTOR);
    expect(wallet.decide(yuan(5_001))).toContain('single_limit_exceeded');
  });
});

describe('limits', () => {
  it('allows the day to be spent to the last fen, and no further', () => {
    const wallet = Wallet.regular();
    wallet.spend(yuan(5_000));
    wallet.spend(yuan(4_995));
    expect(wallet.decide(yuan(5.01))).toBe('rejected daily_limit_exceeded');
    expect(wallet.decide(yuan(5))).toBe(AUTO);
    expect(wallet.decide(100, { currency: 'USD', utterance: 'pay $1' })).toBe(AUTO);
  });

  it("ends the day and the month at the user's own midnight", () => {
    const wallet = Wallet.regular('2027-03-30T12:00:00+08:00').limit({ dailyMinor: 900, monthlyMinor: 1_000 });
    wallet.spend(900);
    expect(wallet.at('2027-03-30T23:59:59.999+08:00').decide(100)).toBe('rejected daily_limit_exceeded');
    expect(wallet.at('2027-03-31T00:00:00+08:00').decide(101)).toBe('rejected monthly_limit_exceeded');
    expect(wallet.at('2027-04-01T00:00:00+08:00').decide(900)).toBe(AUTO);
  });

  it('counts an unknown outcome, gives a decline back, and takes it again after late news', () => {
    const wallet = Wallet.regular();
    const payment = wallet.spend(900, {}, TIMED_OUT);
    expect(wallet.remaining.dailyMinor).toBe(yuan(9_991));
    wallet.settle(payment, DECLINED);
    expect(wallet.remaining).toEqual({
      dailyMinor: yuan(10_000),
      monthlyMinor: yuan(50_000),
      autoDailyMinor: yuan(100),
    });
    expect(wallet.settle(payment)).toEqual(['Executed', 'AlertRaised']);
    expect(wallet.remaining).toMatchObject({ dailyMinor: yuan(9_991), autoDailyMinor: yuan(91) });
  });

  it("does not credit today with yesterday's decline", () => {
    const wallet = Wallet.regular();
    const yesterdays = wallet.spend(900, {}, TIMED_OUT);
    wallet.after(86_400).spend(500);
    wallet.settle(yesterdays, DECLINED);
    expect(wallet.remaining).toMatchObject({ dailyMinor: yuan(9_995), monthlyMinor: yuan(49_995) });
  });

  it('gives no new day for a change of zone, neither now nor at the next midnight', () => {
    const wallet = Wallet.regular().limit({ dailyMinor: 900 });
    wallet.spend(900);
    wallet.run(saveUser, { timeZone: 'Pacific/Kiritimati' });
    expect(wallet.at('2027-03-10T23:00:00+08:00').decide(1)).toBe('rejected daily_limit_exceeded');

    wallet.run(saveUser, { timeZone: 'Asia/Bangkok' });
    wallet.at('2027-03-11T00:10:00+08:00').spend(900);
    expect(wallet.at('2027-03-11T00:10:00+07:00').decide(1)).toBe('rejected daily_limit_exceeded');
    expect(wallet.at('2027-03-12T00:00:00+07:00').decide(1)).toBe(AUTO);
  });

  it('stops the eleventh payment of a minute, whether the ten went through or wait', () => {
    const wallet = Wallet.regular();
    for (let count = 0; count < 10; count++) wallet.pay(count < 5 ? 100 : yuan(20));
    expect(wallet.after(59).decide(100)).toBe('rejected minute_velocity_exceeded');
    expect(wallet.after(1).decide(100)).toBe(AUTO);
  });

  it('limits payments a day, and how many may wait', () => {
    const wallet = Wallet.regular().limit(
      {},
      { velocity: { perMinute: 9, perDay: 3 }, confirmation: { openSeconds: 60, maxWaiting: 2 } },
    );
    wallet.pay(yuan(20));
    wallet.pay(yuan(21));
    expect(wallet.decide(yuan(22))).toBe('rejected too_many_waiting above_auto_limit');
    expect(wallet.after(60).decide(yuan(22))).toBe('confirm above_auto_limit');
    expect(wallet.decide(100)).toBe('rejected day_velocity_exceeded');
  });

  it.each([
    ['22:59', 500, false],
    ['23:00', 500, true],
    ['05:59', 500, true],
    ['06:00', 500, false],
    ['03:00', 499, false],
  ])('at %s, alerts for ¥%d: %s', (time, amount, alerts) => {
    const wallet = Wallet.regular(`2027-03-10T${time}:00+08:00`);
    const { intent } = wallet.spend(yuan(amount));
    expect(wallet.recall(intent.paymentId).some(({ event }) => event.type === 'AlertRaised')).toBe(alerts);
  });
});

it('has a whole sentence for every reason, in both languages', () => {
  for (const code of Object.keys(EFFECTS) as (keyof typeof EFFECTS)[]) {
    const reason = { code, minor: 1_000, count: 3, said: { value: '19.90', currency: 'CNY' } };
    expect(messageOf(reason, { amountMinor: 1, currency: 'CNY' }, 'en')).toMatch(/^[^{}\p{Script=Han}]+\.$/u);
    expect(messageOf(reason, { amountMinor: 1, currency: 'CNY' }, 'zh')).toMatch(/^[^{}]+。$/u);
  }
});

it.each([
  ['150.00', 'JPY', 'JPY 150'],
  ['1990.00', 'CNY', 'CNY 1,990.00'],
  ['0.50', 'JPY', 'JPY 0.50'],
  ['250.00', null, '250.00'],
])('writes the %s %s that the user said as %s', (value, currency, written) => {
  const reason = { code: 'amount_mismatch', said: { value, currency } } as const;
  expect(messageOf(reason, { amountMinor: 1, currency: 'CNY' }, 'en')).toContain(`You said ${written}, but`);
});
