import type { Provider, Route } from './provider.js';

/** The providers that this deployment is configured for. */
export class Providers {
  constructor(
    readonly all: readonly Provider[],
    /** The route of users who have no payment method of their own, where the deployment has named one. */
    readonly defaultRoute: Route | undefined,
  ) {}

  named(name: string): Provider | undefined {
    return this.all.find((provider) => provider.name === name);
  }

  /** Another account at the same provider knows nothing of the payment, and would charge it again. */
  serving(route: Route): Provider | undefined {
    const provider = this.named(route.provider);
    return provider?.account === route.account ? provider : undefined;
  }
}
