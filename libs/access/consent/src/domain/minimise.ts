import type { DataRecord, DataValue } from '#access/connectors';
import { periodAt, toIso } from '#core/time';
import type { Form, Question, Statistic } from './forms.js';
import type { Generalisation, Measure, NodeSpec } from './policy.js';

const AGE_BAND_YEARS = 10;
const SHOWN_DIGITS = 4;
/** A shorter number would be mostly given away by its last digits. */
const MIN_DIGITS_TO_SHOW_ANY = 8;

/** The true value lies from `from` up to, but not including, `to`. For a count, both are the count. */
export interface Band {
  readonly from: number;
  readonly to: number;
}

export interface RawRecord extends Omit<DataRecord, 'at'> {
  readonly at: string | null;
}

export type Disclosed = readonly RawRecord[] | (Band & { readonly unit?: string }) | boolean | string | null;

interface Disclosure {
  readonly value: Disclosed;
  /** Why there is no value. */
  readonly missing?: 'no_records' | 'unusable_records' | 'too_close_to_tell';
}

export interface LocalTime {
  readonly now: number;
  readonly timeZone: string;
}

/** Turns a field's records, oldest first, into the form that was permitted. */
export function minimise(records: readonly DataRecord[], form: Form, spec: NodeSpec, time: LocalTime): Disclosure {
  if (form.kind === 'raw')
    return {
      value: records.map(({ id, at, value, unit }) => ({ id, at: at === null ? null : toIso(at), value, unit })),
    };
  const nothing = { value: null, missing: records.length === 0 ? 'no_records' : 'unusable_records' } as const;
  if (form.kind === 'generalised') {
    const latest = records.at(-1);
    const value = latest && spec.generalise && GENERALISERS[spec.generalise](latest.value, time);
    return value ? { value } : nothing;
  }
  const band = spec.measure && bandOf(records, spec.measure, form.statistic, time.timeZone);
  if (!band) return nothing;
  if (form.kind === 'answer') return answer(band, form);
  return { value: { ...band, unit: spec.measure.daily === 'count' ? undefined : records[0]?.unit } };
}

/**
 * Each day is blurred to its band before anything is computed from it. So whatever is asked, by however many tasks,
 * about whichever dates, two histories whose days fall in the same bands give the same replies.
 */
function bandOf(
  records: readonly DataRecord[],
  { daily, resolution }: Measure,
  statistic: Statistic,
  timeZone: string,
): Band | undefined {
  if (records.length === 0) return daily === 'count' && statistic === 'sum' ? { from: 0, to: 0 } : undefined;
  const days: number[][] = [];
  let dayEndsAt = -Infinity;
  for (const { at, value, unit } of records) {
    const amount = daily === 'count' ? 1 : value;
    if (at === null || typeof amount !== 'number' || (daily !== 'count' && unit !== records[0]?.unit)) return undefined;
    if (at >= dayEndsAt) {
      dayEndsAt = periodAt(at, timeZone, 'day').endsAt;
      days.push([]);
    }
    days.at(-1)?.push(amount);
  }
  const steps = days.map((amounts) =>
    Math.floor(tidy(COMBINE[daily === 'mean' ? 'mean' : 'sum'](amounts) / resolution)),
  );
  const width = daily === 'count' && resolution === 1 ? 0 : 1;
  const combined = (offset: number): number =>
    tidy(COMBINE[statistic](steps.map((step) => step + offset)) * resolution);
  return { from: combined(0), to: combined(width) };
}

/** Drops the noise of binary fractions, which would put 0.3 in the band below it. */
function tidy(value: number): number {
  return Number(value.toPrecision(14));
}

const sum = (values: readonly number[]): number => values.reduce((total, value) => total + value, 0);

const COMBINE: Record<Statistic, (values: readonly number[]) => number> = {
  sum,
  mean: (values) => sum(values) / values.length,
  min: (values) => Math.min(...values),
  max: (values) => Math.max(...values),
  latest: (values) => values.at(-1) ?? NaN,
};

/** A threshold inside the band gets no answer, because a guess could be wrong. */
function answer({ from, to }: Band, { comparison, threshold }: Question): Disclosure {
  if (from < threshold && threshold < to) return { value: null, missing: 'too_close_to_tell' };
  return { value: from >= threshold === (comparison === '>=') };
}

const textOf = (value: DataValue | undefined): string => (typeof value === 'string' ? value : '');

const GENERALISERS: Record<Generalisation, (value: DataValue, time: LocalTime) => string | undefined> = {
  /** Uses the year alone. A band that changed on the birthday would give the date to an agent that asks daily. */
  age_band(value, { now, timeZone }) {
    const born = /^\d{4}(?=$|-)/.exec(textOf(value))?.[0];
    const age = parseInt(periodAt(now, timeZone, 'year').date) - Number(born);
    const from = age - (age % AGE_BAND_YEARS);
    return age >= 0 ? `${from}-${from + AGE_BAND_YEARS - 1}` : undefined;
  },
  city: (value) => (typeof value === 'object' ? textOf(value.city) : undefined),
  masked_phone(value) {
    const digits = typeof value === 'object' ? '' : String(value).normalize('NFKC').replace(/\D/g, '');
    return digits && `****${digits.length < MIN_DIGITS_TO_SHOW_ANY ? '' : digits.slice(-SHOWN_DIGITS)}`;
  },
  masked_email(value) {
    const [, initial = '', domain] = /^(?:([^@\s])[^@\s]{2,}|[^@\s]+)@([^@\s]+)$/u.exec(textOf(value).trim()) ?? [];
    return domain && `${initial}***@${domain}`;
  },
};
