/** For a store's adapter to say that it could not reach its server, or got no answer in time. */
export class Outage extends Error {
  override readonly name = 'Outage';
}

const MAX_CAUSES = 8;

const OUTAGE_CODES = [
  /^E(CONNREFUSED|CONNRESET|CONNABORTED|PIPE|TIMEDOUT|HOSTUNREACH|HOSTDOWN|NETUNREACH|NETDOWN|NOTFOUND|AI_AGAIN)$/,
  /^E(ADDRNOTAVAIL|NOSPC|DQUOT|MFILE)$/,
  /^SQLITE_(BUSY|LOCKED|FULL|IOERR|CANTOPEN|NOMEM|READONLY|PROTOCOL)/,
  // PostgreSQL's classes: connection, resources (disk, memory, connections), shutdown or timeout, and system.
  /^(08(?!P01)|53|57|58)\w{3}$/,
  // A lock timeout, a session ended for idling in a transaction, a standby after a failover, and a deadlock.
  /^(55P03|25P03|25006|40P01)$/,
];

// The pg driver gives its own errors no code. Kysely's comes in their place when a migration's connection is lost.
const OUTAGE_MESSAGES =
  /^(Connection terminated|Query read timeout|timeout exceeded when trying to connect|Client .* is not queryable|Postgres connection has been discarded)/;

// PgBouncer gives all of its own errors the code of a protocol violation, a wrong password included.
const POOLER_OUTAGE_MESSAGES =
  /^(server (conn crashed|login has been failing|shutting down)|pgbouncer cannot connect|no more connections allowed|(query_wait|query|client_login)_timeout)/;

/** Whether a store was unreachable, too slow or out of room, so that the same call may succeed later. */
export function isOutage(error: unknown): boolean {
  let next = error;
  for (let depth = 0; depth < MAX_CAUSES && typeof next === 'object' && next !== null; depth++) {
    const { code, message, cause } = next as { code?: unknown; message?: unknown; cause?: unknown };
    if (next instanceof Outage) return true;
    if (typeof code === 'string' && OUTAGE_CODES.some((pattern) => pattern.test(code))) return true;
    if (typeof message === 'string' && OUTAGE_MESSAGES.test(message)) return true;
    if (code === '08P01' && POOLER_OUTAGE_MESSAGES.test(String(message))) return true;
    next = cause;
  }
  return false;
}
