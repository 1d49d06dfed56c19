import { CommandHandler, type ICommandHandler } from '@nestjs/cqrs';
import { ApiKeys } from '#context/identity';
import { LedgerCommand } from '#core/features';
import { notFound } from '#core/refusal';
import { Admission, type RateLimit } from '../admission.js';
import { setRateLimit } from '../domain/rate-limits.js';

/** Without `perSecond`, the key goes back to the default limit. */
export class SetRateLimit extends LedgerCommand<{ keyId: string; perSecond?: number }, RateLimit> {}

@CommandHandler(SetRateLimit)
export class SetRateLimitHandler implements ICommandHandler<SetRateLimit> {
  constructor(
    private readonly keys: ApiKeys,
    private readonly admission: Admission,
  ) {}

  async execute({ input: { keyId, perSecond }, caller }: SetRateLimit): Promise<RateLimit> {
    if (!this.keys.find(keyId)) throw notFound('key');
    await this.admission.limits.change(setRateLimit, { keyId, perSecond }, caller);
    return this.admission.limitOf(keyId);
  }
}
