import { ACCESS_TOKEN_TYPE, type Act, type Exchanged, type Introspection } from '#context/tasks';
import { freeText, id, listOf, oneOf, Optional, Required } from '#core/validation';
import { Always, Sometimes } from '../http/replies.js';
import { MAX_TASK_FIELDS, nodePath } from './task.dto.js';

export const EXCHANGE_GRANT = 'urn:ietf:params:oauth:grant-type:token-exchange';
const tokenType = oneOf([ACCESS_TOKEN_TYPE, 'urn:ietf:params:oauth:token-type:jwt']);
const token = freeText(16_000);
export const fieldList = listOf(nodePath, MAX_TASK_FIELDS);

class OAuthRequest {
  @Optional(freeText(200), 'Ignored: the bearer credential says who is calling.') client_id?: string;
}

export class TokenExchange extends OAuthRequest {
  @Required(freeText(200), EXCHANGE_GRANT) grant_type!: string;
  @Required(token, 'A task token.') subject_token!: string;
  @Required(tokenType) subject_token_type!: string;
  @Optional(tokenType) requested_token_type?: string;
  @Required(id, 'The service that the new token is for.') audience!: string;
  @Optional(freeText(6_000), "Fields or nodes, separated by spaces. By default the task's.") scope?: string;
}

export class TokenQuestion extends OAuthRequest {
  @Required(token) token!: string;
  @Optional(freeText(200), 'Ignored.') token_type_hint?: string;
}

export class ExchangedToken implements Required<Exchanged> {
  @Always('string') access_token!: string;
  @Always('string') issued_token_type!: string;
  @Always(['Bearer']) token_type!: 'Bearer';
  @Always('integer') expires_in!: number;
  @Sometimes('string') scope!: string;
}

export class TokenStatus implements Required<Introspection> {
  @Always('boolean') active!: boolean;
  @Sometimes(['Bearer']) token_type!: 'Bearer';
  @Sometimes('string', "The host's id for the user.") username!: string;
  @Sometimes('string') iss!: string;
  @Sometimes('string', "The user's pseudonym.") sub!: string;
  @Sometimes('string', 'Check that it names your service.') aud!: string;
  @Sometimes('integer') iat!: number;
  @Sometimes('integer') exp!: number;
  @Sometimes('string') jti!: string;
  @Sometimes('object', 'The actor chain, as in RFC 8693.') act!: Act;
  @Sometimes('string') scope!: string;
  @Sometimes('string') task_id!: string;
  @Sometimes('string') trace_id!: string;
  @Sometimes('string') purpose!: string;
}
