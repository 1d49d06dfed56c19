import { Injectable } from '@nestjs/common';
import { Ledger, userStream } from '#core/ledger';
import type { UserCaller } from '../caller.js';
import { enrolledFactors, type Factor, type Passkey, passkeysOf, pendingReset, type Reset } from '../domain/factors.js';

@Injectable()
export class EnrolledFactors {
  constructor(private readonly ledger: Ledger) {}

  list({ principal }: UserCaller): Promise<(Factor & Partial<Passkey>)[]> {
    return this.ledger.read(userStream(principal.userKey), (stream) => {
      const passkeys = passkeysOf(stream);
      return enrolledFactors(stream).map((factor) => ({
        ...passkeys.find(({ factorId }) => factorId === factor.factorId),
        ...factor,
      }));
    });
  }

  pendingReset({ principal }: UserCaller): Promise<Reset | undefined> {
    return this.ledger.read(userStream(principal.userKey), pendingReset);
  }
}
