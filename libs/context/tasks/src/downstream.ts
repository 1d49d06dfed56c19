import { Injectable } from '@nestjs/common';
import type { Caller } from '#context/identity';
import { Ledger } from '#core/ledger';
import { Refusal } from '#core/refusal';
import { Clock, SECOND_MS } from '#core/time';
import { liveTask } from './domain/live-task.js';
import { TaskContext } from './task-context.js';
import { DEFAULT_TOKEN_SECONDS, OWN_AUDIENCE, type TaskTokenClaims, TaskTokens } from './task-tokens.js';
import { Tasks } from './tasks.js';

export const ACCESS_TOKEN_TYPE = 'urn:ietf:params:oauth:token-type:access_token';

export interface ExchangeRequest {
  readonly subjectToken: string;
  readonly audience: string;
  readonly fields?: readonly string[];
}

/** As in RFC 8693. */
export interface Exchanged {
  readonly access_token: string;
  readonly issued_token_type: string;
  readonly token_type: 'Bearer';
  readonly expires_in: number;
  readonly scope?: string;
}

/** As in RFC 7662: of a token that is not active, nothing else is said. */
export interface Introspection extends Partial<TaskTokenClaims> {
  readonly active: boolean;
  readonly token_type?: 'Bearer';
  /** The host's id for the user. */
  readonly username?: string;
}

/** OAuth clients look for `error`, and for the status 400. */
export function oauthRefusal(error: string, message: string, code: string = error): Refusal {
  return new Refusal('invalid', code, message, { error, error_description: message });
}

/** Tokens for the services that an agent calls, and the check that those services make. */
@Injectable()
export class Downstream {
  constructor(
    private readonly tasks: Tasks,
    private readonly tokens: TaskTokens,
    private readonly context: TaskContext,
    private readonly ledger: Ledger,
    private readonly clock: Clock,
  ) {}

  /** The new token is for a sub-task that may not pay, and runs out no later than the one it was exchanged for. */
  async exchange({ subjectToken, audience, fields }: ExchangeRequest, caller: Caller): Promise<Exchanged> {
    if (audience === OWN_AUDIENCE)
      throw oauthRefusal('invalid_target', 'For a narrower token to this API, open a sub-task.');
    const subject = (await this.tokens.verify(subjectToken))?.principal;
    if (!subject) throw oauthRefusal('invalid_request', 'subject_token is not a task token, or has expired.');
    const request = { audience, fields, payments: false, lifetimeSeconds: DEFAULT_TOKEN_SECONDS };
    const { result } = await this.tasks
      .openSubTask(subject.taskId, request, undefined, caller, subject.expiresAt)
      .catch((error: unknown) => {
        if (!(error instanceof Refusal) || error.details.retryAfterSeconds !== undefined) throw error;
        throw oauthRefusal(
          error.code === 'task_widened' ? 'invalid_scope' : 'invalid_request',
          error.message,
          error.code,
        );
      });
    return {
      access_token: result.token,
      issued_token_type: ACCESS_TOKEN_TYPE,
      token_type: 'Bearer',
      expires_in: Math.floor((Date.parse(result.tokenExpiresAt) - this.clock.now()) / SECOND_MS),
      scope: result.fields?.join(' '),
    };
  }

  /** Asks the task's stream, so an ending shows at once. While it cannot tell, it refuses. */
  async introspect(token: string): Promise<Introspection> {
    const verified = await this.tokens.verify(token);
    if (!verified) return { active: false };
    const claim = this.context.claim(verified.principal);
    try {
      const { stream, userId } = await this.context.owner(verified.principal.userKey);
      const active = await this.ledger.read(stream, (view) => !(liveTask(view, claim) instanceof Refusal));
      return active ? { active, token_type: 'Bearer', username: userId, ...verified.claims } : { active };
    } catch (error) {
      if (error instanceof Refusal && error.kind === 'not_found') return { active: false };
      throw error;
    }
  }
}
