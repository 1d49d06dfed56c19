import { Body, Controller, Get, Post, Put, Query } from '@nestjs/common';
import { CommandBus } from '@nestjs/cqrs';
import { ApiTags } from '@nestjs/swagger';
import { type Page, pagedById } from '#core/database';
import {
  type Agent as AgentState,
  type AgentDetails,
  Directory,
  type Merchant as MerchantState,
  type MerchantDetails,
  MODEL_LOCATIONS,
  type ModelLocation,
  SaveAgent,
  SaveMerchant,
  SwitchAgent,
} from '#context/directory';
import type { Caller } from '#context/identity';
import { checkMerchantAccounts } from '#spending/providers';
import { flag, id, line, listOf, mapOf, oneOf, Optional, Required, slug } from '#core/validation';
import { By } from '../http/access.js';
import { Operation } from '../http/operation.js';
import { PageQuery } from '../http/paging.js';
import { Always, Sometimes } from '../http/replies.js';
import { Path } from '../http/validation.js';

class MerchantChanges implements Omit<MerchantDetails, 'id'> {
  @Required(line(200)) name!: string;
  @Optional(listOf(line(200), 50), 'The other names that people use for it. Words that name it can pay nobody else.')
  aliases?: string[];
  @Required(slug, 'Such as digital, medical or financial. The payment rules name the blocked and the sensitive ones.')
  category!: string;
  @Required(flag, "On the platform's list, so that users need not add it themselves.") trusted!: boolean;
  @Optional(flag, 'What it sells cannot be returned.') irreversible?: boolean;
  @Optional(flag, 'Nobody may pay it.') blocked?: boolean;
  @Optional(mapOf(slug, id), 'Its own account at each provider that passes its money on.') accounts?: Record<
    string,
    string
  >;
}

class Merchant implements MerchantState {
  @Always('string') id!: string;
  @Always('integer') version!: number;
  @Always('string') name!: string;
  @Sometimes({ list: 'string' }) aliases?: readonly string[];
  @Always('string') category!: string;
  @Always('boolean') trusted!: boolean;
  @Always('boolean') irreversible!: boolean;
  @Always('boolean') blocked!: boolean;
  @Sometimes('object') accounts?: Record<string, string>;
}

class AgentChanges implements Omit<AgentDetails, 'id'> {
  @Required(line(200)) name!: string;
  @Required(listOf(slug, 50)) roles!: string[];
  @Optional(oneOf(MODEL_LOCATIONS), 'Where its model runs. `cloud` whenever it is left out.') model?: ModelLocation;
  @Optional(line(200), 'Who runs the model. A consent to give raw values to a cloud model names them.') vendor?: string;
}

class Agent implements AgentState {
  @Always('string') id!: string;
  @Always('integer') version!: number;
  @Always('string') name!: string;
  @Always({ list: 'string' }) roles!: readonly string[];
  @Always(MODEL_LOCATIONS) model!: ModelLocation;
  @Sometimes('string') vendor?: string;
  @Always('boolean', 'False while its kill switch is thrown.') enabled!: boolean;
}

class DirectoryQuery extends PageQuery {
  @Optional(line(200), 'A part of the id or the name, in any letter case.') search?: string;
}

function matching<Entry extends Merchant | Agent>(query: DirectoryQuery, all: Iterable<Entry>): Promise<Page<Entry>> {
  const part = query.search?.toLowerCase() ?? '';
  const matches = ({ id, name }: Entry): boolean => `${id}\n${name}`.toLowerCase().includes(part);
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
    return matching(query, this.directory.merchants.current.values());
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
    return matching(query, this.directory.agents.current.values());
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
