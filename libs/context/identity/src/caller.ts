import type { Language } from '#context/directory';
import { type Actor, type Origin, userKeyOfId } from '#core/ledger';
import { notFound } from '#core/refusal';
import type { KeyRole } from './domain/keys.js';
import type { StaffRole, StaffSession } from './domain/staff-sessions.js';

interface KeyHolder {
  readonly role: KeyRole;
  /** The API key's id. */
  readonly id: string;
}

/** Someone signed in to the console. The id is their key's, or stands for their account at the identity provider. */
export interface StaffMember extends KeyHolder {
  readonly role: StaffRole;
  readonly session: StaffSession;
}

export interface SignedInUser {
  readonly role: 'user';
  /** The session's id. */
  readonly id: string;
  readonly userKey: string;
  readonly openedAt: number;
  /** The language of the page that they are looking at. */
  readonly language?: Language;
}

/** The holder of a task token. The token is genuine and unexpired; only the stream can say that its task is live. */
export interface TaskAgent {
  readonly role: 'agent';
  /** The agent's id. */
  readonly id: string;
  readonly taskId: string;
  /** The key of the task's user, or of the organisation. */
  readonly userKey: string;
  readonly actor: readonly Actor[];
  readonly traceId: string;
  readonly expiresAt: number;
}

export type Principal = KeyHolder | StaffMember | SignedInUser | TaskAgent;
export type Role = Principal['role'];

/** Who is calling, known only from a verified credential. */
export interface Caller<Who extends Principal = Principal> extends Origin {
  readonly principal: Who;
}

export type UserCaller = Caller<SignedInUser>;
export type AgentCaller = Caller<TaskAgent>;

/** An agent does not choose its trace: all that it does is filed under its task's. */
export function callerOf<Who extends Principal>(principal: Who, traceId: string): Caller<Who> {
  if (principal.role === 'agent') return { principal, actor: principal.actor, traceId: principal.traceId };
  return { principal, actor: [asActor(principal)], traceId };
}

/** The origin of a sign-in. Its handler names the actor, once the credential has shown who that is. */
export function anonymous(traceId: string): Origin {
  return { actor: [], traceId };
}

/** How the log names the principal. */
export function asActor(principal: Principal): Actor {
  const { role, id } = principal;
  return 'session' in principal ? { role, id, name: principal.session.name } : { role, id };
}

/** Resolves once the log says that the caller may, and did, open sealed content of the trace. Otherwise it refuses. */
export type UnsealingCheck = (traceId: string) => Promise<void>;

export interface IdKind {
  readonly prefix: string;
  readonly subject: string;
}

/** The pseudonym of the user who owns an id. A user or an agent is told that another user's id does not exist. */
export function ownerOf(id: string, { prefix, subject }: IdKind, { principal }: Caller): string {
  const userKey = userKeyOfId(id, prefix);
  if (userKey === undefined || ('userKey' in principal && principal.userKey !== userKey)) throw notFound(subject);
  return userKey;
}

export function pageLanguageOf({ principal }: Caller): Language | undefined {
  return principal.role === 'user' ? principal.language : undefined;
}

export function isAgent(caller: Caller): caller is AgentCaller {
  return caller.principal.role === 'agent';
}
