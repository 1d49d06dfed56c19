import { hash } from 'node:crypto';
import { EXTERNAL_PROVIDER, EXTERNAL_ROUTE, type Providers, type Records } from '#spending/providers';
import { Refusal } from '#core/refusal';
import type { ProviderAccount } from '#books/journal';

const ID_DIGITS = 24;

/** The same parts always give the same id, which is what makes asking twice harmless. */
export function derivedId(prefix: 'brk' | 'run' | 'stm', ...parts: unknown[]): string {
  return `${prefix}_${hash('sha256', JSON.stringify(parts)).slice(0, ID_DIGITS)}`;
}

export function accountNamed(providers: Providers, provider: string): ProviderAccount {
  if (provider === EXTERNAL_PROVIDER) return { provider, account: EXTERNAL_ROUTE.account, sandbox: false };
  const configured = providers.named(provider);
  if (configured) return { provider, account: configured.account, sandbox: configured.sandbox };
  const names = [...providers.all.map(({ name }) => name), EXTERNAL_PROVIDER].join(', ');
  throw new Refusal(
    'invalid',
    'provider_not_configured',
    `There is no provider named ${provider}. There are: ${names}.`,
  );
}

/** Only the read-only port, so that nothing here can move money. Undefined for the host's own checkout. */
export function recordsOf(providers: Providers, { provider, account }: ProviderAccount): Records | undefined {
  if (provider === EXTERNAL_PROVIDER) return undefined;
  const configured = providers.named(provider);
  if (configured?.account !== account)
    throw new Refusal('invalid', 'provider_not_configured', `The ${provider} account ${account} is not configured.`);
  return 'lookUp' in configured ? (configured as unknown as Records) : undefined;
}
