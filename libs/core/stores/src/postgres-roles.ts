import { z } from 'zod';
import { connectPostgres } from '#core/database';
import { preparePostgresLog } from '#core/event-log';
import { Refusal } from '#core/refusal';
import { postgresUrl, type Settings } from '#core/settings';

const ANSWER_TIMEOUT_MS = 30_000;

const ownerEnvironment = z.object({
  OWNER_URL: postgresUrl.optional(),
});

interface Login {
  readonly role: string;
  readonly quotedRole: string;
  readonly database: string;
  readonly mayCreate: boolean;
}

/** With OWNER_URL, grants the service's roles their rights. Returns the role that may then only read the log and append. */
export async function prepareRoles(settings: Settings, archiverUrl: string | undefined): Promise<string | undefined> {
  const { OWNER_URL: ownerUrl } = settings.parse(ownerEnvironment);
  if (ownerUrl === undefined) return undefined;
  const { EVENT_LOG_URL, DATABASE_URL } = settings.values;
  if (EVENT_LOG_URL === undefined || DATABASE_URL === undefined)
    throw misconfigured('OWNER_URL needs EVENT_LOG_URL and DATABASE_URL, which name the roles of the service.');
  const [owner, models] = [await loginOf(ownerUrl), await loginOf(DATABASE_URL)];
  const log = postgresUrl.safeParse(EVENT_LOG_URL).success ? await loginOf(EVENT_LOG_URL) : undefined;
  if (owner.database !== (log ?? models).database)
    throw misconfigured(`OWNER_URL must name the same database as ${log ? 'EVENT_LOG_URL' : 'DATABASE_URL'}.`);

  const archiver = log && archiverUrl !== undefined ? await loginOf(archiverUrl) : undefined;
  if (archiver && (archiver.database !== owner.database || [log?.role, models.role].includes(archiver.role)))
    throw misconfigured(
      "ARCHIVER_URL must name the same database as EVENT_LOG_URL, and a role that is not the service's.",
    );

  if (log) await preparePostgresLog(ownerUrl, log.role, archiver?.role);
  if (!models.mayCreate && owner.database === models.database) {
    // Not `public`: that is on the owner's search path, where a function of the service's would run as the owner.
    const name = models.quotedRole;
    await ask(ownerUrl, `create schema if not exists ${name}; grant usage, create on schema ${name} to ${name}`);
  }
  return log?.role;
}

async function loginOf(url: string): Promise<Login> {
  const [login] = await ask<Login>(
    url,
    `select current_user as role, quote_ident(current_user) as "quotedRole",
       current_database() || ' ' || extract(epoch from pg_postmaster_start_time()) as database,
       coalesce(has_schema_privilege(current_schema(), 'create'), false) as "mayCreate"`,
  );
  if (!login) throw new Error('PostgreSQL did not say who is logged in');
  return login;
}

async function ask<Row extends object>(url: string, statement: string): Promise<Row[]> {
  const pool = await connectPostgres(url, {
    durability: 'synced',
    maxConnections: 1,
    answerTimeoutMs: ANSWER_TIMEOUT_MS,
    settings: {},
  });
  return (await pool.query<Row>(statement).finally(() => pool.end())).rows;
}

function misconfigured(message: string): Refusal {
  return new Refusal('invalid', 'invalid_configuration', message);
}
