import { Injectable } from '@nestjs/common';
import { isVoid, Operations, Users } from '#directory';
import { Ledger, type Origin, type StreamView, userStream } from '#ledger';
import type { SignedInUser } from './caller.js';
import { closeSessions, openSession, sessionsSlice } from './domain/sessions.js';
import { newId, newSecret, tokenDigest } from './tokens.js';

const SESSION_TOKEN = /^css_([0-9a-f]{24})_[0-9a-f]{64}$/;

export interface OpenedSession {
  readonly token: string;
  readonly expiresAt: number;
}

/** Sessions live in their user's stream, so closing one takes effect on every instance at once. */
@Injectable()
export class Sessions {
  constructor(
    private readonly users: Users,
    private readonly ledger: Ledger,
    private readonly operations: Operations,
  ) {}

  async open(userId: string, origin: Origin): Promise<OpenedSession> {
    const { userKey, stream } = await this.users.byId(userId);
    const token = `css_${userKey}_${newSecret()}`;
    const input = { sessionId: newId('ses'), digest: tokenDigest(token) };
    return this.ledger.transact({ stream, decider: openSession, input, origin }, (view) => ({
      token,
      expiresAt: view.state(sessionsSlice).get(input.digest)?.expiresAt ?? view.now,
    }));
  }

  async authenticate(token: string): Promise<SignedInUser | undefined> {
    const userKey = SESSION_TOKEN.exec(token)?.[1];
    if (userKey === undefined) return undefined;
    const digest = tokenDigest(token);
    const signedIn = (stream: StreamView): SignedInUser | undefined => {
      const session = stream.state(sessionsSlice).get(digest);
      if (!session || session.expiresAt <= stream.now) return undefined;
      if (isVoid(session.openedAt, this.operations.lastKnown)) return undefined;
      return { role: 'user', id: session.sessionId, userKey, openedAt: session.openedAt };
    };
    return this.ledger.read(userStream(userKey), signedIn, { urgent: true });
  }

  /** Without an id, all of the user's sessions. */
  close(userKey: string, sessionId: string | undefined, origin: Origin): Promise<void> {
    return this.ledger.transact({ stream: userStream(userKey), decider: closeSessions, input: { sessionId }, origin });
  }
}
