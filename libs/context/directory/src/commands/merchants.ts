import { CommandHandler, type ICommandHandler } from '@nestjs/cqrs';
import { LedgerCommand } from '#core/features';
import { type Merchant, type MerchantDetails, saveMerchant } from '../domain/merchants.js';
import { Directory } from '../queries/directory.js';

export class SaveMerchant extends LedgerCommand<MerchantDetails, Merchant> {}

@CommandHandler(SaveMerchant)
export class SaveMerchantHandler implements ICommandHandler<SaveMerchant> {
  constructor(private readonly directory: Directory) {}

  async execute({ input, caller }: SaveMerchant): Promise<Merchant> {
    await this.directory.merchants.change(saveMerchant, input, caller);
    return this.directory.merchant(input.id);
  }
}
