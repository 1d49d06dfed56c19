import { Body, Controller, Delete, Get, Logger, Post, Query, Req, Res } from '@nestjs/common';
import { CommandBus } from '@nestjs/cqrs';
import { ApiExcludeEndpoint, ApiTags } from '@nestjs/swagger';
import type { FastifyReply, FastifyRequest } from 'fastify';
import {
  anonymous,
  ApiKeys,
  type Caller,
  Links,
  OpenId,
  SignInStaff,
  SignOutStaff,
  STAFF_ROLES,
  type StaffIdentity,
  type StaffMember,
  StaffSessions,
} from '#context/identity';
import { type Page, pagedById } from '#core/database';
import { Refusal } from '#core/refusal';
import { toIso } from '#core/time';
import { Admission } from '#oversight/operations';
import { By, traceIdOf } from '../http/access.js';
import { Cookies } from '../http/cookies.js';
import { Operation } from '../http/operation.js';
import { PageQuery } from '../http/paging.js';
import { Path } from '../http/validation.js';
import { OpenIdStart, StaffCredential, StaffProfile } from './sign-in.dto.js';

const CONSOLE_PATH = '/console';
const SEE_OTHER = 303;

function profileOf({ memberId, name, roles, method }: StaffIdentity, expiresAt?: number): StaffProfile {
  const expiry = expiresAt === undefined ? undefined : toIso(expiresAt);
  return { id: memberId, name, role: roles[0], roles, method, expiresAt: expiry };
}

@ApiTags('Sign-in')
@Controller('v1/console')
export class StaffSignInController {
  private readonly logger = new Logger('SignIn');

  constructor(
    private readonly commands: CommandBus,
    private readonly sessions: StaffSessions,
    private readonly keys: ApiKeys,
    private readonly openId: OpenId,
    private readonly admission: Admission,
    private readonly cookies: Cookies,
    private readonly links: Links,
  ) {}

  @Post('session')
  @Operation({
    summary: 'Sign a browser in to the console with a key',
    description: 'It sets a cookie, which lasts eight hours or until the key is revoked.',
    roles: 'anyone',
    creates: true,
    returns: StaffProfile,
  })
  async signInStaff(
    @Body() { key }: StaffCredential,
    @Req() request: FastifyRequest,
    @Res({ passthrough: true }) reply: FastifyReply,
  ): Promise<StaffProfile> {
    this.cookies.refuseOtherSites(request);
    const identity = this.sessions.holderOf(key.trim());
    const refusal = this.admission.refusalFor({ role: identity.roles[0], id: identity.memberId });
    if (refusal) throw refusal;
    const session = await this.commands.execute(new SignInStaff(identity, anonymous(traceIdOf(request))));
    this.cookies.set(reply, 'staff', session);
    return profileOf(identity, session.expiresAt);
  }

  @Get('session')
  @Operation({ summary: 'See who I am', roles: STAFF_ROLES, returns: StaffProfile })
  getStaffProfile(@By() { principal }: Caller<Pick<StaffMember, 'role' | 'id'> | StaffMember>): StaffProfile {
    if ('session' in principal) return profileOf(principal.session, principal.session.expiresAt);
    const { id, role } = principal;
    return profileOf({ memberId: id, name: this.keys.find(id)?.name ?? id, roles: [role], method: 'key' });
  }

  @Delete('session')
  @Operation({ summary: 'Sign out of the console', roles: STAFF_ROLES, stops: true })
  async signOutStaff(@By() caller: Caller, @Res({ passthrough: true }) reply: FastifyReply): Promise<void> {
    if (!('session' in caller.principal)) return;
    await this.commands.execute(new SignOutStaff({ digest: caller.principal.session.digest }, caller));
    this.cookies.clear(reply, 'staff');
  }

  @Get('members')
  @Operation({
    summary: 'List the staff who are signed in to the console',
    description: 'Each appears once, as of their latest session.',
    roles: ['admin'],
    pageOf: StaffProfile,
  })
  async listSignedInStaff(@Query() query: PageQuery): Promise<Page<StaffProfile>> {
    const sessions = await this.sessions.signedIn();
    return pagedById(
      query,
      sessions.map((session) => profileOf(session, session.expiresAt)),
    );
  }

  @Delete('members/:id/sessions')
  @Operation({
    summary: "End all of a staff member's sessions",
    description: 'The id is the one in the list of members, and beside their name in the log.',
    roles: ['admin'],
    stops: true,
  })
  closeStaffSessions(@Path() memberId: string, @By() caller: Caller): Promise<void> {
    return this.commands.execute(new SignOutStaff({ memberId }, caller));
  }

  @Get('oidc')
  @ApiExcludeEndpoint()
  @Operation({ summary: 'Go to the identity provider', roles: 'anyone' })
  beginOpenId(@Query() { returnTo = CONSOLE_PATH }: OpenIdStart, @Res() reply: FastifyReply): Promise<void> {
    return this.navigate(reply, async () => {
      const { url, sealedFlow, expiresAt } = await this.openId.begin(returnTo);
      this.cookies.set(reply, 'oidc', { token: sealedFlow, expiresAt });
      return url;
    });
  }

  @Get('oidc/callback')
  @ApiExcludeEndpoint()
  @Operation({ summary: 'Come back from the identity provider', roles: 'anyone' })
  finishOpenId(@Req() request: FastifyRequest, @Res() reply: FastifyReply): Promise<void> {
    return this.navigate(reply, async () => {
      this.cookies.clear(reply, 'oidc');
      const { search } = new URL(request.url, this.links.base);
      const { identity, returnTo } = await this.openId.finish(search, this.cookies.read(request, 'oidc') ?? '');
      this.cookies.set(
        reply,
        'staff',
        await this.commands.execute(new SignInStaff(identity, anonymous(traceIdOf(request)))),
      );
      return this.links.base + returnTo;
    });
  }

  /** A browser opens these routes, so a refusal redirects to the console's sign-in page instead of returning JSON. */
  private async navigate(reply: FastifyReply, destination: () => Promise<string>): Promise<void> {
    const url = await destination().catch((error: unknown) => {
      if (!(error instanceof Refusal)) throw error;
      // Log only the message, because the library's errors carry the provider's reply, tokens included.
      if (error.cause instanceof Error) this.logger.warn(`${error.message} ${error.cause.message}`);
      return `${this.links.base}${CONSOLE_PATH}?signInError=${error.code}`;
    });
    void reply.header('referrer-policy', 'no-referrer').redirect(url, SEE_OTHER);
  }
}
