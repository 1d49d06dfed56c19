import { Injectable } from '@nestjs/common';
import { type OperatingFacts, Operations, Users } from '#context/directory';
import { Ledger, type Origin, type StreamView, userStream } from '#core/ledger';
import type { SignedInUser } from './caller.js';
import { signInWithPasskey } from './domain/passkeys.js';
import { closeSessions, findSession, linkInvalid, openSession, useSessionLink } from './domain/sessions.js';
import { type PasskeyAnswer, Passkeys } from './passkeys.js';
import { newId, newSecret, tokenDigest } from './tokens.js';

const SESSION_TOKEN = /^css_([0-9a-f]{24})_[0-9a-f]{64}$/;
const LINK_CODE = /^csl_([0-9a-f]{24})_[0-9a-f]{64}$/;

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
    private readonly passkeys: Passkeys,
  ) {}

  /** `code` is for the session's link. */
  async open(userId: string, origin: Origin): Promise<OpenedSession & { readonly code: string }> {
    const { userKey, stream } = await this.users.byId(userId);
    const [token, code] = [newToken(userKey), `csl_${userKey}_${newSecret()}`];
    const input = { sessionId: newId('ses'), digest: tokenDigest(token), codeDigest: tokenDigest(code) };
    return { ...(await this.ledger.transact({ stream, decider: openSession, input, origin }, opened(token))), code };
  }

  /** Trades the code of a link, once, for a second token to the same session. */
  async useLink(code: string, traceId: string): Promise<OpenedSession> {
    const userKey = LINK_CODE.exec(code)?.[1];
    if (userKey === undefined) throw linkInvalid();
    const token = newToken(userKey);
    const input = { codeDigest: tokenDigest(code), cookieDigest: tokenDigest(token), facts: this.facts };
    const origin = { actor: [{ role: 'user', id: userKey }], traceId };
    return this.ledger.transact({ stream: userStream(userKey), decider: useSessionLink, input, origin }, opened(token));
  }

  async openWithPasskey(answer: PasskeyAnswer, traceId: string): Promise<OpenedSession> {
    const { userKey, ...signed } = await this.passkeys.identify(answer);
    const token = newToken(userKey);
    const session = { sessionId: newId('ses'), digest: tokenDigest(token) };
    const input = { ...signed, session, facts: this.facts };
    const origin = { actor: [{ role: 'user', id: session.sessionId }], traceId };
    return this.ledger.transact(
      { stream: userStream(userKey), decider: signInWithPasskey, input, origin },
      opened(token),
    );
  }

  /** Until a restore has been checked, a session that it voided can still do what only `stops` things, such as freezing. */
  async authenticate(token: string, stops = false): Promise<SignedInUser | undefined> {
    const userKey = SESSION_TOKEN.exec(token)?.[1];
    if (userKey === undefined) return undefined;
    const digest = tokenDigest(token);
    const signedIn = (stream: StreamView): SignedInUser | undefined => {
      const { lastKnown } = this.operations;
      const session = findSession(stream, digest, stops && lastKnown.unchecked ? {} : lastKnown);
      return session && { role: 'user', id: session.sessionId, userKey, openedAt: session.openedAt };
    };
    return this.ledger.read(userStream(userKey), signedIn, { urgent: true });
  }

  /** Without an id, all of the user's sessions. */
  close(userKey: string, sessionId: string | undefined, origin: Origin): Promise<void> {
    return this.ledger.transact({ stream: userStream(userKey), decider: closeSessions, input: { sessionId }, origin });
  }

  private get facts(): OperatingFacts {
    return { voidBefore: this.operations.lastKnown.voidBefore };
  }
}

function newToken(userKey: string): string {
  return `css_${userKey}_${newSecret()}`;
}

function opened(token: string): (stream: StreamView) => OpenedSession {
  return (stream) => ({ token, expiresAt: findSession(stream, tokenDigest(token), {})?.expiresAt ?? stream.now });
}
