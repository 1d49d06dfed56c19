import { sourceFailed } from '../failures.js';
import type { Quantity } from './resources.js';

/** The unit that a field is given in, and what each unit that sources use is worth in it. */
export interface Scale {
  readonly unit: string;
  readonly factors: Readonly<Record<string, number>>;
}

const POUND = 0.45359237;

export const STEPS: Scale = {
  unit: 'steps',
  factors: { '': 1, '1': 1, steps: 1, count: 1, '/d': 1, '1/d': 1, '/(24.h)': 1, 'steps/day': 1, 'steps per day': 1 },
};
export const PER_MINUTE: Scale = {
  unit: '/min',
  factors: { '/min': 1, '1/min': 1, bpm: 1, 'beats/min': 1, 'beats/minute': 1, '/s': 60 },
};
export const PRESSURE: Scale = { unit: 'mm[Hg]', factors: { 'mm[Hg]': 1, mmHg: 1, kPa: 1 / 0.133322 } };
export const MASS: Scale = {
  unit: 'kg',
  factors: { kg: 1, g: 0.001, '[lb_av]': POUND, lb: POUND, lbs: POUND, '[oz_av]': POUND / 16 },
};
export const LENGTH: Scale = {
  unit: 'cm',
  factors: { cm: 1, m: 100, mm: 0.1, '[in_i]': 2.54, in: 2.54, '[ft_i]': 30.48 },
};
export const DURATION: Scale = {
  unit: 'min',
  factors: { min: 1, minutes: 1, 'min/d': 1, h: 60, hours: 60, 'h/d': 60, s: 1 / 60, ms: 1 / 60_000 },
};

/** Undefined when there is no exact value. An unknown unit is refused: leaving its record out would falsify a sum. */
export function inUnit({ unit, factors }: Scale, quantity: Quantity | undefined): number | undefined {
  if (typeof quantity?.value !== 'number' || quantity.comparator !== undefined) return undefined;
  // In UCUM, what stands in braces is only a remark: {steps}/d is /d.
  const given = (quantity.code ?? quantity.unit ?? '').replace(/\{[^{}]*\}/g, '');
  const factor = Object.hasOwn(factors, given) ? factors[given] : undefined;
  if (factor === undefined) throw sourceFailed('fhir', `gave a value in a unit that cannot be converted to ${unit}`);
  return factor === 1 ? quantity.value : Number((quantity.value * factor).toPrecision(10));
}
