import { Body, Controller, Get, Post, Put, Query } from '@nestjs/common';
import { CommandBus } from '@nestjs/cqrs';
import { ApiTags } from '@nestjs/swagger';
import { Directory, SaveAgent, SaveMerchant, SwitchAgent } from '#context/directory';
import type { Caller } from '#context/identity';
import { type Page, pagedById } from '#core/database';
import { checkMerchantAccounts } from '#spending/providers';
import { By } from '../http/access.js';
import { Operation } from '../http/operation.js';
import { Path } from '../http/validation.js';
import { Agent, AgentChanges, DirectoryQuery, Merchant, MerchantChanges } from './directory.dto.js';

function search<Item extends Merchant | Agent>(query: DirectoryQuery, all: Iterable<Item>): Promise<Page<Item>> {
  const part = query.search?.toLowerCase() ?? '';
  const matches = ({ id, name }: Item): boolean => `${id}\n${name}`.toLowerCase().includes(part);
  return pagedById(query, [...all].filter(matches));
}

@ApiTags('Administration')
@Controller('v1')
export class DirectoryController {
  constructor(
    private readonly commands: CommandBus,
    private readonly directory: Directory,
  ) {}

  @Put('merchants/:id')
  @Operation({
    summary: 'Create or change a merchant',
    description: 'What is left out keeps its value.',
    roles: ['admin'],
    returns: Merchant,
  })
  saveMerchant(@Path() merchantId: string, @Body() changes: MerchantChanges, @By() caller: Caller): Promise<Merchant> {
    checkMerchantAccounts(changes.accounts ?? {});
    return this.commands.execute(new SaveMerchant({ id: merchantId, ...changes }, caller));
  }

  @Get('merchants')
  @Operation({ summary: 'List merchants', roles: ['admin', 'app', 'orchestrator', 'finance'], pageOf: Merchant })
  listMerchants(@Query() query: DirectoryQuery): Promise<Page<Merchant>> {
    return search(query, this.directory.merchants.current.values());
  }

  @Get('merchants/:id')
  @Operation({ summary: 'Get a merchant', roles: ['admin', 'app', 'orchestrator', 'finance'], returns: Merchant })
  getMerchant(@Path() merchantId: string): Merchant {
    return this.directory.merchant(merchantId);
  }

  @Put('agents/:id')
  @Operation({ summary: 'Create or change an agent', roles: ['admin'], returns: Agent })
  saveAgent(@Path() agentId: string, @Body() changes: AgentChanges, @By() caller: Caller): Promise<Agent> {
    return this.commands.execute(new SaveAgent({ id: agentId, ...changes }, caller));
  }

  @Get('agents')
  @Operation({ summary: 'List agents', roles: ['admin'], pageOf: Agent })
  listAgents(@Query() query: DirectoryQuery): Promise<Page<Agent>> {
    return search(query, this.directory.agents.current.values());
  }

  @Post('agents/:id/disable')
  @Operation({ summary: "Throw an agent's kill switch", roles: ['admin'], stops: true, returns: Agent })
  disableAgent(@Path() agentId: string, @By() caller: Caller): Promise<Agent> {
    return this.commands.execute(new SwitchAgent({ agentId, enabled: false }, caller));
  }

  @Post('agents/:id/enable')
  @Operation({ summary: 'Switch an agent back on', roles: ['admin'], returns: Agent })
  enableAgent(@Path() agentId: string, @By() caller: Caller): Promise<Agent> {
    return this.commands.execute(new SwitchAgent({ agentId, enabled: true }, caller));
  }
}
