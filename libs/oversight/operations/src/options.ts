import { z } from 'zod';

export const MAX_PER_SECOND = 1_000_000;

const perSecond = z.coerce.number().int().min(1).max(MAX_PER_SECOND);

export const operationsEnvironment = z.object({
  // Several times what one instance can serve, so that only an admin's own limit ever holds back a healthy caller.
  RATE_LIMIT_PER_KEY: perSecond.default(100_000),
  RATE_LIMIT_PER_SESSION: perSecond.default(500),
  METRICS_TOKEN: z
    .string()
    .trim()
    .regex(/^\S{32,}$/, 'must be at least 32 characters without spaces, as from `openssl rand -hex 32`')
    .optional(),
  DRAIN_SECONDS: z.coerce.number().min(0).max(15).default(0),
  OTEL_EXPORTER_OTLP_ENDPOINT: z.url({ protocol: /^https?$/ }).optional(),
});

/** The settings for rate limits, metrics and tracing. The class is also their injection token. */
export class OperationsOptions {
  constructor(readonly values: Readonly<z.output<typeof operationsEnvironment>>) {}
}
