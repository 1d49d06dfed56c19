import { type CalendarUnit, HOUR_MS, periodAt } from '#core/time';

/** A limit's window. Its end is fixed when it opens, and is recorded, so a change of zone cannot move it. */
export interface Window {
  readonly date: string;
  readonly endsAt: number;
  readonly timeZone: string;
}

/**
 * After a change of zone, the new zone's midnight can follow the last window's end by minutes. Ending there would
 * hand out a second allowance, so a boundary this soon after is passed over. No two zones are 27 hours apart.
 */
const TOO_SOON_MS: Record<CalendarUnit, number> = {
  day: 23 * HOUR_MS - 1,
  week: 27 * HOUR_MS,
  month: 27 * HOUR_MS,
  year: 27 * HOUR_MS,
};

/** The window that is open now: the last one if it has not ended, and otherwise a new one. */
export function windowAt(now: number, last: Window | undefined, timeZone: string, unit: CalendarUnit): Window {
  if (last && now < last.endsAt) return last;
  const from = last && last.timeZone !== timeZone ? Math.max(now, last.endsAt + TOO_SOON_MS[unit]) : now;
  const { date, endsAt } = periodAt(from, timeZone, unit);
  return { date, endsAt, timeZone };
}

/** A clock that runs ahead opens false windows. Enough earlier ones are kept that the real one survives its correction. */
const MAX_OTHER_WINDOWS = 4;

/** What has been used of one window. Beside the open one, the last few others are kept in case the clock goes back. */
export interface WindowUse {
  endsAt: number;
  window?: Window;
  /** After a correction of the clock: the end of a second window that this use counts in. */
  alsoIn?: number;
}

/** Opens a window and returns its use. A window that has been open before keeps its use, and gets no fresh allowance. */
export function enterWindow<Use extends WindowUse>(
  open: Use,
  others: Use[],
  window: Window,
  unused: (window: Window) => Use,
): Use {
  if (open.endsAt === window.endsAt) return open;
  const index = others.findIndex(({ endsAt }) => endsAt === window.endsAt);
  const [known] = index < 0 ? [] : others.splice(index, 1);
  if (open.window && others.push(open) > MAX_OTHER_WINDOWS) others.shift();
  if (known && (known.alsoIn ?? Infinity) < known.endsAt) known.alsoIn = undefined;
  return known ?? unused(window);
}

/**
 * For a clock that has gone back to `at`. What was used in later windows was really used by now, so it counts in the window
 * of `at` too. If nothing was ever used in that one, the clock may only now be wrong, so it counts the other way as well.
 */
export function returnToWindow<Use extends WindowUse>(
  open: Use,
  others: Use[],
  at: number,
  unit: CalendarUnit,
  unused: (window: Window) => Use,
): Use {
  if (!open.window || open.endsAt <= at) return open;
  const window = windowAt(at, undefined, open.window.timeZone, unit);
  for (const use of [open, ...others])
    if (use.endsAt !== window.endsAt && Math.min(use.endsAt, use.alsoIn ?? Infinity) > at) use.alsoIn = window.endsAt;
  return enterWindow(open, others, window, () => ({ ...unused(window), alsoIn: open.endsAt }));
}

/** The uses that count at `now`. Unless the clock has been corrected, that is the open one or none. */
export function usesAt<Use extends Readonly<WindowUse>>(
  now: number,
  open: Use,
  others: readonly Use[],
  current: () => Window,
): Use[] {
  if (!others.some(({ endsAt, alsoIn = 0 }) => now < Math.max(endsAt, alsoIn)) && open.alsoIn === undefined)
    return now < open.endsAt ? [open] : [];
  const { endsAt } = current();
  return [open, ...others].filter((use) => use.endsAt === endsAt || use.alsoIn === endsAt);
}

export function useEnding<Use extends WindowUse>(endsAt: number, open: Use, others: readonly Use[]): Use | undefined {
  return open.endsAt === endsAt ? open : others.find((use) => use.endsAt === endsAt);
}
