import { refusalOf } from '../../../../core/ledger/test/memory-stream.js';
import { type Asked, DECLINED, FACTOR, TIMED_OUT, Wallet, yuan } from '../../test/wallet.js';
import { setFreeze } from './controls.js';
import { causeToCancel } from './execution.js';
import { endMandate, grantMandate, type MandateTerms, proposeMandate } from './mandates.js';

const mandateId = 'man_1';
const UNDER: Asked = { mandateId, utterance: null };
const WITHIN = 'authorized within_mandate';

function propose(wallet: Wallet, changes: Partial<MandateTerms> = {}) {
  const expiresAt = wallet.now + 700 * 86_400_000;
  const terms = {
    agentId: 'assistant',
    merchantIds: ['video'],
    currency: 'CNY',
    maxPerPaymentMinor: yuan(199),
    budgetMinor: yuan(199),
    period: 'month' as const,
    maxCount: 100,
    expiresAt,
  };
  wallet.run(proposeMandate, { mandateId, fingerprint: '', terms: { ...terms, ...changes } });
  return wallet;
}

function granted(changes?: Partial<MandateTerms>, wallet = new Wallet()) {
  propose(wallet, changes).run(grantMandate, { mandateId, factor: FACTOR });
  return wallet;
}

it('does nothing until the user grants it with a factor, in time', () => {
  const wallet = propose(new Wallet());
  expect(wallet.decide(100, UNDER)).toBe('rejected mandate_not_granted');
  expect(refusalOf(() => wallet.run(grantMandate, { mandateId, factor: undefined }))).toBe('factor_required');
  expect(refusalOf(() => wallet.after(86_400).run(grantMandate, { mandateId, factor: FACTOR }))).toBe(
    'mandate_not_pending',
  );
});

it('cannot be proposed already expired, or for ever', () => {
  expect(refusalOf(() => propose(new Wallet(), { expiresAt: 1 }))).toBe('mandate_expiry_invalid');
  expect(refusalOf(() => propose(new Wallet(), { expiresAt: Date.parse('2099-01-01') }))).toBe(
    'mandate_expiry_invalid',
  );
});

it('asks nothing and needs no words, even at an unlisted medical merchant, and leaves the automatic allowance alone', () => {
  const wallet = granted();
  wallet.merchant = { ...wallet.merchant!, trusted: false, category: 'medical' };
  expect(wallet.decide(yuan(199), UNDER)).toBe(WITHIN);
  expect(wallet.remaining).toMatchObject({ autoDailyMinor: yuan(100), dailyMinor: yuan(10_000 - 199) });
});

it.each<[Asked, string]>([
  [{ agentId: 'other' }, 'rejected mandate_mismatch'],
  [{ merchantId: 'books' }, 'rejected mandate_mismatch'],
  [{ currency: 'USD' }, 'rejected mandate_mismatch'],
  [{ amountMinor: yuan(199.01) }, 'rejected mandate_cap_exceeded mandate_budget_exceeded'],
  [{ utterance: '续费，99元' }, 'confirm amount_mismatch'],
  [{ utterance: '先别续费了' }, 'confirm words_object'],
])('does not cover %j', (asked, verdict) => {
  expect(granted().decide(yuan(199), { ...UNDER, ...asked })).toBe(verdict);
});

it('still answers to hard limits, blocks and the duplicate check', () => {
  const wallet = granted({ budgetMinor: yuan(1_000) }).limit({ dailyMinor: yuan(400) });
  wallet.spend(yuan(199), { ...UNDER, reference: undefined });
  expect(wallet.decide(yuan(199), { ...UNDER, reference: undefined })).toBe('confirm not_ordered possible_duplicate');
  wallet.spend(yuan(198), UNDER);
  wallet.run(setFreeze, { frozen: true });
  wallet.merchant = { ...wallet.merchant!, blocked: true };
  expect(wallet.decide(yuan(4), UNDER)).toBe('rejected user_frozen merchant_blocked daily_limit_exceeded');
});

it('renews without words only what the host has marked as due', () => {
  const wallet = granted();
  expect(wallet.decide(300, { ...UNDER, reference: undefined })).toBe(WITHIN);
  expect(wallet.after(3_600).decide(100, { ...UNDER, reference: undefined })).toBe('confirm not_ordered');
  expect(wallet.decide(200, UNDER)).toBe(WITHIN);
});

