import type { Connector, SourceQuery } from '../src/index.js';

export async function recordsOf(connector: Connector, field: string, query: Partial<SourceQuery> = {}) {
  const defaults = {
    subject: 'p1',
    timeZone: 'Asia/Shanghai',
    now: Date.UTC(2026, 2, 12),
    signal: new AbortController().signal,
  };
  return (await connector.fetch({ ...defaults, fields: [field], ...query })).get(field)!;
}

export async function valuesOf(...args: Parameters<typeof recordsOf>) {
  return (await recordsOf(...args)).map(({ value }) => value);
}
