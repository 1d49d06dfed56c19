import { CommandHandler, type ICommandHandler } from '@nestjs/cqrs';
import { LedgerCommand } from '#core/features';
import { type ApiKey, issueKeys, KEY_ROLES, type KeyRole, type NewKey, revokeKey } from '../domain/keys.js';
import { ApiKeys } from '../queries/api-keys.js';
import { newId, newSecret, tokenDigest } from '../tokens.js';

/** The log keeps only a digest of `key`, so it can be shown only once. */
export interface IssuedKey extends Pick<ApiKey, 'id' | 'role' | 'name'> {
  readonly key: string;
}

export class IssueKey extends LedgerCommand<{ role: KeyRole; name: string }, IssuedKey> {}

@CommandHandler(IssueKey)
export class IssueKeyHandler implements ICommandHandler<IssueKey> {
  constructor(private readonly keys: ApiKeys) {}

  async execute({ input: { role, name }, caller }: IssueKey): Promise<IssuedKey> {
    const issued = mint(role, name);
    await this.keys.followed.change(issueKeys, { keys: [hashed(issued)], onlyIfFirst: false }, caller);
    return issued;
  }
}

/** Issues one key for each role, in a deployment that has none. */
export class IssueFirstKeys extends LedgerCommand<Record<string, never>, Record<KeyRole, string>> {}

@CommandHandler(IssueFirstKeys)
export class IssueFirstKeysHandler implements ICommandHandler<IssueFirstKeys> {
  constructor(private readonly keys: ApiKeys) {}

  async execute({ caller }: IssueFirstKeys): Promise<Record<KeyRole, string>> {
    const issued = KEY_ROLES.map((role) => mint(role, `first ${role} key`));
    await this.keys.followed.change(issueKeys, { keys: issued.map(hashed), onlyIfFirst: true }, caller);
    return Object.fromEntries(issued.map(({ role, key }) => [role, key])) as Record<KeyRole, string>;
  }
}

export class RevokeKey extends LedgerCommand<{ id: string }> {}

@CommandHandler(RevokeKey)
export class RevokeKeyHandler implements ICommandHandler<RevokeKey> {
  constructor(private readonly keys: ApiKeys) {}

  execute({ input, caller }: RevokeKey): Promise<void> {
    return this.keys.followed.change(revokeKey, input, caller);
  }
}

function mint(role: KeyRole, name: string): IssuedKey {
  return { id: newId('key'), role, name, key: `csk_${newSecret()}` };
}

function hashed({ key, ...described }: IssuedKey): NewKey {
  return { ...described, digest: tokenDigest(key) };
}
