import { z } from 'zod';
import { optional, origin, secureUrl, timeoutMs } from '../remote.js';

export interface StripeOptions {
  /** Names the account in the log, so that a payment is never retried with another account's key. */
  readonly accountId: string;
  readonly secretKey: string;
  /** Several while a secret is being rolled. */
  readonly webhookSecrets: readonly string[];
  /** Where the user's browser lands after 3-D Secure. */
  readonly returnUrl: string;
  readonly baseUrl?: string;
  readonly timeoutMs?: number;
}

const text = z.string().trim();

export const stripeEnvironment = z
  .object({
    STRIPE_ACCOUNT_ID: text.regex(/^acct_\w+$/, 'must be an account id (acct_…)'),
    STRIPE_SECRET_KEY: text.regex(/^[sr]k_(test|live)_\w+$/, 'must be a secret or restricted key (sk_… or rk_…)'),
    STRIPE_WEBHOOK_SECRET: text
      .transform((secrets) => secrets.split(','))
      .pipe(z.array(text.regex(/^whsec_\S+$/, 'must be a signing secret (whsec_…)'))),
    STRIPE_RETURN_URL: secureUrl,
    STRIPE_BASE_URL: optional(origin),
    STRIPE_TIMEOUT_MS: optional(timeoutMs),
  })
  .transform((env): StripeOptions => ({
    accountId: env.STRIPE_ACCOUNT_ID,
    secretKey: env.STRIPE_SECRET_KEY,
    webhookSecrets: env.STRIPE_WEBHOOK_SECRET,
    returnUrl: env.STRIPE_RETURN_URL,
    baseUrl: env.STRIPE_BASE_URL,
    timeoutMs: env.STRIPE_TIMEOUT_MS,
  }));
