import type { WriteOptions } from '#core/database';
import type { Pruner } from './archive/pruner.js';
import type { ArchiveOptions } from './archive/tiered-log.js';
import type { EventLog } from './event-log.js';
import { PostgresLog, PostgresPruner } from './postgres-log.js';
import { SqliteLog, SqlitePruner } from './sqlite-log.js';

/** Opens the log that the URL's scheme names. Only that store's driver is loaded. */
export async function openEventLog(url: string, options?: WriteOptions & ArchiveOptions): Promise<EventLog> {
  const [scheme, rest] = partsOf(url);
  switch (scheme) {
    case 'sqlite':
      return new SqliteLog(rest, options);
    case 'postgres':
    case 'postgresql':
      return PostgresLog.open(url, options);
    case 'esdb':
    case 'esdb+discover':
      return (await import('./eventstore-log.js')).EventStoreLog.open(url);
    default:
      throw new Error('The event log URL must be sqlite:PATH or start with postgres://, esdb:// or esdb+discover://');
  }
}

/** The privileged connection to a log in SQLite or PostgreSQL. */
export async function openPruner(url: string): Promise<Pruner> {
  const [scheme, rest] = partsOf(url);
  return scheme === 'sqlite' ? new SqlitePruner(rest) : PostgresPruner.open(url);
}

/** Not `new URL`: a cluster's list of hosts is no valid URL, and a file's path is taken as it is written. */
function partsOf(url: string): [scheme: string, rest: string] {
  const [, scheme = '', rest = ''] = /^([a-z+]+):(?:\/\/|(?!\/\/))(.+)$/s.exec(url) ?? [];
  return [scheme, rest];
}
