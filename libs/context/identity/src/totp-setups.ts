import { Injectable } from '@nestjs/common';
import { Users } from '#context/directory';
import { Ledger } from '#core/ledger';
import { Refusal } from '#core/refusal';
import { Clock, MINUTE_MS } from '#core/time';
import type { UserCaller } from './caller.js';
import { checkCanEnrol, wrongAnswer } from './domain/factors.js';
import { newTotp, totpStep } from './factor-secrets.js';

const SETUP_MS = 15 * MINUTE_MS;

export interface TotpSetup {
  readonly secret: string;
  readonly uri: string;
  /** The client sends this back with a first code to enrol. Until then nothing is stored. */
  readonly setup: string;
}

/** Sets up an authenticator app. The client holds the secret, sealed, until a first code shows that the app has it. */
@Injectable()
export class TotpSetups {
  constructor(
    private readonly users: Users,
    private readonly ledger: Ledger,
    private readonly clock: Clock,
  ) {}

  async begin({ principal }: UserCaller): Promise<TotpSetup> {
    const { userId, key, stream } = await this.users.byKey(principal.userKey);
    await this.ledger.read(stream, (view) => checkCanEnrol(view, principal.openedAt));
    const { secret, uri } = newTotp(userId);
    return { secret, uri, setup: key.seal(`${secret} ${this.clock.now() + SETUP_MS}`, `totp setup ${principal.id}`) };
  }

  async finish(
    { setup = '', code = '' }: { setup?: string; code?: string },
    { principal }: UserCaller,
  ): Promise<{ secret: string; step: number }> {
    const { key } = await this.users.byKey(principal.userKey);
    const [secret = '', expiresAt = '0'] = key.tryOpen(setup, `totp setup ${principal.id}`)?.split(' ') ?? [];
    if (Number(expiresAt) <= this.clock.now()) {
      const message = '`setup` has expired, or is not one that this session was given.';
      throw new Refusal('invalid', 'totp_setup_invalid', message);
    }
    const step = totpStep(code, secret, this.clock.now());
    if (step === undefined) throw wrongAnswer('totp', {});
    return { secret, step };
  }
}
