import { Refusal } from '#core/refusal';
import type { Eligibility, References } from './eligibility.js';
import { EXTERNAL_PROVIDER, EXTERNAL_ROUTE } from './host-checkout.js';
import type { NewsSource } from './news.js';
import type { Provider, Route } from './provider.js';

function bringsNews(provider: Provider): provider is Provider & NewsSource {
  return 'readNews' in provider;
}

/** The providers that this deployment is configured for. */
export class Providers {
  constructor(
    readonly all: readonly (Provider & Eligibility)[],
    /** The route of users who have no payment method of their own, where the deployment has named one. */
    readonly defaultRoute: Route | undefined,
  ) {}

  named(name: string): (Provider & Eligibility) | undefined {
    return this.all.find((provider) => provider.name === name);
  }

  newsSource(name: string): (Provider & NewsSource) | undefined {
    const provider = this.named(name);
    return provider && bringsNews(provider) ? provider : undefined;
  }

  /** The route for references that the host has given us, once they are known to be what they claim. */
  routeTo(name: string, { method, customer }: References): Route {
    if (name === EXTERNAL_PROVIDER) return EXTERNAL_ROUTE;
    const provider = this.named(name);
    if (!provider)
      throw new Refusal('invalid', 'provider_not_configured', `This deployment has no provider named ${name}.`);
    const refusal = provider.checkReferences({ method, customer });
    if (refusal) throw refusal;
    return { provider: name, account: provider.account, method, customer };
  }

  /** Another account at the same provider knows nothing of the payment, and would charge it again. */
  serving(route: Route): Provider | undefined {
    const provider = this.named(route.provider);
    return provider?.account === route.account ? provider : undefined;
  }
}
