import { Body, Controller, Delete, Get, Post, Put } from '@nestjs/common';
import { CommandBus } from '@nestjs/cqrs';
import { ApiTags } from '@nestjs/swagger';
import { SaveUser, Users } from '#context/directory';
import { type Caller, CloseSessions, Links, OpenSession, type UserCaller } from '#context/identity';
import { toIso } from '#core/time';
import { Admission } from '#oversight/operations';
import { By } from '../http/access.js';
import { Operation } from '../http/operation.js';
import { Path } from '../http/validation.js';
import { NewSession, Session, User, UserChanges } from './user.dto.js';

@ApiTags('Users')
@Controller('v1')
export class UsersController {
  constructor(
    private readonly users: Users,
    private readonly commands: CommandBus,
    private readonly links: Links,
    private readonly admission: Admission,
  ) {}

  @Put('users/:id')
  @Operation({
    summary: 'Create or change a user',
    description: 'What is left out keeps its value.',
    roles: ['app'],
    returns: User,
  })
  async saveUser(@Path() id: string, @Body() changes: UserChanges, @By() caller: Caller): Promise<User> {
    return { id, ...(await this.commands.execute(new SaveUser({ userId: id, changes }, caller))) };
  }

  @Get('users/:id')
  @Operation({ summary: 'Get a user', roles: ['app'], returns: User })
  async getUser(@Path() id: string): Promise<User> {
    return { id, ...(await this.users.profile(id)) };
  }

  @Get('me')
  @Operation({ summary: 'Get my profile', roles: ['user'], returns: User })
  async getOwnProfile(@By() { principal }: UserCaller): Promise<User> {
    return this.getUser((await this.users.byKey(principal.userKey)).userId);
  }

  @Post('users/:id/sessions')
  @Operation({
    summary: 'Open a session for a user whom you have signed in',
    roles: ['app'],
    evenIfSuspended: true,
    creates: true,
    returns: Session,
  })
  async openSession(@Path() id: string, @Body() { returnTo }: NewSession, @By() caller: Caller): Promise<Session> {
    const stopsOnly = this.admission.isSuspended(caller.principal) || undefined;
    const session = await this.commands.execute(new OpenSession({ userId: id, stopsOnly }, caller));
    return { token: session.token, url: this.links.signIn(session, returnTo), expiresAt: toIso(session.expiresAt) };
  }

  @Delete('users/:id/sessions')
  @Operation({ summary: "End all of a user's sessions", roles: ['app'], stops: true })
  async closeSessions(@Path() id: string, @By() caller: Caller): Promise<void> {
    const { userKey } = await this.users.byId(id);
    await this.commands.execute(new CloseSessions({ userKey }, caller));
  }
}
