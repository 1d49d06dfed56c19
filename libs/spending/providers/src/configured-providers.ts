import { Logger } from '@nestjs/common';
import type { Settings } from '#core/settings';
import { AlipayProvider } from './alipay/alipay-provider.js';
import { alipayEnvironment } from './alipay/options.js';
import type { Eligibility } from './eligibility.js';
import type { Provider } from './provider.js';
import { EXTERNAL_ROUTE, Providers } from './registry.js';
import { SANDBOX_ROUTE, type SandboxProvider } from './sandbox/sandbox-provider.js';
import { stripeEnvironment } from './stripe/options.js';
import { StripeProvider } from './stripe/stripe-provider.js';

/** A provider is configured once any of its variables is set. The sandbox then has to be asked for by name. */
export function configuredProviders(settings: Settings, sandbox: SandboxProvider): Providers {
  const mentions = (prefix: string): boolean =>
    Object.keys(settings.environment).some((name) => name.startsWith(prefix) && name !== 'STRIPE_MOCK_BIN');
  const real: (Provider & Eligibility)[] = [];
  if (mentions('STRIPE_')) real.push(new StripeProvider(settings.parse(stripeEnvironment)));
  if (mentions('ALIPAY_')) real.push(new AlipayProvider(settings.parse(alipayEnvironment)));
  const fallback = settings.values.DEFAULT_PROVIDER ?? (real.length === 0 ? 'sandbox' : 'none');
  if (fallback === 'sandbox') return new Providers([sandbox, ...real], SANDBOX_ROUTE);
  return new Providers(real, fallback === 'external' ? EXTERNAL_ROUTE : undefined);
}

/** Says at start-up whose money is real. Real and sandbox money side by side is worth a warning. */
export function announceProviders({ all, defaultRoute }: Providers): void {
  const names = all.map(({ name, sandbox }) => `${name} (${sandbox ? 'SANDBOX, no real money' : 'real money'})`);
  const fallback = defaultRoute ? `pay through ${defaultRoute.provider}` : 'cannot pay';
  const isMixed = all.some(({ sandbox }) => sandbox) && all.some(({ sandbox }) => !sandbox);
  new Logger('Providers')[isMixed ? 'warn' : 'log'](
    `Providers: ${names.join(', ') || 'none'}. Users without a payment method ${fallback}.`,
  );
}
