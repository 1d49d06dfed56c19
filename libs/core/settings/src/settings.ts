import { resolve } from 'node:path';
import type { Provider } from '@nestjs/common';
import { z } from 'zod';
import { Refusal } from '#core/refusal';
import { MASTER_KEY_PATTERN } from '#core/vault';

export type Environment = Readonly<Record<string, string | undefined>>;

const masterKey = z
  .string()
  .trim()
  .regex(MASTER_KEY_PATTERN, 'must be 32 bytes in base64, as from `openssl rand -base64 32`');
const baseUrl = z.url({ protocol: /^https?$/ }).transform((url) => url.replace(/\/+$/, ''));
const urlOf = (...schemes: string[]): z.ZodString =>
  z
    .string()
    .refine(
      (url) => schemes.some((scheme) => url.startsWith(`${scheme}://`)),
      `must start with ${schemes.join(':// or ')}://`,
    );
export const postgresUrl = urlOf('postgres', 'postgresql');

const schema = z
  .object({
    DATA_DIR: z
      .string()
      .default('data')
      .transform((path) => resolve(path)),
    ERASURE_LIST: z
      .string()
      .transform((path) => resolve(path))
      .optional(),
    HOST: z.string().default('127.0.0.1'),
    PORT: z.coerce.number().int().min(0).max(65_535).default(8080),
    PUBLIC_URL: baseUrl.optional(),
    PAGES_URL: baseUrl.optional(),
    EVENT_LOG_URL: urlOf('postgres', 'postgresql', 'esdb', 'esdb+discover').optional(),
    DATABASE_URL: postgresUrl.optional(),
    REDIS_URL: urlOf('redis', 'rediss').optional(),
    MASTER_KEY: masterKey.optional(),
    MASTER_KEY_OTHER: masterKey.optional(),
    DEFAULT_PROVIDER: z.enum(['sandbox', 'external', 'none']).optional(),
    CLOCK_CHECK: z.enum(['on', 'off']).default('on'),
    LOG_LEVEL: z.enum(['debug', 'info', 'warn', 'error', 'silent']).default('info'),
  })
  .refine((env) => (env.EVENT_LOG_URL === undefined) === (env.DATABASE_URL === undefined), {
    path: ['DATABASE_URL'],
    error:
      'and EVENT_LOG_URL must be set together: a shared log is useless without the shared vault that holds its keys',
  });

/** The deployment's settings, read from the environment. The class is also their injection token. */
export class Settings {
  readonly values: Readonly<z.output<typeof schema>>;
  /** For the parts that have variables of their own, such as providers. Empty values are left out. */
  readonly environment: Environment;

  constructor(environment: Environment) {
    this.environment = Object.fromEntries(
      Object.entries(environment).filter(([, value]) => value !== undefined && value !== ''),
    );
    this.values = this.parse(schema);
  }

  /** Names each variable at fault, and never its value, which may be a secret. */
  parse<Values>(part: z.ZodType<Values>): Values {
    const { data, error } = part.safeParse(this.environment);
    if (!error) return data;
    const faults = error.issues.map(
      ({ path, message }) => `${String(path[0])} ${message.replace(/^[A-Z][a-z]/, (start) => `is wrong. ${start}`)}`,
    );
    throw new Refusal('invalid', 'invalid_configuration', faults.join('\n'));
  }
}

/** Provides a class that is made from a feature's own variables. */
export function fromSettings<Values>(type: new (values: Values) => object, part: z.ZodType<Values>): Provider {
  return { provide: type, inject: [Settings], useFactory: (settings: Settings) => new type(settings.parse(part)) };
}
