import type { Money } from '#core/money';
import type { Subject } from './matching.js';
import type { Report, Total } from './runs.js';

export type RunningTotal = { -readonly [Field in keyof Total]: Total[Field] };

/** The part of a report that is counted payment by payment. It is plain data, so that a checkpoint can hold it. */
export interface RunCounts extends Record<'matched' | 'inTransit' | 'unknown', RunningTotal[]> {
  settled: number;
  breaks: { -readonly [Kind in keyof Report['breaks']]: number };
}

export function emptyCounts(): RunCounts {
  return { matched: [], inTransit: [], unknown: [], settled: 0, breaks: {} };
}

export function addTo(totals: RunningTotal[], subject: Subject, { amountMinor, currency }: Money): void {
  const total = totals.find((candidate) => candidate.subject === subject && candidate.currency === currency);
  if (total) {
    total.count += 1;
    total.amountMinor += amountMinor;
    return;
  }
  totals.push({ subject, currency, count: 1, amountMinor });
  totals.sort((a, b) => (a.subject + a.currency < b.subject + b.currency ? -1 : 1));
}
