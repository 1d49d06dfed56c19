import { Body, Controller, Delete, Get, Put } from '@nestjs/common';
import { CommandBus } from '@nestjs/cqrs';
import { ApiTags } from '@nestjs/swagger';
import { Connectors, LinkSource, type SourceView } from '#access/connectors';
import type { Page } from '#core/database';
import { Users } from '#context/directory';
import type { Caller } from '#context/identity';
import { slug } from '#core/validation';
import { By } from '../http/access.js';
import { Operation } from '../http/operation.js';
import { Path } from '../http/validation.js';
import { SourceLink, UserSource } from './source.dto.js';

@ApiTags('Data sources')
@Controller('v1/users/:id/sources')
export class SourcesController {
  constructor(
    private readonly commands: CommandBus,
    private readonly users: Users,
    private readonly connectors: Connectors,
  ) {}

  @Get()
  @Operation({
    summary: "List the sources that a user's data is read from",
    roles: ['app', 'admin'],
    pageOf: UserSource,
  })
  async listSources(@Path() userId: string): Promise<Page<SourceView>> {
    return { items: await this.connectors.sourcesOf(await this.users.byId(userId)), nextCursor: null };
  }

  @Put(':name')
  @Operation({ summary: 'Link a user to their patient or their rows in a source', roles: ['app'] })
  async linkSource(
    @Path() userId: string,
    @Path('name', slug) name: string,
    @Body() { sourceId }: SourceLink,
    @By() caller: Caller,
  ): Promise<void> {
    await this.commands.execute(new LinkSource({ userId, connector: name, sourceId }, caller));
  }

  @Delete(':name')
  @Operation({ summary: "Remove a user's link to a source", roles: ['app'], stops: true })
  async unlinkSource(@Path() userId: string, @Path('name', slug) name: string, @By() caller: Caller): Promise<void> {
    await this.commands.execute(new LinkSource({ userId, connector: name }, caller));
  }
}
