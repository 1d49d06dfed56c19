import { readFileSync } from 'node:fs';
import { z } from 'zod';
import type { Settings } from '#core/settings';
import { type Connector, Sources } from './connector.js';
import { FhirConnector } from './fhir/fhir-connector.js';
import { SampleConnector } from './sample.js';
import { sqlMapping } from './sql/mapping.js';
import { SqlConnector } from './sql/sql-connector.js';

const mappingFile = z.string().transform((file, context) => {
  const fail = (message: string): never => {
    context.addIssue({ code: 'custom', message });
    return z.NEVER;
  };
  try {
    const { data, error } = sqlMapping.safeParse(JSON.parse(new TextDecoder().decode(readFileSync(file))));
    return (
      data ??
      fail(`has faults: ${error.issues.map(({ path, message }) => `${path.join(' → ')}: ${message}`).join('; ')}`)
    );
  } catch (error) {
    return fail(
      error instanceof SyntaxError ? 'names a file that is not valid JSON' : 'names a file that cannot be read',
    );
  }
});

const schema = z
  .object({
    FHIR_URL: z
      .string()
      .regex(/^https?:\/\/[^\s@?#]+$/, 'must be an http:// or https:// address, without a password or a query')
      .refine((url) => URL.canParse(url), 'must be a valid address')
      .transform((url) => url.replace(/\/+$/, ''))
      .optional(),
    FHIR_TOKEN: z.string().trim().optional(),
    SQL_SOURCE_URL: z
      .string()
      .regex(/^(postgres(ql)?:\/\/|sqlite:)./, 'must start with postgres://, postgresql:// or sqlite:')
      .optional(),
    SQL_SOURCE_MAPPING: mappingFile.optional(),
    SAMPLE_DATA: z.stringbool().optional(),
    CONNECTOR_TIMEOUT_MS: z.coerce.number().int().min(1).max(120_000).default(10_000),
  })
  .refine((env) => (env.SQL_SOURCE_URL === undefined) === (env.SQL_SOURCE_MAPPING === undefined), {
    path: ['SQL_SOURCE_MAPPING'],
    error: 'and SQL_SOURCE_URL must be set together',
  })
  .refine((env) => env.FHIR_TOKEN === undefined || env.FHIR_URL !== undefined, {
    path: ['FHIR_URL'],
    error: 'must be set when FHIR_TOKEN is',
  });

/** Once there is a real source, made-up data has to be asked for by name, and fills only the fields that none serves. */
export function configuredSources(settings: Settings): Sources {
  const env = settings.parse(schema);
  const connectors: Connector[] = [];
  if (env.SQL_SOURCE_URL !== undefined && env.SQL_SOURCE_MAPPING)
    connectors.push(new SqlConnector(env.SQL_SOURCE_URL, env.SQL_SOURCE_MAPPING, env.CONNECTOR_TIMEOUT_MS));
  if (env.FHIR_URL !== undefined) connectors.push(new FhirConnector({ url: env.FHIR_URL, token: env.FHIR_TOKEN }));
  if (env.SAMPLE_DATA ?? connectors.length === 0) connectors.push(new SampleConnector());
  return new Sources(connectors, env.CONNECTOR_TIMEOUT_MS);
}
