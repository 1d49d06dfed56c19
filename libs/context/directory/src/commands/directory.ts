import { CommandHandler, type ICommandHandler } from '@nestjs/cqrs';
import { LedgerCommand } from '#core/features';
import { type Agent, type AgentDetails, saveAgent, switchAgent } from '../domain/agents.js';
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

export class SaveAgent extends LedgerCommand<AgentDetails, Agent> {}

@CommandHandler(SaveAgent)
export class SaveAgentHandler implements ICommandHandler<SaveAgent> {
  constructor(private readonly directory: Directory) {}

  async execute({ input, caller }: SaveAgent): Promise<Agent> {
    await this.directory.agents.change(saveAgent, input, caller);
    return this.directory.agent(input.id);
  }
}

export class SwitchAgent extends LedgerCommand<{ agentId: string; enabled: boolean }, Agent> {}

@CommandHandler(SwitchAgent)
export class SwitchAgentHandler implements ICommandHandler<SwitchAgent> {
  constructor(private readonly directory: Directory) {}

  async execute({ input, caller }: SwitchAgent): Promise<Agent> {
    await this.directory.agents.change(switchAgent, input, caller);
    return this.directory.agent(input.agentId);
  }
}
