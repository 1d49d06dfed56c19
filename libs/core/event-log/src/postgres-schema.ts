import type { PoolClient } from 'pg';
import { connectPostgres } from '#core/database';
import { Refusal } from '#core/refusal';
import { CATALOGUE_TABLES, catalogueTables } from './archive/catalogue.js';
import { EMPTY_HEAD } from './commit.js';

const SCHEMA_VERSION = 1;
const SETUP_TIMEOUT_MS = 60_000;
const INSUFFICIENT_PRIVILEGE = '42501';

/** Held from choosing positions until the commit is visible, so commits become visible in the order of positions. */
export const ORDER_LOCK = "pg_advisory_xact_lock(hashtext('countersign order'))";

const CATALOGUE = CATALOGUE_TABLES.map((table) => `event_log.${table}`).join(', ');
const ARCHIVED_THROUGH = '(select coalesce(max(last_position), 0) from event_log.archive_segments)';

// `append` is a procedure so that it can commit by itself. A function's transaction, and with it the lock, would
// last until the client's next message. The high toast target keeps ordinary commits from being compressed.
const SCHEMA = `
  create schema event_log;
  create view event_log.schema_version as select ${SCHEMA_VERSION} as version;

  create table event_log.commits (
    position bigint primary key,
    revision bigint not null,
    format integer not null,
    event_count integer not null,
    stream text collate "C" not null,
    previous_hash text collate "C" not null,
    hash text collate "C" not null,
    body text not null,
    unique (stream, revision)
  ) with (toast_tuple_target = 8160);

  create function event_log.refuse_change() returns trigger language plpgsql as $$
    begin raise exception 'the event log is append-only'; end $$;
  create trigger commits_refuse_change before update or truncate on event_log.commits
    for each statement execute function event_log.refuse_change();
  alter table event_log.commits enable always trigger commits_refuse_change;

  ${catalogueTables('event_log.', 'bigint', 'text collate "C"', '')}
  ${CATALOGUE_TABLES.map(
    (table) => `
      create trigger refuse_change before update or delete or truncate on event_log.${table}
        for each statement execute function event_log.refuse_change();
      alter table event_log.${table} enable always trigger refuse_change;`,
  ).join('')}

  create function event_log.check_segment() returns trigger language plpgsql set search_path = pg_catalog as $$
    begin
      if new.first_position <> ${ARCHIVED_THROUGH} + 1 or new.last_position < new.first_position
        or not exists (select from event_log.commits where position = new.last_position and hash = new.last_hash)
      then raise exception 'the segment does not continue the archive of this log'; end if;
      return new;
    end $$;
  create trigger follow_on before insert on event_log.archive_segments
    for each row execute function event_log.check_segment();

  create function event_log.check_prune() returns trigger language plpgsql set search_path = pg_catalog as $$
    begin
      if exists (
        select from gone where position > ${ARCHIVED_THROUGH}
          or revision > coalesce((select min(revision) from event_log.commits where stream = gone.stream), -1)
      ) then raise exception 'the event log is append-only'; end if;
      return null;
    end $$;
  create trigger commits_refuse_delete after delete on event_log.commits referencing old table as gone
    for each statement execute function event_log.check_prune();
  alter table event_log.commits enable always trigger commits_refuse_delete;

  create procedure event_log.append(
    first_of_stream boolean[], revisions bigint[], formats integer[], event_counts integer[],
    streams text[], previous_hashes text[], hashes text[], bodies text[],
    inout last_position bigint default null, inout refused_streams text[] default null
  ) language plpgsql as $$
    begin
      perform ${ORDER_LOCK};
      select
        coalesce((select position from event_log.commits order by position desc limit 1), 0),
        array(
          select given.stream
          from unnest(first_of_stream, streams, previous_hashes) as given (is_first, stream, previous_hash)
          where given.is_first and given.previous_hash <> coalesce(
            (select hash from event_log.commits where stream = given.stream order by revision desc limit 1),
            '${EMPTY_HEAD.hash}'))
      into last_position, refused_streams;
      insert into event_log.commits
        select last_position + row_number() over (), given.*
        from (
          select unnest(revisions), unnest(formats), unnest(event_counts),
            unnest(streams) as stream, unnest(previous_hashes), unnest(hashes), unnest(bodies)
        ) as given
        where given.stream <> all (refused_streams);
      commit;
    end $$;`;

