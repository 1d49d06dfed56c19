import { Body, Controller, Get, Post, Query, Res } from '@nestjs/common';
import { CommandBus } from '@nestjs/cqrs';
import { ApiTags } from '@nestjs/swagger';
import type { FastifyReply } from 'fastify';
import { Erasures, type ErasureSubject, ExportUserData, RequestErasure, WithdrawErasure } from '#oversight/erasure';
import type { Page } from '#core/database';
import { Users } from '#context/directory';
import { type Caller, Factors, type Subject, type UserCaller } from '#context/identity';
import { By } from '../http/access.js';
import { Operation } from '../http/operation.js';
import { Path } from '../http/validation.js';
import { WithFactor } from '../users/factor.dto.js';
import { Erasure, ErasureQuery, ListedErasure } from './erasure.dto.js';

const ERASING = 'It freezes at once, and cannot be undone unless it is deferred. Amounts stay, under a pseudonym.';
const NEEDS_FACTOR = 'A user who has a factor must send one.';
const EXPORT_TYPE = 'application/json';

@ApiTags('Erasure')
@Controller('v1')
export class ErasureController {
  constructor(
    private readonly erasures: Erasures,
    private readonly commands: CommandBus,
    private readonly users: Users,
    private readonly factors: Factors,
  ) {}

  @Get('me/erasure')
  @Operation({ summary: 'See what my erasure is waiting for', roles: ['user'], returns: Erasure })
  getOwnErasure(@By() { principal }: UserCaller): Promise<Erasure> {
    return this.erasures.status(principal.userKey);
  }

  @Post('me/erasure')
  @Operation({ summary: 'Erase me', description: `${ERASING} ${NEEDS_FACTOR}`, roles: ['user'], returns: Erasure })
  async requestOwnErasure(@Body() body: WithFactor, @By() caller: UserCaller): Promise<Erasure> {
    return this.commands.execute(new RequestErasure(await this.own('erase', body, caller), caller));
  }

  @Post('me/erasure/withdraw')
  @Operation({ summary: 'Withdraw my deferred erasure', description: NEEDS_FACTOR, roles: ['user'], returns: Erasure })
  async withdrawOwnErasure(@Body() body: WithFactor, @By() caller: UserCaller): Promise<Erasure> {
    return this.commands.execute(new WithdrawErasure(await this.own('withdraw_erasure', body, caller), caller));
  }

  @Post('me/export')
  @Operation({
    summary: 'Download everything that is held about me',
    description: NEEDS_FACTOR,
    roles: ['user'],
    text: [EXPORT_TYPE],
  })
  async exportOwnData(@Body() body: WithFactor, @By() caller: UserCaller, @Res() reply: FastifyReply): Promise<void> {
    await this.download(new ExportUserData(await this.own('export', body, caller), caller), reply);
  }

  @Get('users/:id/erasure')
  @Operation({ summary: "See how far a user's erasure has got", roles: ['app'], returns: Erasure })
  async getErasure(@Path() id: string): Promise<Erasure> {
    return this.erasures.status(await this.users.lastKeyOf(id));
  }

  @Post('users/:id/erasure')
  @Operation({ summary: 'Erase a user', description: ERASING, roles: ['app'], returns: Erasure })
  async requestErasure(@Path() id: string, @By() caller: Caller): Promise<Erasure> {
    return this.commands.execute(new RequestErasure({ userKey: await this.users.lastKeyOf(id) }, caller));
  }

  @Post('users/:id/erasure/withdraw')
  @Operation({ summary: "Withdraw a user's deferred erasure", roles: ['app'], returns: Erasure })
  async withdrawErasure(@Path() id: string, @By() caller: Caller): Promise<Erasure> {
    return this.commands.execute(new WithdrawErasure({ userKey: await this.users.lastKeyOf(id) }, caller));
  }

  @Post('users/:id/export')
  @Operation({ summary: 'Download everything that is held about a user', roles: ['app'], text: [EXPORT_TYPE] })
  async exportUserData(@Path() id: string, @By() caller: Caller, @Res() reply: FastifyReply): Promise<void> {
    await this.download(new ExportUserData({ userKey: (await this.users.byId(id)).userKey }, caller), reply);
  }

  @Get('erasures')
  @Operation({ summary: 'List erasures', roles: ['admin', 'auditor'], pageOf: ListedErasure })
  listErasures(@Query() query: ErasureQuery): Promise<Page<ListedErasure>> {
    return this.erasures.list(query);
  }

  private async own(action: Subject['action'], { factor }: WithFactor, caller: UserCaller): Promise<ErasureSubject> {
    return {
      userKey: caller.principal.userKey,
      own: { factor: await this.factors.verify(factor, caller, { action }) },
    };
  }

  private async download(command: ExportUserData, reply: FastifyReply): Promise<void> {
    const content = await this.commands.execute(command);
    const headers = { 'content-disposition': 'attachment; filename="my-data.json"', 'cache-control': 'no-store' };
    await reply.type(`${EXPORT_TYPE}; charset=utf-8`).headers(headers).send(content);
  }
}
