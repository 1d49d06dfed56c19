import { Logger } from '@nestjs/common';
import type { Settings } from '#core/settings';
import { EXTERNAL_ROUTE } from './host-checkout.js';
import { PROVIDERS } from './provider-list.js';
import { Providers } from './registry.js';
import { SANDBOX_ROUTE, type SandboxProvider } from './sandbox/sandbox-provider.js';

/** A provider is configured once any of its variables is set. The sandbox then has to be asked for by name. */
export function configuredProviders(settings: Settings, sandbox: SandboxProvider): Providers {
  const variables = Object.keys(settings.environment);
  const real = PROVIDERS.flatMap(({ setup }) =>
    setup && variables.some((name) => setup.ownsVariable(name)) ? [setup.createAdapter(settings)] : [],
  );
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
