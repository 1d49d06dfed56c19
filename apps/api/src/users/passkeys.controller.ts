import { Body, Controller, Post } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import { Passkeys, type UserCaller } from '#context/identity';
import { By } from '../http/access.js';
import { Operation } from '../http/operation.js';
import { PasskeyOptions, PasskeySubject } from './passkey.dto.js';

@ApiTags('Users')
@Controller('v1')
export class PasskeysController {
  constructor(private readonly passkeys: Passkeys) {}

  @Post('me/factors/passkey-setup')
  @Operation({ summary: 'Get the options for creating a passkey', roles: ['user'], returns: PasskeyOptions })
  async beginPasskey(@By() caller: UserCaller): Promise<PasskeyOptions> {
    return { publicKey: await this.passkeys.creationOptions(caller) };
  }

  @Post('me/passkey-challenges')
  @Operation({
    summary: 'Get a challenge for a passkey, bound to what is on the screen',
    description: 'The answer works once, in this session, for exactly this action and these terms.',
    roles: ['user'],
    returns: PasskeyOptions,
  })
  async challengePasskey(@Body() subject: PasskeySubject, @By() caller: UserCaller): Promise<PasskeyOptions> {
    return { publicKey: await this.passkeys.challenge({ ...subject }, caller) };
  }

  @Post('sign-in/passkey-challenges')
  @Operation({ summary: 'Get a challenge for signing in with a passkey', roles: 'anyone', returns: PasskeyOptions })
  async challengeSignIn(): Promise<PasskeyOptions> {
    return { publicKey: await this.passkeys.signInChallenge() };
  }
}
