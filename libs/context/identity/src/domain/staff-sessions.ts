import type { ClockCorrected, Decider, Slice } from '#core/ledger';
import { HOUR_MS } from '#core/time';

/** The roles that people hold. `app` and `orchestrator` are programs. */
export const STAFF_ROLES = ['admin', 'finance', 'auditor', 'reviewer'] as const;
export type StaffRole = (typeof STAFF_ROLES)[number];

const SESSION_MS = 8 * HOUR_MS;
/** A further sign-in ends that member's own oldest session, so nobody can crowd out another member. */
const MAX_SESSIONS_PER_MEMBER = 20;

export interface StaffIdentity {
  /** The same for each of the member's sessions, so that signing in twice makes no second approver. */
  readonly memberId: string;
  readonly name: string;
  readonly roles: readonly [StaffRole, ...StaffRole[]];
  readonly method: 'key' | 'oidc';
}

interface NewStaffSession extends StaffIdentity {
  readonly digest: string;
}

export interface StaffSession extends NewStaffSession {
  readonly openedAt: number;
  readonly expiresAt: number;
}

type StaffSessionEvent =
  | ({ readonly type: 'StaffSignedIn'; readonly expiresAt: number } & NewStaffSession)
  | { readonly type: 'StaffSignedOut'; readonly digest: string };

/** Staff sessions, keyed by the digest of their tokens. */
export const staffSessionsSlice: Slice<Map<string, StaffSession>, StaffSessionEvent | ClockCorrected> = {
  name: 'staff-sessions',
  version: 1,
  streams: 'org-staff-sessions',
  initial: () => new Map(),
  evolve(sessions, event, at) {
    switch (event.type) {
      case 'StaffSignedIn': {
        const { type, ...session } = event;
        sessions.set(session.digest, { ...session, openedAt: at });
        for (const { digest, expiresAt } of sessions.values()) if (expiresAt <= at) sessions.delete(digest);
        const own = [...sessions.values()].filter(({ memberId }) => memberId === session.memberId);
        for (const { digest } of own.slice(0, -MAX_SESSIONS_PER_MEMBER)) sessions.delete(digest);
        break;
      }
      case 'ClockCorrected':
        for (const { digest, openedAt } of sessions.values()) if (openedAt > at) sessions.delete(digest);
        break;
      case 'StaffSignedOut':
        sessions.delete(event.digest);
    }
  },
};

export const signInStaff: Decider<NewStaffSession, StaffSessionEvent> = {
  name: 'SignInStaff',
  decide: (stream, session) => [{ type: 'StaffSignedIn', ...session, expiresAt: stream.now + SESSION_MS }],
};

export const signOutStaff: Decider<{ digests: readonly string[] }, StaffSessionEvent> = {
  name: 'SignOutStaff',
  urgent: true,
  worksRegardless: () => true,
  decide: (stream, { digests }) =>
    digests
      .filter((digest) => stream.state(staffSessionsSlice).has(digest))
      .map((digest) => ({ type: 'StaffSignedOut', digest })),
};

export function isStaffRole(role: string): role is StaffRole {
  return STAFF_ROLES.some((staffRole) => staffRole === role);
}
