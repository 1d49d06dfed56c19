import { Settings } from '#core/settings';
import type { Eligibility, ReferenceShape } from './eligibility.js';
import type { Provider } from './provider.js';

/** All that the rest of the service knows about a provider, whether or not this deployment is configured for it. */
export interface ProviderDescriptor {
  /** Stored with each payment's route, and part of the webhook's path. */
  readonly name: string;
  /** What a merchant's own account at the provider looks like. Without it, any reference will do. */
  readonly merchantAccount?: ReferenceShape;
  /** The formats of its own statements, as `#books/statements` names them. */
  readonly statementFormats: readonly string[];
  /** The time zone of the days for which it draws bills, if that is not UTC. */
  readonly billZone?: string;
  /** True when its adapter is a `NewsSource`. */
  readonly sendsWebhooks?: boolean;
  /** Absent for the sandbox and the host's checkout, which need no settings. */
  readonly setup?: {
    /** Whether an environment variable is one of its settings. Any one of them turns the provider on. */
    ownsVariable(name: string): boolean;
    createAdapter(settings: Settings): Provider & Eligibility;
  };
}
