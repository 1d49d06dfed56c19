import { Injectable } from '@nestjs/common';
import { Configuration, type Followed } from '#core/ledger';
import { notFound } from '#core/refusal';
import { type Agent, agentsSlice } from '../domain/agents.js';
import { type Merchant, merchantsSlice } from '../domain/merchants.js';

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
}
