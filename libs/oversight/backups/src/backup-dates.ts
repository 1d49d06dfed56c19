import type { Restore } from '#context/directory';
import { isDatedAhead } from '#core/ledger';
import { DAY_MS } from '#core/time';
import { CLOCK_MARGIN_MS } from '#oversight/operations';

/** How long a clock is assumed to stay wrong at most. */
const LONGEST_FAULT_MS = 30 * DAY_MS;

/** Works out from a backup's dates which period a restore may have lost. The clock that wrote them may have been ahead. */
export class BackupDates {
  private readonly heads = new Map<string, number>();
  private previous: number | undefined;
  private beforeGaps = Infinity;

  constructor(private readonly takenAt: number) {}

  /** Call this for each commit, in the log's order. */
  note(stream: string, at: number): void {
    this.heads.set(stream, at);
    this.beforeGaps = Math.min(this.beforeGaps, this.startOfGapTo(at));
    this.previous = at;
  }

  /** A cut-off at `now` misses what these streams granted, unless their clocks are corrected first. */
  streamsAheadOf(now: number): string[] {
    return [...this.heads].filter(([, at]) => isDatedAhead(at, now)).map(([stream]) => stream);
  }

  /** Call this only after the clocks of `streamsAheadOf` have been corrected. */
  restoreAt(now: number): Restore {
    let restoredAt = now;
    for (const at of this.heads.values()) if (!isDatedAhead(at, now)) restoredAt = Math.max(restoredAt, at);
    const latest = isDatedAhead(this.takenAt, now) ? now - LONGEST_FAULT_MS : Math.min(this.takenAt, now);
    return { backupAt: Math.min(latest, this.beforeGaps, this.startOfGapTo(this.takenAt)), restoredAt };
  }

  /** A gap between dates may be a jump of the clock, so the loss may have begun as early as the commit before the gap. */
  private startOfGapTo(at: number): number {
    const { previous = at } = this;
    return at - previous > CLOCK_MARGIN_MS && at > this.takenAt - LONGEST_FAULT_MS ? previous : Infinity;
  }
}
