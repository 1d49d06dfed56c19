import type { Database } from 'better-sqlite3';
import { CATALOGUE_TABLES, catalogueTables } from './archive/catalogue.js';

const REFUSE = "begin select raise(abort, 'the event log is append-only'); end;";
const ARCHIVED_THROUGH = '(select coalesce(max(last_position), 0) from archive_segments)';

// INSERT OR REPLACE deletes a row without firing delete triggers, so inserts have triggers too.
const COMMITS = `
  create table commits (
    position integer primary key,
    format integer not null,
    stream text not null,
    revision integer not null,
    event_count integer not null,
    previous_hash text not null,
    hash text not null,
    body text not null,
    unique (stream, revision)
  ) strict;
  create trigger commits_refuse_update before update on commits ${REFUSE}
  create trigger commits_refuse_delete before delete on commits ${REFUSE}
  create trigger commits_refuse_replace before insert on commits
    when exists (select 1 from commits where position = new.position)
      or exists (select 1 from commits where stream = new.stream and revision = new.revision)
    ${REFUSE}`;

const ARCHIVE = `
  ${catalogueTables('', 'integer', 'text', 'without rowid')}
  ${CATALOGUE_TABLES.map(
    (table) => `
      create trigger ${table}_refuse_update before update on ${table} ${REFUSE}
      create trigger ${table}_refuse_delete before delete on ${table} ${REFUSE}`,
  ).join('')}
  create trigger archive_segments_follow_on before insert on archive_segments
    when new.first_position <> ${ARCHIVED_THROUGH} + 1 or new.last_position < new.first_position
      or not exists (select 1 from commits where position = new.last_position and hash = new.last_hash)
    begin select raise(abort, 'the segment does not continue the archive of this log'); end;
  create trigger archive_blocks_refuse_replace before insert on archive_blocks
    when exists (select 1 from archive_blocks where id = new.id) ${REFUSE}
  create trigger archive_runs_refuse_replace before insert on archive_runs
    when exists (select 1 from archive_runs where stream = new.stream and next_revision = new.next_revision) ${REFUSE}
  drop trigger commits_refuse_delete;
  create trigger commits_refuse_delete before delete on commits
    when old.position > ${ARCHIVED_THROUGH}
      or exists (select 1 from commits where stream = old.stream and revision < old.revision)
      or not exists (select 1 from commits where stream = old.stream and revision > old.revision)
    ${REFUSE}`;

/** A file's `user_version` counts the steps that it has had. */
const STEPS = [COMMITS, ARCHIVE];

export function migrateSqliteLog(db: Database): void {
  db.transaction(() => {
    const version = db.pragma('user_version', { simple: true }) as number;
    if (version > STEPS.length) throw new Error(`${db.name} was written by a newer release of Countersign`);
    if (version < STEPS.length) db.exec(`${STEPS.slice(version).join('')} pragma user_version = ${STEPS.length};`);
  }).immediate();
}
