import type { Exchange } from '../workload/client.js';
import type { Check, Entry, Event } from './records.js';

/** How a log came to be shorter than it had been. */
export interface Loss {
  /** The last position that was kept. */
  readonly position: number;
  /** The end of the log once every instance had had time to notice. */
  readonly noticedBy?: number;
}

/** The pause that follows a loss, and what the loss has voided. */
export class Restores {
  private first: { position: number; detected: boolean } | undefined;
  private isPaused = false;

  constructor(
    private readonly loss: Loss | undefined,
    private readonly check: Check,
  ) {}

  apply({ type, detected = false }: Event, { position }: Entry): void {
    if (type === 'ServiceResumed') this.isPaused = false;
    if (type !== 'ServiceRestored') return;
    this.check(this.loss, 'a ledger that has lost nothing goes on');
    if (!this.first) this.isPaused = true;
    this.first ??= { position, detected };
  }

  /** For an event that moves money or releases data. */
  checkRunning(request: Exchange | undefined): void {
    const isNoticed = request && request.sentAt >= (this.loss?.noticedBy ?? Infinity);
    const mustStop = (this.isPaused || !this.first) && (isNoticed || this.binds(request));
    this.check(!mustStop, 'a ledger that has lost commits stops');
  }

  /** Whether what was granted at that position may have been taken back in the lost part. */
  voids(position: number, request: Exchange | undefined): boolean {
    return this.binds(request) && position <= this.loss!.position;
  }

  /** Whether the position lies beyond what the two logs share. */
  hasLost(position: number): boolean {
    return position > (this.loss?.position ?? Infinity);
  }

  /** Whether the commit may come from an instance that had yet to hear of the loss. */
  isUnaware({ position }: Entry, request: Exchange | undefined): boolean {
    return this.hasLost(position) && !this.binds(request);
  }

  checkEnd(): void {
    if (!this.loss) return;
    this.check((this.first?.position ?? Infinity) <= this.loss.noticedBy!, 'a ledger that has lost commits stops');
    this.check(!this.isPaused, 'a restored ledger resumes');
  }

  /** A running instance has five seconds to hear of a loss that another has recorded. */
  private binds(request: Exchange | undefined): boolean {
    const { first, loss } = this;
    return !!first && !!loss && (!first.detected || (request?.longBefore ?? Infinity) >= first.position);
  }
}
