import type { NodeSpec } from './policy.js';

export const STATISTICS = ['sum', 'mean', 'min', 'max', 'latest'] as const;
export type Statistic = (typeof STATISTICS)[number];

export const COMPARISONS = ['>=', '<'] as const;

export interface Question {
  /** Taken over the field's daily values. */
  readonly statistic: Statistic;
  readonly comparison: (typeof COMPARISONS)[number];
  readonly threshold: number;
}

/** How much of a field is asked for. */
export type Form =
  | { readonly kind: 'raw' }
  | { readonly kind: 'generalised' }
  | { readonly kind: 'aggregate'; readonly statistic: Statistic }
  | ({ readonly kind: 'answer' } & Question);

export const FORM_KINDS = ['raw', 'generalised', 'aggregate', 'answer'] as const;
export const RAW: Form = { kind: 'raw' };

/** Gives equal forms the same key. */
export function formKey(form: Form): string {
  if (form.kind === 'answer') return `${form.statistic} ${form.comparison} ${form.threshold}`;
  return form.kind === 'aggregate' ? form.statistic : form.kind;
}

export function offers({ measure, generalise }: NodeSpec, { kind }: Form): boolean {
  return kind === 'raw' || (kind === 'generalised' ? generalise : measure) !== undefined;
}

/** Dates in the user's time zone, both inclusive. An end that is left out is open. */
export interface DateRange {
  readonly from?: string;
  readonly to?: string;
}

const EARLIEST = '0000-00-00';
const LATEST = '9999-99-99';

export function contains(outer: DateRange, inner: DateRange): boolean {
  return (outer.from ?? EARLIEST) <= (inner.from ?? EARLIEST) && (outer.to ?? LATEST) >= (inner.to ?? LATEST);
}

/** Undefined when they have no day in common. */
export function intersection(a: DateRange, b: DateRange): DateRange | undefined {
  const from = (a.from ?? EARLIEST) > (b.from ?? EARLIEST) ? a.from : b.from;
  const to = (a.to ?? LATEST) < (b.to ?? LATEST) ? a.to : b.to;
  return (from ?? EARLIEST) <= (to ?? LATEST) ? { from, to } : undefined;
}

export function isOpen({ from, to }: DateRange): boolean {
  return from === undefined && to === undefined;
}
