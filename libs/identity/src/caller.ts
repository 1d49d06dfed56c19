import { type Origin, userKeyOfId } from '#ledger';
import { notFound } from '#refusal';
import type { KeyRole } from './domain/keys.js';

export interface KeyHolder {
  readonly role: KeyRole;
  /** The API key's id. */
  readonly id: string;
}

export interface SignedInUser {
  readonly role: 'user';
  /** The session's id. */
  readonly id: string;
  readonly userKey: string;
  readonly openedAt: number;
}

export type Principal = KeyHolder | SignedInUser;
export type Role = Principal['role'];

/** Who is calling, known only from a verified credential. */
export interface Caller<Who extends Principal = Principal> extends Origin {
  readonly principal: Who;
}

export type UserCaller = Caller<SignedInUser>;

export function callerOf<Who extends Principal>(principal: Who, traceId: string): Caller<Who> {
  return { principal, actor: [{ role: principal.role, id: principal.id }], traceId };
}

export interface IdKind {
  readonly prefix: string;
  readonly subject: string;
}

/** The key of the user whom an id belongs to. To a user, another's id looks like one that does not exist. */
export function ownerOf(id: string, { prefix, subject }: IdKind, { principal }: Caller): string {
  const userKey = userKeyOfId(id, prefix);
  if (userKey === undefined || (principal.role === 'user' && principal.userKey !== userKey)) throw notFound(subject);
  return userKey;
}
