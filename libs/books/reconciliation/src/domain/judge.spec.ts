import { DAY_MS, HOUR_MS } from '#core/time';
import { comparisonsOf, type LedgerItem, type Observation } from './matching.js';
import { certainPeriods, isWithin } from './coverage.js';
import { type Evidence, judge } from './judge.js';

const money = { amountMinor: 100, currency: 'CNY' };
const paid: LedgerItem = { subject: 'payment', standing: 'paid', ...money, ref: 'pi_1', at: 5, until: 6 };
const refund = (id: string): LedgerItem => ({ ...paid, subject: 'refund', refund: id, ref: id });
const row = (changes: Partial<Observation> = {}): Observation => {
  return {
    side: 'statement',
    subject: 'payment',
    standing: 'paid',
    ...money,
    at: 5,
    ref: 'pi_1',
    label: 'ch_1',
    ...changes,
  };
};
const looseRefund = (label: string) => row({ subject: 'refund', ref: undefined, label, loose: true });

function verdicts(items: LedgerItem[], observations: Observation[], changes: Partial<Evidence> = {}) {
  const evidence = {
    paymentId: 'pay',
    range: { from: 0, to: 10 },
    now: 10,
    hasApi: false,
    isDue: () => true,
    breaks: [],
    ...changes,
  };
  return comparisonsOf(items, observations)
    .map((one) => judge(one, evidence))
    .map(({ findings, state }) => state ?? findings.map(({ kind }) => kind).join());
}

it('places refunds that have no ids by their amounts, one row each', () => {
  const items = [paid, refund('a'), refund('b')];
  expect(verdicts(items, [row(), looseRefund('1')])).toEqual(['matched', 'matched', 'missing_in_statement']);
  expect(verdicts(items, [row(), ...['1', '2', '3'].map(looseRefund)])).toEqual([
    'matched',
    'matched',
    'matched',
    'missing_in_ledger',
  ]);
});

it("does not take a row with another's id for our refund of the same amount", () => {
  const theirs = row({ subject: 'refund', ref: 're_other', label: 're_other' });
  expect(verdicts([paid, refund('a')], [row(), theirs])).toEqual([
    'matched',
    'missing_in_statement',
    'missing_in_ledger',
  ]);
});

it('waits a day for the outcome of what a statement shows as paid', () => {
  const unknown = [{ ...paid, standing: 'unknown' as const }];
  expect(verdicts(unknown, [row()])).toEqual(['unknown']);
  expect(verdicts(unknown, [row()], { now: 2 * DAY_MS })).toEqual(['status_differs']);
});

it('accepts a failed refund whose reversal is on a later statement, if the provider agrees that it failed', () => {
  const items = [paid, { ...refund('a'), standing: 'unpaid' as const }];
  const listed = row({ subject: 'refund', ref: 'a', label: 'a' });
  expect(verdicts(items, [row(), listed])).toEqual(['matched', 'status_differs']);
  expect(verdicts(items, [row(), listed, { ...listed, side: 'provider', standing: 'unpaid' }])).toEqual([
    'matched',
    '',
  ]);
});

describe('what statements cover', () => {
  const hours = (from: number, to: number, stated: boolean) => ({
    from: from * HOUR_MS,
    to: to * HOUR_MS,
    stated,
    marginMs: HOUR_MS,
  });
  const covers = (hour: number, ...statements: ReturnType<typeof hours>[]) =>
    isWithin(certainPeriods(statements), hour * HOUR_MS, hour * HOUR_MS);

  it('leaves out the cut-off until the neighbouring statement is there', () => {
    expect([0.5, 12, 23.5].map((hour) => covers(hour, hours(0, 24, true)))).toEqual([false, true, false]);
    expect(covers(23.5, hours(24, 48, true), hours(0, 24, true))).toBe(true);
  });

  it('bridges a quiet night, but neither a missing day nor a gap between stated periods', () => {
    expect(covers(23, hours(9, 18, false), hours(33, 42, false))).toBe(true);
    expect(covers(36, hours(9, 18, false), hours(57, 66, false))).toBe(false);
    expect(covers(23, hours(0, 18, true), hours(30, 48, true))).toBe(false);
  });
});
