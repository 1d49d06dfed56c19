import type { Client, ClientBase, Pool } from 'pg';
import { Refusal } from '#core/refusal';
import { keepNothingInSession, type ServerSettings } from './postgres-pooler.js';
import type { Durability } from './sqlite.js';

const CONNECT_TIMEOUT_MS = 5_000;
const IDLE_CONNECTION_MS = 60_000;
const IDLE_IN_TRANSACTION_MS = 30_000;

export interface PostgresOptions {
  readonly durability: Durability;
  readonly maxConnections: number;
  /** How long to wait for an answer. This timer is ours, so it also fires when the server has gone silent. */
  readonly answerTimeoutMs: number;
  /** Server settings for every statement. */
  readonly settings: ServerSettings;
  /** Whether the pool will send a `SelfCommittingCall`. */
  readonly callsProcedures?: boolean;
}

/** What a session has before any setting of ours. */
interface Session {
  readonly encoding: string;
  readonly sync: string;
  readonly isolation: string;
  readonly timeoutMs: number;
  readonly processId: number;
}

const SESSION = `select current_setting('server_encoding') as encoding, current_setting('synchronous_commit') as sync,
  current_setting('default_transaction_isolation') as isolation, pg_backend_pid() as "processId",
  (extract(epoch from current_setting('statement_timeout')::interval) * 1000)::integer as "timeoutMs"`;

/** A pool that connects on demand, and so again after a restart. The driver is loaded here and not at start-up. */
export async function connectPostgres(url: string, options: PostgresOptions): Promise<Pool> {
  const { default: pg } = await import('pg');
  const types = new pg.TypeOverrides();
  for (const type of [pg.types.builtins.INT8, pg.types.builtins.NUMERIC]) types.setTypeParser(type, safeNumber);

  // The pool waits for this hook, though its declared type does not say so.
  const onConnect: (client: ClientBase) => unknown = (client) => {
    if (!(client instanceof pg.Client)) throw new TypeError('The pool made a client of an unknown kind');
    return configure(client, options);
  };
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
async function configure(client: Client, options: PostgresOptions): Promise<void> {
  client.on('error', ignoreLostConnection);
  const [session] = (await client.query<Session>(SESSION)).rows;
  if (session?.encoding !== 'UTF8') throw new Error("The PostgreSQL database must be created with encoding 'UTF8'");
  const synced = session.sync === 'remote_apply' ? 'remote_apply' : 'on';
  const settings = {
    default_transaction_isolation: 'read committed',
    synchronous_commit: options.durability === 'synced' ? synced : 'off',
    idle_in_transaction_session_timeout: IDLE_IN_TRANSACTION_MS,
    jit: 'off',
    ...options.settings,
  };
  // A pooler greets its clients with a process id of its own making. It does not say which mode it is in.
  if (session.processId === (client as Client & { processID: number }).processID) {
    await client.query('select set_config(key, value, false) from json_each_text($1)', [JSON.stringify(settings)]);
    return;
  }
  if (options.callsProcedures) requireDefaultsForCalls(session, options);
  keepNothingInSession(client, settings);
}

/** The isolation level and the timeout take effect before a statement starts, so a procedure's arguments are too late to change them. */
function requireDefaultsForCalls({ isolation, timeoutMs }: Session, { answerTimeoutMs }: PostgresOptions): void {
  const needed =
    (isolation !== 'read committed' && "default_transaction_isolation = 'read committed'") ||
    (timeoutMs > 0 && timeoutMs < answerTimeoutMs && 'statement_timeout = 0');
  if (!needed) return;
  const message = `Behind a connection pooler such as PgBouncer, the event log's role needs ${needed}. Set that with ALTER ROLE, or connect directly.`;
  throw new Refusal('unavailable', 'pooler_misconfigured', message);
}

function ignoreLostConnection(): void {
  // Without a listener the process would die. Whoever uses the connection gets the error, and the pool drops it.
}

function safeNumber(text: string): number {
  const value = Number(text);
  if (Math.abs(value) > Number.MAX_SAFE_INTEGER) throw new RangeError(`${text} is too large to be read exactly`);
  return value;
}
