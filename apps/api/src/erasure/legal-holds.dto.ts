import { HOLD_STATUSES, type HoldFilter, type HoldStatus, type HoldView } from '#oversight/erasure';
import { id, line, oneOf, Optional, Required } from '#core/validation';
import { TimedPageQuery } from '../http/paging.js';
import { Actor, Always, Nullable, Sometimes } from '../http/replies.js';

export class NewLegalHold {
  @Required(id) userId!: string;
  @Required(line(1_000), 'For staff. The user is never shown it.') reason!: string;
}

export class LegalHold implements HoldView {
  @Always('string') id!: string;
  @Always(HOLD_STATUSES) status!: HoldStatus;
  @Nullable('string', 'Null once the user has been erased.') userId!: string | null;
  @Sometimes('string', 'Only for an admin, and until the user has been erased.') reason?: string;
  @Sometimes(Actor) placedBy?: Actor;
  @Always('time') placedAt!: string;
  @Sometimes('time') releasedAt?: string;
}

export class LegalHoldQuery extends TimedPageQuery implements HoldFilter {
  @Optional(id) userId?: string;
  @Optional(oneOf(HOLD_STATUSES)) status?: HoldStatus;
}
