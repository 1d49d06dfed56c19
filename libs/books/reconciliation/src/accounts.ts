import {
  EXTERNAL_ACCOUNT,
  EXTERNAL_PROVIDER,
  type ProviderRecord,
  type Providers,
  type Records,
} from '#spending/providers';
import { Refusal } from '#core/refusal';
import type { ProviderAccount } from '#books/journal';
import { chargeOrderOf, type Payment } from '#spending/payments';
import type { LedgerItem } from './domain/matching.js';

export function accountNamed(providers: Providers, provider: string): ProviderAccount {
  const accounts = [...providers.all, EXTERNAL_ACCOUNT];
  const found = accounts.find(({ name }) => name === provider);
  if (found) return { provider, account: found.account, sandbox: found.sandbox };
  const names = accounts.map(({ name }) => name).join(', ');
  throw new Refusal(
    'invalid',
    'provider_not_configured',
    `There is no provider named ${provider}. There are: ${names}.`,
  );
}

/** A provider's read-only port, so that nothing here can move money. Undefined for the host's own checkout. */
export function recordsOf(providers: Providers, { provider, account }: ProviderAccount): Records | undefined {
  if (provider === EXTERNAL_PROVIDER) return undefined;
  const configured = providers.named(provider);
  if (configured?.account !== account)
    throw new Refusal('invalid', 'provider_not_configured', `The ${provider} account ${account} is not configured.`);
  return 'lookUp' in configured ? (configured as unknown as Records) : undefined;
}

/** The provider's current record of a payment's charge or refund. */
export function lookUpItem(records: Records, payment: Payment, item: LedgerItem): Promise<ProviderRecord | undefined> {
  const charge = chargeOrderOf(payment);
  const { refund: refundId, amountMinor, at: requestedAt, ref: providerRef } = item;
  return records.lookUp(refundId === undefined ? charge : { refundId, amountMinor, requestedAt, providerRef, charge });
}
