import { type Decider, type Slice, type StreamView, USER_STREAMS } from '#core/ledger';
import { notFound } from '#core/refusal';
import { keyDestroyed } from '#core/vault';
import { type ErasureEvent, type ErasureState, evolveErasure } from './erasure.js';

export const LANGUAGES = ['en', 'zh'] as const;
export type Language = (typeof LANGUAGES)[number];

/** What the host application says about a user. */
export interface Profile {
  readonly timeZone: string;
  readonly currencies: readonly string[];
  readonly paymentsEnabled: boolean;
  /** Without it, the user is answered in the language of their own words. */
  readonly language?: Language;
}

interface UserSaved {
  readonly type: 'UserSaved';
  readonly profile: Profile;
}

export const profileSlice: Slice<{ profile?: Profile } & ErasureState, UserSaved | ErasureEvent> = {
  name: 'profile',
  version: 2,
  streams: USER_STREAMS,
  initial: () => ({}),
  evolve(state, event, at) {
    if (event.type === 'UserSaved') state.profile = event.profile;
    else evolveErasure(state, event, at);
  },
};

export function profileOf(stream: StreamView): Profile {
  const { profile } = stream.state(profileSlice);
  if (!profile) throw notFound('user');
  return profile;
}

export function erasureOf(stream: StreamView): Readonly<ErasureState> {
  return stream.state(profileSlice);
}

export function isErased(stream: StreamView): boolean {
  return erasureOf(stream).erasedAt !== undefined;
}

/** An omitted field keeps its value. A new user can pay nothing until the host says otherwise. */
export const saveUser: Decider<Partial<Profile>, UserSaved> = {
  name: 'SaveUser',
  decide(stream, changes) {
    if (isErased(stream)) return keyDestroyed();
    const known = stream.state(profileSlice).profile;
    const profile: Profile = {
      timeZone: changes.timeZone ?? known?.timeZone ?? 'UTC',
      currencies: changes.currencies ?? known?.currencies ?? [],
      paymentsEnabled: changes.paymentsEnabled ?? known?.paymentsEnabled ?? false,
      language: changes.language ?? known?.language,
    };
    return JSON.stringify(profile) === JSON.stringify(known) ? [] : [{ type: 'UserSaved', profile }];
  },
};
