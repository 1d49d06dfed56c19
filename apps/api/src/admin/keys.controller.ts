import { Body, Controller, Delete, Get, Post, Query } from '@nestjs/common';
import { CommandBus } from '@nestjs/cqrs';
import { ApiTags } from '@nestjs/swagger';
import { ApiKeys, type Caller, type IssuedKey, IssueKey, RevokeKey } from '#context/identity';
import { mapPage, type Page, pagedById } from '#core/database';
import { Refusal } from '#core/refusal';
import { toIso } from '#core/time';
import { By } from '../http/access.js';
import { Operation } from '../http/operation.js';
import { PageQuery } from '../http/paging.js';
import { Path } from '../http/validation.js';
import { ApiKey, IssuedApiKey, NewApiKey } from './keys.dto.js';

@ApiTags('Administration')
@Controller('v1/keys')
export class KeysController {
  constructor(
    private readonly commands: CommandBus,
    private readonly keys: ApiKeys,
  ) {}

  @Post()
  @Operation({ summary: 'Issue an API key', roles: ['admin'], creates: true, returns: IssuedApiKey })
  issueKey(@Body() { role, name }: NewApiKey, @By() caller: Caller): Promise<IssuedKey> {
    // An app key opens user sessions, so with one an admin could confirm in a user's name.
    if (role === 'app')
      throw new Refusal('forbidden', 'app_key_forbidden', 'An app key is made only by `countersign keys create`.');
    return this.commands.execute(new IssueKey({ role, name }, caller));
  }

  @Get()
  @Operation({ summary: 'List API keys', roles: ['admin', 'auditor'], pageOf: ApiKey })
  async listKeys(@Query() query: PageQuery): Promise<Page<ApiKey>> {
    return mapPage(await pagedById(query, this.keys.list()), ({ createdAt, revokedAt, ...key }) => ({
      ...key,
      createdAt: toIso(createdAt),
      revokedAt: revokedAt === undefined ? undefined : toIso(revokedAt),
    }));
  }

  @Delete(':id')
  @Operation({ summary: 'Revoke an API key', roles: ['admin'], stops: true })
  revokeKey(@Path() id: string, @By() caller: Caller): Promise<void> {
    return this.commands.execute(new RevokeKey({ id }, caller));
  }
}
