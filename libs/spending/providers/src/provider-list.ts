import { ALIPAY } from './alipay/alipay-provider.js';
import type { ProviderDescriptor } from './descriptor.js';
import { HOST_CHECKOUT } from './host-checkout.js';
import { SANDBOX } from './sandbox/sandbox-provider.js';
import { STRIPE } from './stripe/stripe-provider.js';

/** Every provider. A new one needs a folder with its adapter and its descriptor, and a place in this list. */
export const PROVIDERS: readonly ProviderDescriptor[] = [STRIPE, ALIPAY, SANDBOX, HOST_CHECKOUT];

export function descriptorOf(provider: string): ProviderDescriptor | undefined {
  return PROVIDERS.find(({ name }) => name === provider);
}

/** Of providers that share a statement format, this is the first in the list. */
export function providerOfFormat(format: string): string | undefined {
  return PROVIDERS.find(({ statementFormats }) => statementFormats.includes(format))?.name;
}

export function billZoneOf(provider: string): string {
  return descriptorOf(provider)?.billZone ?? 'UTC';
}
