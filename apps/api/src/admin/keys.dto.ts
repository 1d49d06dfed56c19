import { type IssuedKey, KEY_ROLES, type KeyRole } from '#context/identity';
import { line, oneOf, Required } from '#core/validation';
import { Always, Sometimes } from '../http/replies.js';

export class NewApiKey {
  @Required(oneOf(KEY_ROLES), 'Any but `app`.') role!: KeyRole;
  @Required(line(200), 'Who or what holds it.') name!: string;
}

class KeyDescription {
  @Always('string') id!: string;
  @Always(KEY_ROLES) role!: KeyRole;
  @Always('string') name!: string;
}

export class IssuedApiKey extends KeyDescription implements IssuedKey {
  @Always('string', 'Shown only this once.') key!: string;
}

export class ApiKey extends KeyDescription {
  @Always('time') createdAt!: string;
  @Sometimes('time') revokedAt?: string;
}