it.each<[string, Partial<MandateTerms>]>([
  ['budget', { budgetMinor: 1_000 }],
  ['count', { maxCount: 1 }],
])('is not got round by leaving out its id once its %s is spent', (_, terms) => {
  const wallet = granted(terms);
  wallet.merchant = { version: 2, category: 'digital', trusted: true, irreversible: false, blocked: false };
  wallet.spend(900, UNDER);
  expect(wallet.decide(500)).toBe('confirm mandate_spent');
  expect(wallet.decide(500, { agentId: 'other' })).toBe('authorized within_auto_limits');
  wallet.run(endMandate, { mandateId });
  expect(wallet.decide(400)).toBe('authorized within_auto_limits');
});

it('holds budget and count while an outcome is unknown, and gets them back from a decline', () => {
  const wallet = granted({ maxCount: 1 });
  const payment = wallet.spend(yuan(199), UNDER, TIMED_OUT);
  expect(wallet.decide(1, UNDER)).toBe('rejected mandate_budget_exceeded mandate_count_exceeded');
  wallet.settle(payment, DECLINED);
  wallet.spend(yuan(199), UNDER);
  expect(wallet.after(40 * 86_400).decide(1, UNDER)).toBe('rejected mandate_count_exceeded');
});

it('stops at revocation, also for a payment that was waiting', () => {
  const wallet = granted();
  const waiting = wallet.pay(yuan(199), { ...UNDER, utterance: '付99元' });
  expect(wallet.run(endMandate, { mandateId })).toEqual(['MandateRevoked']);
  expect(wallet.decide(1, UNDER)).toBe('rejected mandate_revoked');
  expect(wallet.verdict(wallet.confirm(waiting))).toBe('rejected mandate_revoked amount_mismatch');
});

it('lets a payment authorized just before its expiry be charged', () => {
  const wallet = new Wallet();
  const payment = granted({ expiresAt: wallet.now + 1_000 }, wallet).pay(100, UNDER);
  expect(wallet.after(1).decide(100, UNDER)).toBe('rejected mandate_expired');
  expect(causeToCancel(wallet, payment, wallet.facts)).toBeUndefined();
  expect(wallet.settle(payment)).toEqual(['Executed']);
});

it.each([
  ['a 31-day month', 'month', 'Asia/Shanghai', '2027-01-31T23:00+08:00', '2027-02-01T00:00+08:00'],
  ['February', 'month', 'Asia/Shanghai', '2027-02-01T00:00+08:00', '2027-03-01T00:00+08:00'],
  ['a leap February', 'month', 'Asia/Shanghai', '2028-02-28T12:00+08:00', '2028-03-01T00:00+08:00'],
  [
    'a month in which the clocks go forward',
    'month',
    'America/New_York',
    '2027-03-01T00:00-05:00',
    '2027-04-01T00:00-04:00',
  ],
  ['a 23-hour day', 'day', 'America/New_York', '2027-03-14T00:00-05:00', '2027-03-15T00:00-04:00'],
  ['a 25-hour day', 'day', 'Europe/London', '2027-10-31T00:00+01:00', '2027-11-01T00:00+00:00'],
  ['a day whose end is skipped', 'day', 'America/Havana', '2027-03-13T12:00-05:00', '2027-03-14T01:00-04:00'],
  ['a day whose start is skipped', 'day', 'America/Havana', '2027-03-14T12:00-04:00', '2027-03-15T00:00-04:00'],
  ['a day whose end comes twice', 'day', 'America/Havana', '2027-11-06T12:00-04:00', '2027-11-07T00:00-04:00'],
  ['a week', 'week', 'Australia/Lord_Howe', '2027-03-30T12:00+11:00', '2027-04-05T00:00+10:30'],
  ['a year', 'year', 'Pacific/Kiritimati', '2027-06-01T12:00+14:00', '2028-01-01T00:00+14:00'],
] as const)('renews its budget at the end of %s', (_, period, timeZone, start, end) => {
  const wallet = granted({ period }, new Wallet(start, { timeZone }));
  wallet.spend(yuan(199), UNDER);
  expect(wallet.at(end).after(-0.001).decide(1, UNDER)).toBe('rejected mandate_budget_exceeded');
  expect(wallet.at(end).decide(yuan(199), UNDER)).toBe(WITHIN);
});
