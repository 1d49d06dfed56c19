import type { Check, Window } from './records.js';

const HOUR = 3_600_000;
/** From one end to the next, and from an opening to its end. A change of zone can stretch a window, never shrink it. */
const SHORTEST = { day: 23 * HOUR, month: 26 * 24 * HOUR };
const LONGEST = { day: 49 * HOUR, month: 33 * 24 * HOUR };

const formats = new Map<string, Intl.DateTimeFormat>();

export function localPeriod(at: number, timeZone: string, unit: 'day' | 'month'): string {
  const format = formats.get(timeZone) ?? new Intl.DateTimeFormat('sv', { timeZone, dateStyle: 'short' });
  formats.set(timeZone, format);
  return format.format(at).slice(0, unit === 'day' ? 10 : 7);
}

/** The first moment after `at` that is in another local day or month. */
function endOfPeriod(at: number, zone: string, unit: 'day' | 'month'): number {
  let [inside, outside] = [at, at + LONGEST[unit]];
  while (outside - inside > 1) {
    const middle = Math.floor((inside + outside) / 2);
    if (localPeriod(middle, zone, unit) === localPeriod(at, zone, unit)) inside = middle;
    else outside = middle;
  }
  return outside;
}

/** The run of windows of one limit. The ledger names each window; this holds it to the calendar. */
export class Windows {
  private endsAt = 0;
  private zone: string | undefined;
  /** For each correction of the clock: the windows that were open then or later, and the one that it went back to. */
  private readonly corrections: { ends: number[]; backTo: number }[] = [];
  private readonly ends = new Set<number>();

  constructor(private readonly unit: 'day' | 'month') {}

  /** Whether what was spent in the window with this end counts at that time. */
  counts(endsAt: number | undefined, at: number): boolean {
    if (this.corrections.length === 0) return at < this.endsAt && endsAt === this.endsAt;
    const open = endOfPeriod(at, this.zone!, this.unit);
    return endsAt === open || this.corrections.some(({ ends, backTo }) => backTo === open && ends.includes(endsAt!));
  }

  /** Whether the clock had run ahead into the window of that time. The ledger may then count more in it, to be safe. */
  wasEnteredEarly(at: number): boolean {
    return this.corrections.some(
      ({ ends, backTo }) => at >= backTo && ends.includes(endOfPeriod(at, this.zone!, this.unit)),
    );
  }

  /** What was spent while the clock ran ahead was really spent by now. */
  goBack(at: number): void {
    if (this.endsAt <= at) return;
    this.endsAt = endOfPeriod(at, this.zone!, this.unit);
    this.corrections.push({ ends: [...this.ends].filter((end) => end > at), backTo: this.endsAt });
  }

  enter({ endsAt }: Window, at: number, zone: string, check: Check): void {
    const { unit } = this;
    this.ends.add(endsAt);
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
