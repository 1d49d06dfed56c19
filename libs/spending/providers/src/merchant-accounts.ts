import { Refusal } from '#core/refusal';
import { checkShape, type ReferenceShape } from './eligibility.js';
import { descriptorOf, PROVIDERS } from './provider-list.js';

const ANY_REFERENCE: ReferenceShape = { pattern: /^\S+$/, expected: 'a reference without spaces' };

/**
 * Throws for an account that would fail every payment to its merchant, or that a misspelt provider would leave unused.
 * The provider need not be configured yet.
 */
export function checkMerchantAccounts(accounts: Readonly<Record<string, string>>): void {
  for (const [provider, account] of Object.entries(accounts)) {
    const field = `accounts.${provider}`;
    const descriptor = descriptorOf(provider);
    if (!descriptor) {
      const message = `${field} names no provider. There are: ${PROVIDERS.map(({ name }) => name).join(', ')}.`;
      throw new Refusal('invalid', 'unknown_provider', message, { field });
    }
    const refusal = checkShape(field, account, descriptor.merchantAccount ?? ANY_REFERENCE);
    if (refusal) throw refusal;
  }
}
