import { Injectable } from '@nestjs/common';
import { ServiceState } from '#context/directory';
import { Ledger, type StreamView, userStream } from '#core/ledger';
import type { SignedInUser } from '../caller.js';
import { findSession } from '../domain/sessions.js';
import { tokenDigest } from '../tokens.js';

const SESSION_TOKEN = /^css_([0-9a-f]{24})_[0-9a-f]{64}$/;

/** Sessions live in their user's stream, so closing one takes effect on every instance at once. */
@Injectable()
export class Sessions {
  constructor(
    private readonly ledger: Ledger,
    private readonly serviceState: ServiceState,
  ) {}

  /**
   * Until a restore has been checked, a session that it voided still works on routes that only stop things (`stops`),
   * such as freezing.
   */
  async authenticate(token: string, stops = false): Promise<SignedInUser | undefined> {
    const userKey = SESSION_TOKEN.exec(token)?.[1];
    if (userKey === undefined) return undefined;
    const digest = tokenDigest(token);
    const signedIn = (stream: StreamView): SignedInUser | undefined => {
      const { lastKnown } = this.serviceState;
      const session = findSession(stream, digest, stops && lastKnown.unchecked ? {} : lastKnown);
      return session && { role: 'user', id: session.sessionId, userKey, openedAt: session.openedAt };
    };
    return this.ledger.read(userStream(userKey), signedIn, { urgent: true });
  }
}
