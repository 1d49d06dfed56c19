import { z } from 'zod';
import { SampleConnector, Sources } from '#connectors';
import type { Settings } from './settings.js';

const schema = z.object({ CONNECTOR_TIMEOUT_MS: z.coerce.number().int().min(1).max(120_000).default(10_000) });

export function configuredSources(settings: Settings): Sources {
  return new Sources([new SampleConnector()], settings.parse(schema).CONNECTOR_TIMEOUT_MS);
}
