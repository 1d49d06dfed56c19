import { randomUUID } from 'node:crypto';
import { CommandHandler, type ICommandHandler } from '@nestjs/cqrs';
import { Deployment, Users } from '#context/directory';
import { LedgerCommand } from '#core/features';
import { Ledger, userKeyOfId, userStream } from '#core/ledger';
import { notFound } from '#core/refusal';
import { toIso } from '#core/time';
import { placeHold, releaseHold } from '../domain/erasure.js';
import type { HoldView } from '../queries/legal-holds.js';

const HOLD_PREFIX = 'hld';

/** A hold is recorded in its user's stream, so it can never race with that user's erasure. */
export class PlaceLegalHold extends LedgerCommand<{ userId: string; reason: string }, HoldView> {}

@CommandHandler(PlaceLegalHold)
export class PlaceLegalHoldHandler implements ICommandHandler<PlaceLegalHold> {
  constructor(
    private readonly users: Users,
    private readonly deployment: Deployment,
    private readonly ledger: Ledger,
  ) {}

  async execute({ input: { userId, reason }, caller }: PlaceLegalHold): Promise<HoldView> {
    const { userKey, stream, key } = await this.users.byId(userId);
    const id = this.deployment.idFor(HOLD_PREFIX, userKey, randomUUID());
    const input = { holdId: id, sealedReason: key.seal(reason, id) };
    const at = await this.ledger.transact({ stream, decider: placeHold, input, origin: caller }, ({ now }) => now);
    return { id, status: 'active', userId, reason, placedBy: caller.actor[0], placedAt: toIso(at) };
  }
}

/** An erasure that waited only for this hold follows by itself. */
export class ReleaseLegalHold extends LedgerCommand<{ holdId: string }> {}

@CommandHandler(ReleaseLegalHold)
export class ReleaseLegalHoldHandler implements ICommandHandler<ReleaseLegalHold> {
  constructor(private readonly ledger: Ledger) {}

  async execute({ input: { holdId }, caller }: ReleaseLegalHold): Promise<void> {
    const userKey = userKeyOfId(holdId, HOLD_PREFIX);
    if (userKey === undefined) throw notFound('legal_hold');
    await this.ledger.transact({
      stream: userStream(userKey),
      decider: releaseHold,
      input: { holdId },
      origin: caller,
    });
  }
}
