import type { ClientBase, Pool } from 'pg';
import type { Durability } from './sqlite.js';

const CONNECT_TIMEOUT_MS = 5_000;
const IDLE_CONNECTION_MS = 60_000;
const IDLE_IN_TRANSACTION_MS = 30_000;

export interface PostgresOptions {
  readonly durability: Durability;
  readonly maxConnections: number;
  /** How long to wait for an answer. This timer is ours, so it also fires when the server has gone silent. */
  readonly answerTimeoutMs: number;
  /** Server settings for each session. */
  readonly settings: Readonly<Record<string, string | number>>;
}

/** A pool that connects on demand, and so again after a restart. The driver is loaded here and not at start-up. */
export async function connectPostgres(url: string, options: PostgresOptions): Promise<Pool> {
  const { default: pg } = await import('pg');
  const types = new pg.TypeOverrides();
  for (const type of [pg.types.builtins.INT8, pg.types.builtins.NUMERIC]) types.setTypeParser(type, safeNumber);

  // The pool waits for this hook, though its declared type does not say so.
  const onConnect: (client: ClientBase) => unknown = (client) => configure(client, options);
  const pool = new pg.Pool({
    connectionString: url,
    fallback_application_name: 'countersign',
    max: options.maxConnections,
    connectionTimeoutMillis: CONNECT_TIMEOUT_MS,
    idleTimeoutMillis: IDLE_CONNECTION_MS,
    query_timeout: options.answerTimeoutMs,
    keepAlive: true,
    types,
    onConnect,
  });
  return pool.on('error', ignoreLostConnection);
}

/** Settings are made by a statement, which overrides those of the server, the role and the URL alike. */
async function configure(client: ClientBase, { durability, settings }: PostgresOptions): Promise<void> {
  client.on('error', ignoreLostConnection);
  const { rows } = await client.query<{ encoding: string; sync: string }>(
    "select current_setting('server_encoding') as encoding, current_setting('synchronous_commit') as sync",
  );
  if (rows[0]?.encoding !== 'UTF8') throw new Error("The PostgreSQL database must be created with encoding 'UTF8'");
  const synced = rows[0].sync === 'remote_apply' ? 'remote_apply' : 'on';
  await client.query('select set_config(key, value, false) from json_each_text($1)', [
    JSON.stringify({
      synchronous_commit: durability === 'synced' ? synced : 'off',
      default_transaction_isolation: 'read committed',
      idle_in_transaction_session_timeout: IDLE_IN_TRANSACTION_MS,
      jit: 'off',
      ...settings,
    }),
  ]);
}

function ignoreLostConnection(): void {
  // Without a listener the process would die. Whoever uses the connection gets the error, and the pool drops it.
}

function safeNumber(text: string): number {
  const value = Number(text);
  if (Math.abs(value) > Number.MAX_SAFE_INTEGER) throw new RangeError(`${text} is too large to be read exactly`);
  return value;
}
