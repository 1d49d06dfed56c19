import {
  alipayEnvironment,
  AlipayProvider,
  type Eligibility,
  EXTERNAL_ROUTE,
  type Provider,
  Providers,
  SANDBOX_ROUTE,
  type SandboxProvider,
  stripeEnvironment,
  StripeProvider,
} from '#providers';
import type { Settings } from './settings.js';

/** A provider is configured once any of its variables is set. The sandbox then has to be asked for by name. */
export function configuredProviders(settings: Settings, sandbox: SandboxProvider): Providers {
  const mentions = (prefix: string): boolean =>
    Object.keys(settings.environment).some((name) => name.startsWith(prefix));
  const real: (Provider & Eligibility)[] = [];
  if (mentions('STRIPE_SECRET') || mentions('STRIPE_ACCOUNT'))
    real.push(new StripeProvider(settings.parse(stripeEnvironment)));
  if (mentions('ALIPAY_')) real.push(new AlipayProvider(settings.parse(alipayEnvironment)));
  const fallback = settings.values.DEFAULT_PROVIDER ?? (real.length === 0 ? 'sandbox' : 'none');
  if (fallback === 'sandbox') return new Providers([sandbox, ...real], SANDBOX_ROUTE);
  return new Providers(real, fallback === 'external' ? EXTERNAL_ROUTE : undefined);
}
