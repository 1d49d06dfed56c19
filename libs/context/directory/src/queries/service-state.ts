import { Injectable } from '@nestjs/common';
import { Configuration, type Followed } from '#core/ledger';
import { Refusal } from '#core/refusal';
import { type RestoreFacts, type PauseState, serviceStateSlice } from '../domain/service-state.js';

const RETRY_PAUSED_SECONDS = 30;

export function servicePaused(message: string): Refusal {
  return new Refusal('unavailable', 'service_paused', message, { retryAfterSeconds: RETRY_PAUSED_SECONDS });
}

export const COMMITS_LOST =
  'The database has lost commits, as in a failover, so the service has paused itself. An operator must run `countersign compare` and then `countersign resume`.';

/** Whether the service is paused, and what a restore has voided. */
@Injectable()
export class ServiceState {
  readonly followed: Followed<PauseState>;
  private ownFault: string | undefined;

  constructor(configuration: Configuration) {
    this.followed = configuration.follow(serviceStateSlice);
  }

  /** Never refuses, because signing in and freezing must work while the service is paused or this state is stale. */
  get lastKnown(): Readonly<PauseState> {
    return this.followed.lastKnown;
  }

  /** Why the ledger cannot be trusted, if it cannot. The text is shown to unauthenticated callers. */
  get fault(): string | undefined {
    return this.lastKnown.unchecked?.detected ? COMMITS_LOST : this.ownFault;
  }

  /** Pauses this instance alone, at once and without the log, until it is called with no fault. */
  pauseLocally(fault: string | undefined): void {
    this.ownFault = fault;
  }

  /** A job checks this before an outside call. Stale state counts as paused. */
  get isPaused(): boolean {
    return !this.followed.isCurrent || this.lastKnown.pausedAt !== undefined || this.ownFault !== undefined;
  }

  /**
   * Returns the facts for a decision that moves money or releases data, or refuses while paused. The refusal is not
   * recorded, because after a restore the request may be a retry of one that succeeded in the lost part of the log.
   */
  admit(): RestoreFacts {
    const { pausedAt, voidBefore } = this.followed.current;
    const { fault } = this;
    if (fault !== undefined) throw servicePaused(`${fault} Nothing was recorded. Send the same request later.`);
    if (pausedAt !== undefined)
      throw servicePaused('An operator has paused the service. Nothing was recorded. Send the same request later.');
    return { voidBefore };
  }
}
