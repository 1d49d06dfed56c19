import fc from 'fast-check';
import type { DataValue } from '#access/connectors';
import { DAY_MS, HOUR_MS } from '#core/time';
import { COMPARISONS, type Form, STATISTICS } from './forms.js';
import { type Band, minimise } from './minimise.js';
import type { Generalisation, NodeSpec } from './policy.js';

const time = { now: Date.parse('2027-03-01T12:00Z'), timeZone: 'UTC' };
const STEPS: NodeSpec = { measure: { daily: 'sum', resolution: 500 } };

const recordsOf = (days: readonly number[]) => days.map((value, day) => ({ id: `${day}`, at: day * DAY_MS, value }));
const reply = (days: readonly number[], form: Form) => minimise(recordsOf(days), form, STEPS, time).value;

const history = fc.array(fc.nat(20_000), { minLength: 1, maxLength: 7 });
const statistic = fc.constantFrom(...STATISTICS);
const question = fc.record({
  kind: fc.constant('answer' as const),
  statistic,
  comparison: fc.constantFrom(...COMPARISONS),
  threshold: fc.nat(40_000),
});
const aggregate = fc.record({ kind: fc.constant('aggregate' as const), statistic });

it('replies alike, to any question about any days, for histories in the same bands', () => {
  const property = fc.property(
    history,
    fc.nat(499),
    fc.oneof(question, aggregate),
    fc.nat(6),
    (days, shift, form, skip) => {
      const twin = days.map((steps) => steps - (steps % 500) + ((steps + shift) % 500));
      expect(reply(twin.slice(skip), form)).toEqual(reply(days.slice(skip), form));
    },
  );
  fc.assert(property, { seed: 6, numRuns: 500 });
});

it('is never wrong', () => {
  const property = fc.property(history, question, (days, form) => {
    const sum = days.reduce((a, b) => a + b);
    const all = { sum, mean: sum / days.length, min: Math.min(...days), max: Math.max(...days), latest: days.at(-1)! };
    const truth = all[form.statistic];
    const { from, to } = reply(days, { kind: 'aggregate', statistic: form.statistic }) as Band;
    expect([from <= truth + 1e-6, truth < to]).toEqual([true, true]);
    const isClose = from < form.threshold && form.threshold < to;
    expect(reply(days, form)).toBe(isClose ? null : truth >= form.threshold === (form.comparison === '>='));
  });
  fc.assert(property, { seed: 6, numRuns: 500 });
});

it.each([
  [7_999, false],
  [8_000, true],
])('answers a round threshold exactly: %i', (steps, expected) => {
  expect(reply([steps], { kind: 'answer', statistic: 'sum', comparison: '>=', threshold: 8_000 })).toBe(expected);
});

it("adds up a day by the user's own calendar", () => {
  const records = [15, 17, 20].map((hour) => ({ id: `${hour}`, at: hour * HOUR_MS, value: 1_000 }));
  const latest = (timeZone: string) =>
    minimise(records, { kind: 'aggregate', statistic: 'latest' }, STEPS, { ...time, timeZone }).value;
  expect([latest('UTC'), latest('Asia/Shanghai')]).toMatchObject([{ from: 3_000 }, { from: 2_000 }]);
});

it('gives no figure for no records, nor for records in mixed units', () => {
  const form: Form = { kind: 'aggregate', statistic: 'sum' };
  const mixed = ['kg', '[lb_av]'].map((unit) => ({ id: unit, at: 0, value: 70, unit }));
  expect(minimise([], form, STEPS, time)).toEqual({ value: null, missing: 'no_records' });
  expect(minimise(mixed, form, STEPS, time)).toEqual({ value: null, missing: 'unusable_records' });
  expect(minimise([], form, { measure: { daily: 'count', resolution: 1 } }, time).value).toEqual({ from: 0, to: 0 });
});

it.each<[Generalisation, DataValue, string | null]>([
  ['age_band', '1987-01-01', '40-49'],
  ['age_band', '1987-12-31', '40-49'],
  ['age_band', '1988', '30-39'],
  ['age_band', '15/06/1990', null],
  ['city', { line: '1 Sample Road', city: '杭州' }, '杭州'],
  ['city', '1 Sample Road, Hangzhou', null],
  ['masked_phone', '+1 (202) 555-0143', '****0143'],
  ['masked_phone', '5550', '****'],
  ['masked_email', 'sample@example.com', 's***@example.com'],
  ['masked_email', 'a@example.com', '***@example.com'],
  ['masked_email', 'not an address', null],
])('generalises to %s: %j', (generalise, value, expected) => {
  expect(minimise([{ id: '1', at: null, value }], { kind: 'generalised' }, { generalise }, time).value).toBe(expected);
});
