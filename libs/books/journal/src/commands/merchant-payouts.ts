import { CommandHandler, type ICommandHandler } from '@nestjs/cqrs';
import { Deployment, Directory } from '#context/directory';
import { LedgerCommand } from '#core/features';
import { type Idempotent, Ledger } from '#core/ledger';
import { type MerchantPayout, merchantPayoutsSlice, recordMerchantPayout } from '../domain/merchant-payouts.js';

interface PayoutRequest {
  readonly details: Omit<MerchantPayout, 'payoutId'>;
  readonly idempotencyKey: string;
}

export class RecordMerchantPayout extends LedgerCommand<PayoutRequest, Idempotent<MerchantPayout>> {}

@CommandHandler(RecordMerchantPayout)
export class RecordMerchantPayoutHandler implements ICommandHandler<RecordMerchantPayout> {
  constructor(
    private readonly ledger: Ledger,
    private readonly directory: Directory,
    private readonly deployment: Deployment,
  ) {}

  async execute({
    input: { details, idempotencyKey },
    caller,
  }: RecordMerchantPayout): Promise<Idempotent<MerchantPayout>> {
    const payout = { payoutId: this.deployment.idFor('mpo', 'finance', idempotencyKey), ...details };
    const input = { payout, merchantExists: this.directory.merchants.current.has(details.merchantId) };
    const command = { stream: merchantPayoutsSlice.streams, decider: recordMerchantPayout, input, origin: caller };
    return this.ledger.transact(command, (_, events) => ({ result: payout, replayed: events.length === 0 }));
  }
}
