import { CommandBus, CommandHandler, type ICommandHandler } from '@nestjs/cqrs';
import type { Caller } from '#context/identity';
import { LedgerCommand } from '#core/features';
import { Refusal } from '#core/refusal';
import { Clock, SECOND_MS } from '#core/time';
import { DEFAULT_TOKEN_SECONDS, OWN_AUDIENCE, TaskTokens } from '../task-tokens.js';
import { OpenSubTask } from './open-task.js';

export const ACCESS_TOKEN_TYPE = 'urn:ietf:params:oauth:token-type:access_token';

/** The reply of a token exchange, as in RFC 8693. */
export interface Exchanged {
  readonly access_token: string;
  readonly issued_token_type: string;
  readonly token_type: 'Bearer';
  readonly expires_in: number;
  readonly scope?: string;
}

/** OAuth clients look for `error`, and for the status 400. */
export function oauthRefusal(error: string, message: string, code: string = error): Refusal {
  return new Refusal('invalid', code, message, { error, error_description: message });
}

/** The new token is for a sub-task that may not pay, and expires no later than the token that it replaces. */
export class ExchangeToken extends LedgerCommand<
  { subjectToken: string; audience: string; fields?: readonly string[] },
  Exchanged,
  Caller
> {}

@CommandHandler(ExchangeToken)
export class ExchangeTokenHandler implements ICommandHandler<ExchangeToken> {
  constructor(
    private readonly tokens: TaskTokens,
    private readonly commands: CommandBus,
    private readonly clock: Clock,
  ) {}

  async execute({ input: { subjectToken, audience, fields }, caller }: ExchangeToken): Promise<Exchanged> {
    if (audience === OWN_AUDIENCE)
      throw oauthRefusal('invalid_target', 'For a narrower token to this API, open a sub-task.');
    const subject = (await this.tokens.verify(subjectToken))?.principal;
    if (!subject) throw oauthRefusal('invalid_request', 'subject_token is not a task token, or has expired.');
    const request = { audience, fields, payments: false, lifetimeSeconds: DEFAULT_TOKEN_SECONDS };
    const { result } = await this.commands
      .execute(new OpenSubTask({ parentId: subject.taskId, request, notAfter: subject.expiresAt }, caller))
      .catch((error: unknown) => {
        if (!(error instanceof Refusal) || error.details.retryAfterSeconds !== undefined) throw error;
        const oauthError = error.code === 'task_widened' ? 'invalid_scope' : 'invalid_request';
        throw oauthRefusal(oauthError, error.message, error.code);
      });
    return {
      access_token: result.token,
      issued_token_type: ACCESS_TOKEN_TYPE,
      token_type: 'Bearer',
      expires_in: Math.floor((Date.parse(result.tokenExpiresAt) - this.clock.now()) / SECOND_MS),
      scope: result.fields?.join(' '),
    };
  }
}
