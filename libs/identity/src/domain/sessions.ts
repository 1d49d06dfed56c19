import { profileSlice } from '#directory';
import { type Decider, type Slice, USER_STREAMS } from '#ledger';
import { notFound } from '#refusal';
import { HOUR_MS } from '#time';

const SESSION_MS = HOUR_MS;
/** Opening one more ends the oldest. */
const MAX_SESSIONS = 20;

export interface Session {
  readonly sessionId: string;
  readonly openedAt: number;
  readonly expiresAt: number;
}

type SessionEvent =
  | { readonly type: 'SessionOpened'; readonly sessionId: string; readonly digest: string; readonly expiresAt: number }
  | { readonly type: 'SessionClosed'; readonly sessionId: string };

/** By the digest of their tokens. */
export const sessionsSlice: Slice<Map<string, Session>, SessionEvent> = {
  name: 'sessions',
  version: 1,
  streams: USER_STREAMS,
  initial: () => new Map(),
  evolve(sessions, event, at) {
    switch (event.type) {
      case 'SessionOpened':
        sessions.set(event.digest, { sessionId: event.sessionId, openedAt: at, expiresAt: event.expiresAt });
        for (const [digest, { expiresAt }] of sessions)
          if (expiresAt <= at || sessions.size > MAX_SESSIONS) sessions.delete(digest);
        break;
      case 'SessionClosed':
        for (const [digest, { sessionId }] of sessions) if (sessionId === event.sessionId) sessions.delete(digest);
    }
  },
};

export const openSession: Decider<{ sessionId: string; digest: string }, SessionEvent> = {
  name: 'OpenSession',
  // A user has to be able to sign in and freeze while an agent floods their stream.
  urgent: true,
  decide(stream, session) {
    if (!stream.state(profileSlice).profile) return notFound('user');
    return [{ type: 'SessionOpened', ...session, expiresAt: stream.now + SESSION_MS }];
  },
};

/** Without an id, all of the user's sessions. */
export const closeSessions: Decider<{ sessionId?: string }, SessionEvent> = {
  name: 'CloseSessions',
  urgent: true,
  decide: (stream, wanted) =>
    [...stream.state(sessionsSlice).values()]
      .filter(({ sessionId }) => sessionId === (wanted.sessionId ?? sessionId))
      .map(({ sessionId }): SessionEvent => ({ type: 'SessionClosed', sessionId })),
};
