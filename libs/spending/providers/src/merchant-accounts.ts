import { Refusal } from '#core/refusal';
import { ALIPAY_SHAPES } from './alipay/alipay-provider.js';
import { checkShape, type ReferenceShape } from './eligibility.js';
import { EXTERNAL_PROVIDER } from './registry.js';
import { STRIPE_SHAPES } from './stripe/stripe-provider.js';

const ANY_REFERENCE: ReferenceShape = { pattern: /^\S+$/, expected: 'a reference without spaces' };

const DESTINATIONS = new Map<string, ReferenceShape>([
  ['stripe', STRIPE_SHAPES.destination],
  ['alipay', ALIPAY_SHAPES.destination],
  ['sandbox', ANY_REFERENCE],
  [EXTERNAL_PROVIDER, ANY_REFERENCE],
]);

/**
 * Throws for an account that would fail every payment to its merchant, or that a misspelt provider would leave unused.
 * The provider need not be configured yet.
 */
export function checkMerchantAccounts(accounts: Readonly<Record<string, string>>): void {
  for (const [provider, account] of Object.entries(accounts)) {
    const field = `accounts.${provider}`;
    const shape = DESTINATIONS.get(provider);
    if (!shape) {
      const message = `${field} names no provider. There are: ${[...DESTINATIONS.keys()].join(', ')}.`;
      throw new Refusal('invalid', 'unknown_provider', message, { field });
    }
    const refusal = checkShape(field, account, shape);
    if (refusal) throw refusal;
  }
}
