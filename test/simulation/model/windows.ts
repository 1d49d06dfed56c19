import type { Check, Window } from './records.js';

const HOUR = 3_600_000;
/** From one end to the next, and from an opening to its end. A change of zone can stretch a window, never shrink it. */
const SHORTEST = { day: 23 * HOUR, month: 26 * 24 * HOUR };
const LONGEST = { day: 49 * HOUR, month: 33 * 24 * HOUR };

const formats = new Map<string, Intl.DateTimeFormat>();

function localPeriod(at: number, timeZone: string, unit: 'day' | 'month'): string {
  const format = formats.get(timeZone) ?? new Intl.DateTimeFormat('sv', { timeZone, dateStyle: 'short' });
  formats.set(timeZone, format);
  return format.format(at).slice(0, unit === 'day' ? 10 : 7);
}

/** The run of windows of one limit. The ledger names each window; this holds it to the calendar. */
export class Windows {
  private endsAt = 0;
  private zone: string | undefined;

  constructor(private readonly unit: 'day' | 'month') {}

  /** The end of the window that is open, if one is. */
  openAt(at: number): number | undefined {
    return at < this.endsAt ? this.endsAt : undefined;
  }

  enter({ endsAt }: Window, at: number, zone: string, check: Check): void {
    const { unit } = this;
    if (at < this.endsAt) {
      check(endsAt === this.endsAt, 'a window keeps its end', unit);
      return;
    }
    const last = localPeriod(endsAt - 1, zone, unit);
    check(last !== localPeriod(endsAt, zone, unit), 'a window ends at local midnight', unit);
    check(endsAt - this.endsAt >= SHORTEST[unit], 'a change of zone gives no second allowance', unit);
    const moved = this.zone !== undefined && this.zone !== zone;
    const isCurrent = moved ? at < endsAt && endsAt - at <= LONGEST[unit] : last === localPeriod(at, zone, unit);
    check(isCurrent, 'a window is the current one', unit);
    this.endsAt = endsAt;
    this.zone = zone;
  }
}
