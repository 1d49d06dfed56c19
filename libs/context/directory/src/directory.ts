import { Injectable } from '@nestjs/common';
import { Configuration, type Followed, type Origin } from '#core/ledger';
import { notFound } from '#core/refusal';
import { type Agent, type AgentDetails, agentsSlice, saveAgent, switchAgent } from './domain/agents.js';
import { type Merchant, type MerchantDetails, merchantsSlice, saveMerchant } from './domain/merchants.js';

/** The organisation's merchants and agents. */
@Injectable()
export class Directory {
  readonly merchants: Followed<Map<string, Merchant>>;
  readonly agents: Followed<Map<string, Agent>>;

  constructor(configuration: Configuration) {
    this.merchants = configuration.follow(merchantsSlice);
    this.agents = configuration.follow(agentsSlice);
  }

  merchant(id: string): Merchant {
    const merchant = this.merchants.lastKnown.get(id);
    if (!merchant) throw notFound('merchant');
    return merchant;
  }

  agent(id: string): Agent {
    const agent = this.agents.lastKnown.get(id);
    if (!agent) throw notFound('agent');
    return agent;
  }

  async saveMerchant(details: MerchantDetails, origin: Origin): Promise<Merchant> {
    await this.merchants.change(saveMerchant, details, origin);
    return this.merchant(details.id);
  }

  async saveAgent(details: AgentDetails, origin: Origin): Promise<Agent> {
    await this.agents.change(saveAgent, details, origin);
    return this.agent(details.id);
  }

  async switchAgent(agentId: string, enabled: boolean, origin: Origin): Promise<Agent> {
    await this.agents.change(switchAgent, { agentId, enabled }, origin);
    return this.agent(agentId);
  }
}