/** Checks the log's schema, and creates it if it is missing and the role may. */
export function ensureSchema(url: string): Promise<void> {
  return withSchema(url, () => Promise.resolve());
}

/** Refuses a role that may not move commits to the archive. */
export function requireArchiver(url: string): Promise<void> {
  return withSchema(url, async (client) => {
    const { rowCount } = await client.query("select where has_table_privilege('event_log.commits', 'delete')");
    if (rowCount === 1) return;
    throw new Refusal(
      'forbidden',
      'not_the_archiver',
      'This role may not prune the log. Set ARCHIVER_URL to a role of its own, which `countersign migrate` then prepares.',
    );
  });
}

/**
 * Creates the log as its owner, and lets `serviceRole` read and append and nothing else. `archiverRole` may catalogue
 * segments and prune what they cover, but not append. Safe to repeat.
 */
export function preparePostgresLog(ownerUrl: string, serviceRole: string, archiverRole?: string): Promise<void> {
  return withSchema(ownerUrl, async (client) => {
    const role = client.escapeIdentifier(serviceRole);
    await client.query(`
      revoke all on schema event_log from public, ${role};
      revoke all on all tables in schema event_log from public, ${role};
      grant usage on schema event_log to ${role};
      grant select on event_log.schema_version, ${CATALOGUE} to ${role};
      grant select, insert on event_log.commits to ${role};
      grant execute on procedure event_log.append to ${role};`);
    if (archiverRole !== undefined) {
      const archiver = client.escapeIdentifier(archiverRole);
      await client.query(`
        grant usage on schema event_log to ${archiver};
        grant select on event_log.schema_version to ${archiver};
        grant select, insert on ${CATALOGUE} to ${archiver};
        grant select, delete on event_log.commits to ${archiver};`);
    }
    const { rows } = await client.query<{ mighty: boolean }>(
      `select pg_has_role($1, relowner, 'member') or has_table_privilege($1, oid, 'update, delete, truncate') as mighty
       from pg_class where oid = 'event_log.commits'::regclass`,
      [serviceRole],
    );
    if (rows[0]?.mighty !== false) {
      throw new Error(
        `The role ${role} owns the event log or inherits the right to change it. Give the service its own.`,
      );
    }
  });
}

async function withSchema(url: string, work: (client: PoolClient) => Promise<void>): Promise<void> {
  const pool = await connectPostgres(url, {
    durability: 'synced',
    maxConnections: 1,
    answerTimeoutMs: SETUP_TIMEOUT_MS,
    settings: {},
  });
  let client: PoolClient | undefined;
  try {
    client = await pool.connect();
    await client.query("begin; select pg_advisory_xact_lock(hashtext('countersign log schema'))");
    await createOrCheck(client);
    await work(client);
    await client.query('commit');
  } catch (cause) {
    if ((cause as { code?: string }).code !== INSUFFICIENT_PRIVILEGE) throw cause;
    throw new Error("This role may not set up or read the event log. The log's owner has to prepare it for the role.", {
      cause,
    });
  } finally {
    client?.release();
    await pool.end();
  }
}

async function createOrCheck(client: PoolClient): Promise<void> {
  const existing = await client.query("select from pg_namespace where nspname = 'event_log'");
  if (existing.rowCount === 0) await client.query(SCHEMA);
  const { rows } = await client.query<{ version: number }>('select version from event_log.schema_version');
  if (rows[0]?.version !== SCHEMA_VERSION)
    throw new Error('The event log was written by a newer release of Countersign');
}
