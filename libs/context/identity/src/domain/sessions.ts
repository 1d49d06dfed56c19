import { isErased, isVoid, type RestoreFacts, profileSlice } from '#context/directory';
import { type ClockCorrected, type Decider, type Slice, type StreamView, USER_STREAMS } from '#core/ledger';
import { notFound, Refusal } from '#core/refusal';
import { HOUR_MS } from '#core/time';

const SESSION_MS = HOUR_MS;
/** Opening a session beyond this number ends the oldest. */
const MAX_SESSIONS = 20;

export interface Session {
  readonly sessionId: string;
  readonly openedAt: number;
  readonly expiresAt: number;
  /** The digest of the code in the sign-in link, until the link has been used. */
  readonly codeDigest?: string;
  /** The digest of the token that the browser got for that code. */
  readonly cookieDigest?: string;
}

export interface NewSession {
  readonly sessionId: string;
  readonly digest: string;
  readonly codeDigest?: string;
  /** Set when a key that a restore has suspended opens it. The session is then as void as one from before the restore. */
  readonly stopsOnly?: true;
}

export type SessionEvent =
  | ({ readonly type: 'SessionOpened'; readonly expiresAt: number } & NewSession)
  | { readonly type: 'SessionLinkUsed'; readonly sessionId: string; readonly cookieDigest: string }
  | { readonly type: 'SessionClosed'; readonly sessionId: string };

/** A user's sessions, keyed by the digest of their tokens. */
export const sessionsSlice: Slice<Map<string, Session>, SessionEvent | ClockCorrected> = {
  name: 'sessions',
  version: 1,
  streams: USER_STREAMS,
  initial: () => new Map(),
  evolve(sessions, event, at) {
    switch (event.type) {
      case 'SessionOpened': {
        const { sessionId, codeDigest, stopsOnly } = event;
        sessions.set(event.digest, { sessionId, openedAt: stopsOnly ? 0 : at, expiresAt: event.expiresAt, codeDigest });
        for (const [digest, { expiresAt }] of sessions)
          if (expiresAt <= at || sessions.size > MAX_SESSIONS) sessions.delete(digest);
        break;
      }
      case 'SessionLinkUsed':
        for (const [digest, session] of sessions)
          if (session.sessionId === event.sessionId)
            sessions.set(digest, { ...session, codeDigest: undefined, cookieDigest: event.cookieDigest });
        break;
      case 'ClockCorrected':
        for (const [digest, { openedAt }] of sessions) if (openedAt > at) sessions.delete(digest);
        break;
      case 'SessionClosed':
        for (const [digest, { sessionId }] of sessions) if (sessionId === event.sessionId) sessions.delete(digest);
    }
  },
};

/** The live session that a bearer token or a cookie with this digest belongs to. */
export function findSession(stream: StreamView, digest: string, facts: RestoreFacts): Session | undefined {
  const sessions = stream.state(sessionsSlice);
  const session = sessions.get(digest) ?? [...sessions.values()].find(({ cookieDigest }) => cookieDigest === digest);
  return session && isLive(session, stream.now, facts) ? session : undefined;
}

export function isLive(session: Pick<Session, 'openedAt' | 'expiresAt'>, now: number, facts: RestoreFacts): boolean {
  return now < session.expiresAt && !isVoid(session.openedAt, facts);
}

export function linkInvalid(): Refusal {
  return new Refusal('unauthenticated', 'link_invalid', 'This sign-in link has been used, or has expired.');
}

export const useSessionLink: Decider<{ codeDigest: string; cookieDigest: string; facts: RestoreFacts }, SessionEvent> =
  {
    name: 'UseSessionLink',
    urgent: true,
    worksRegardless: () => true,
    decide(stream, { codeDigest, cookieDigest, facts }) {
      const session = [...stream.state(sessionsSlice).values()].find(
        (candidate) => candidate.codeDigest === codeDigest,
      );
      if (!session || !isLive(session, stream.now, facts)) return linkInvalid();
      return [{ type: 'SessionLinkUsed', sessionId: session.sessionId, cookieDigest }];
    },
  };

export const openSession: Decider<NewSession, SessionEvent> = {
  name: 'OpenSession',
  // A user has to be able to sign in and freeze while an agent floods their stream.
  urgent: true,
  worksRegardless: () => true,
  decide(stream, session) {
    if (!stream.state(profileSlice).profile || isErased(stream)) return notFound('user');
    return [sessionOpened(stream, session)];
  },
};

export function sessionOpened(stream: StreamView, session: NewSession): SessionEvent {
  return { type: 'SessionOpened', ...session, expiresAt: stream.now + SESSION_MS };
}

/** Without an id, closes all of the user's sessions. */
export const closeSessions: Decider<{ sessionId?: string }, SessionEvent> = {
  name: 'CloseSessions',
  urgent: true,
  worksRegardless: () => true,
  decide: (stream, { sessionId }) => sessionsClosed(stream, sessionId),
};

export function sessionsClosed(stream: StreamView, only?: string): SessionEvent[] {
  return [...stream.state(sessionsSlice).values()]
    .filter(({ sessionId }) => sessionId === (only ?? sessionId))
    .map(({ sessionId }) => ({ type: 'SessionClosed', sessionId }));
}
