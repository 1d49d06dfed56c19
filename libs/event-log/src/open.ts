import type { WriteOptions } from '#database';
import type { EventLog } from './event-log.js';
import { PostgresLog } from './postgres-log.js';
import { SqliteLog } from './sqlite-log.js';

/** Opens the log that the URL's scheme names. Only that store's driver is loaded. */
export async function openEventLog(url: string, sqlite?: WriteOptions): Promise<EventLog> {
  // Not `new URL`: a cluster's list of hosts is no valid URL, and a file's path is taken as it is written.
  const [, scheme = '', rest = ''] = /^([a-z+]+):(?:\/\/|(?!\/\/))(.+)$/s.exec(url) ?? [];
  switch (scheme) {
    case 'sqlite':
      return new SqliteLog(rest, sqlite);
    case 'postgres':
    case 'postgresql':
      return PostgresLog.open(url);
    case 'esdb':
    case 'esdb+discover':
      return (await import('./eventstore-log.js')).EventStoreLog.open(url);
    default:
      throw new Error('The event log URL must be sqlite:PATH or start with postgres://, esdb:// or esdb+discover://');
  }
}
