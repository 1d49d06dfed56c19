import { Injectable } from '@nestjs/common';
import { randomUUID } from 'node:crypto';
import { LRUCache } from 'lru-cache';
import { Links, Signer, type TaskAgent } from '#context/identity';
import { type Actor, userKeyOfId } from '#core/ledger';
import { Clock, SECOND_MS } from '#core/time';
import { ownerActor, type Task } from './domain/task.js';

const TOKEN_TYPE = 'task+jwt';
const MAX_CACHED_TOKEN_CHARACTERS = 16 * 2 ** 20;

/** The audience of the tokens that this API itself accepts. */
export const OWN_AUDIENCE = 'countersign';
export const DEFAULT_TOKEN_SECONDS = 600;
export const MAX_TOKEN_SECONDS = 3_600;

/** As in RFC 8693: the current actor outermost, and each earlier one nested inside. */
export interface Act {
  readonly sub: string;
  readonly role: string;
  readonly act?: Act;
}

export interface TaskTokenClaims {
  readonly iss: string;
  /** The user's pseudonym, or the organisation's key. */
  readonly sub: string;
  readonly aud: string;
  readonly iat: number;
  readonly exp: number;
  readonly jti: string;
  readonly act?: Act;
  /** The task's fields, separated by spaces. Absent when it names none. */
  readonly scope?: string;
  readonly task_id: string;
  readonly trace_id: string;
  readonly purpose: string;
}

interface VerifiedToken {
  readonly claims: TaskTokenClaims;
  readonly principal: TaskAgent;
}

interface IssuedToken {
  readonly token: string;
  readonly expiresAt: number;
}

/** A token shows which task its holder was given. Whether the task is still live is for its stream to say. */
@Injectable()
export class TaskTokens {
  private readonly verified = new LRUCache<string, VerifiedToken>({
    maxSize: MAX_CACHED_TOKEN_CHARACTERS,
    sizeCalculation: (_, token) => token.length,
  });

  constructor(
    private readonly signer: Signer,
    private readonly links: Links,
    private readonly clock: Clock,
  ) {}

  async issue(task: Task, seconds: number = DEFAULT_TOKEN_SECONDS): Promise<IssuedToken> {
    const now = this.clock.now() / SECOND_MS;
    const exp = Math.ceil(Math.min(now + seconds, task.expiresAt / SECOND_MS));
    const claims = {
      iss: this.links.base,
      sub: userKeyOfId(task.taskId) ?? '',
      aud: task.audience ?? OWN_AUDIENCE,
      iat: Math.floor(now),
      exp,
      jti: randomUUID(),
      // The last actor in the chain is the token's `sub`, so `act` leaves it out.
      act: nest(task.actor.slice(0, -1)),
      scope: task.fields?.join(' '),
      task_id: task.taskId,
      trace_id: task.traceId,
      purpose: task.purpose,
    } satisfies TaskTokenClaims;
    const token = await this.signer.sign(TOKEN_TYPE, claims);
    // Cache the token as verified, because checking its signature would cost more than the request that uses it.
    this.accept(token, claims);
    return { token, expiresAt: exp * SECOND_MS };
  }

  /** A token of ours that has not expired, for whichever audience. */
  async verify(token: string): Promise<VerifiedToken | undefined> {
    const verified = this.verified.get(token) ?? (await this.check(token));
    return verified && this.clock.now() < verified.principal.expiresAt ? verified : undefined;
  }

  async authenticate(token: string): Promise<TaskAgent | undefined> {
    const verified = await this.verify(token);
    return verified?.claims.aud === OWN_AUDIENCE ? verified.principal : undefined;
  }

  private async check(token: string): Promise<VerifiedToken | undefined> {
    const claims = (await this.signer.verify(TOKEN_TYPE, token)) as TaskTokenClaims | undefined;
    return claims && this.accept(token, claims);
  }

  private accept(token: string, claims: TaskTokenClaims): VerifiedToken {
    const actor = [...unnest(claims.act), ownerActor(claims.sub)];
    const principal: TaskAgent = {
      role: 'agent',
      id: actor.find(({ role }) => role === 'agent')?.id ?? '',
      taskId: claims.task_id,
      userKey: claims.sub,
      actor,
      traceId: claims.trace_id,
      expiresAt: claims.exp * SECOND_MS,
    };
    const verified = { claims, principal };
    this.verified.set(token, verified);
    return verified;
  }
}

function nest([first, ...earlier]: readonly Actor[]): Act | undefined {
  return first && { sub: first.id, role: first.role, act: nest(earlier) };
}

function unnest(act: Act | undefined): Actor[] {
  return act ? [{ role: act.role, id: act.sub }, ...unnest(act.act)] : [];
}
