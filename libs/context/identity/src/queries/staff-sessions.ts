import { Injectable } from '@nestjs/common';
import { ServiceState } from '#context/directory';
import { Ledger, type StreamView } from '#core/ledger';
import { Refusal } from '#core/refusal';
import { isLive } from '../domain/sessions.js';
import { isStaffRole, type StaffIdentity, type StaffSession, staffSessionsSlice } from '../domain/staff-sessions.js';
import { tokenDigest } from '../tokens.js';
import { ApiKeys } from './api-keys.js';

const STREAM = staffSessionsSlice.streams;

/** Staff sessions are read from the head of their stream, so every instance sees a sign-in or sign-out at once. */
@Injectable()
export class StaffSessions {
  constructor(
    private readonly keys: ApiKeys,
    private readonly ledger: Ledger,
    private readonly serviceState: ServiceState,
  ) {}

  holderOf(apiKey: string): StaffIdentity {
    const key = this.keys.authenticate(apiKey, false);
    if (!key) throw new Refusal('unauthenticated', 'key_invalid', 'The key is unknown or has been revoked.');
    if (!isStaffRole(key.role))
      throw new Refusal('forbidden', 'not_staff', `An ${key.role} key is a program's, and cannot sign in.`);
    return { memberId: key.id, name: key.name, roles: [key.role], method: 'key' };
  }

  /** `evenIfStale` has the same meaning as in `ApiKeys.authenticate`. */
  async authenticate(token: string, evenIfStale: boolean): Promise<StaffSession | undefined> {
    const digest = tokenDigest(token);
    const live = (stream: StreamView): StaffSession | undefined => {
      const session = stream.state(staffSessionsSlice).get(digest);
      return session && isLive(session, stream.now, this.serviceState.lastKnown) ? session : undefined;
    };
    const session = await this.ledger.read(STREAM, live, { urgent: true });
    return session?.method === 'key' && !this.keys.isLive(session.memberId, evenIfStale) ? undefined : session;
  }

  /** The latest live session of each member who has one. */
  async signedIn(): Promise<StaffSession[]> {
    const live = (stream: StreamView): StaffSession[] =>
      [...stream.state(staffSessionsSlice).values()].filter((session) =>
        isLive(session, stream.now, this.serviceState.lastKnown),
      );
    const sessions = await this.ledger.read(STREAM, live, { urgent: true });
    const latest = new Map(sessions.map((session) => [session.memberId, session]));
    return [...latest.values()].filter(({ method, memberId }) => method !== 'key' || this.keys.isLive(memberId, true));
  }
}
