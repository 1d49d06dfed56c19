import { Body, Controller, Delete, Get, Post, Req, Res } from '@nestjs/common';
import { CommandBus } from '@nestjs/cqrs';
import { ApiTags } from '@nestjs/swagger';
import type { FastifyReply, FastifyRequest } from 'fastify';
import {
  anonymous,
  CloseSessions,
  Links,
  OpenId,
  SignInOptions,
  SignInWithPasskey,
  type UserCaller,
  UseSessionLink,
} from '#context/identity';
import { toIso } from '#core/time';
import { invalid } from '#core/validation';
import { By, traceIdOf } from '../http/access.js';
import { Cookies } from '../http/cookies.js';
import { Operation } from '../http/operation.js';
import { BrowserSession, SignInMethods, UserCredential } from './sign-in.dto.js';

@ApiTags('Sign-in')
@Controller('v1')
export class UserSignInController {
  constructor(
    private readonly commands: CommandBus,
    private readonly openId: OpenId,
    private readonly options: SignInOptions,
    private readonly cookies: Cookies,
    private readonly links: Links,
  ) {}

  @Get('sign-in')
  @Operation({ summary: 'See the ways to sign in', roles: 'anyone', returns: SignInMethods })
  getSignInMethods(): SignInMethods {
    return {
      loginUrl: this.options.values.LOGIN_URL,
      passkeyOrigin: this.links.pagesOrigin.origin,
      oidcUrl: this.openId.isConfigured ? `${this.links.base}/v1/console/oidc` : undefined,
    };
  }

  @Post('me/session')
  @Operation({
    summary: "Sign a user's browser in",
    description: 'It sets a cookie.',
    roles: 'anyone',
    creates: true,
    returns: BrowserSession,
  })
  async signIn(
    @Body() { code, credential }: UserCredential,
    @Req() request: FastifyRequest,
    @Res({ passthrough: true }) reply: FastifyReply,
  ): Promise<BrowserSession> {
    this.cookies.refuseOtherSites(request);
    if ((code === undefined) === (credential === undefined)) throw invalid('Send either code or credential');
    const origin = anonymous(traceIdOf(request));
    const session = await this.commands.execute(
      credential ? new SignInWithPasskey(credential, origin) : new UseSessionLink({ code: code ?? '' }, origin),
    );
    this.cookies.set(reply, 'user', session);
    return { expiresAt: toIso(session.expiresAt) };
  }

  @Delete('me/session')
  @Operation({ summary: 'Sign out', roles: ['user'], stops: true })
  async signOut(@By() caller: UserCaller, @Res({ passthrough: true }) reply: FastifyReply): Promise<void> {
    const { userKey, id: sessionId } = caller.principal;
    await this.commands.execute(new CloseSessions({ userKey, sessionId }, caller));
    this.cookies.clear(reply, 'user');
  }
}
