import { DAY_MS, HOUR_MS } from '#core/time';
import type { Period } from '#books/statements';

/** A provider's clock and cut-off differ from ours, so a payment this near a statement's edge may be on the next. */
export const CUT_OFF_MS = HOUR_MS;
/** The cut-off when the statement does not name its time zone. No zone is more than 14 hours from UTC. */
export const UNKNOWN_ZONE_CUT_OFF_MS = CUT_OFF_MS + 14 * HOUR_MS;

export interface Covered extends Period {
  /** False when the period is only that from the first row to the last. */
  readonly stated: boolean;
  readonly marginMs: number;
}

/** The stretches of time in which whatever moved money has to be on one of the statements. */
export function certainPeriods(statements: readonly Covered[]): Period[] {
  const joined: Covered[] = [];
  for (const next of statements.toSorted((a, b) => a.from - b.from)) {
    const last = joined.at(-1);
    // The quiet between one file's last row and the next one's first is no gap, unless a whole day would fit in it.
    const slackMs = last?.stated && next.stated ? 0 : DAY_MS - 1;
    if (!last || next.from > last.to + slackMs) joined.push(next);
    else {
      const { to, stated } = next.to > last.to ? next : last;
      joined[joined.length - 1] = { from: last.from, to, stated, marginMs: Math.max(last.marginMs, next.marginMs) };
    }
  }
  return joined.map(({ from, to, marginMs }) => ({ from: from + marginMs, to: to - marginMs }));
}

export function isWithin(periods: readonly Period[], from: number, until: number): boolean {
  return periods.some((period) => period.from <= from && until < period.to);
}

/** Days since 1970, in UTC. */
export function dayOf(at: number): number {
  return Math.floor(at / DAY_MS);
}
