import type { Database, Statement, Transaction } from 'better-sqlite3';
import { Batcher, connectSqlite, type WriteOptions, WriterThread } from '#database';
import { type Commit, EMPTY_HEAD, type StoredCommit } from './commit.js';
import { type AppendResult, EventLog } from './event-log.js';

const SCHEMA_VERSION = 1;
const MAX_APPENDS_PER_SYNC = 1_000;

// The third trigger is there because INSERT OR REPLACE deletes a row without firing delete triggers.
const SCHEMA = `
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
  create trigger commits_refuse_update before update on commits
    begin select raise(abort, 'the event log is append-only'); end;
  create trigger commits_refuse_delete before delete on commits
    begin select raise(abort, 'the event log is append-only'); end;
  create trigger commits_refuse_replace before insert on commits
    when exists (select 1 from commits where position = new.position)
      or exists (select 1 from commits where stream = new.stream and revision = new.revision)
    begin select raise(abort, 'the event log is append-only'); end;
  pragma user_version = ${SCHEMA_VERSION};`;

const COLUMNS = 'position, format, stream, revision, event_count, previous_hash, hash, body';
type CommitRow = [number, number, string, number, number, string, string, string];

type Appends = readonly (readonly Commit[])[];

function toCommit([position, format, stream, revision, eventCount, previousHash, hash, body]: CommitRow): StoredCommit {
  return { position, format, stream, revision, eventCount, previousHash, hash, body };
}

export class SqliteLog extends EventLog {
  private readonly db: Database;
  private readonly appends: Batcher<readonly Commit[], AppendResult>;
  private readonly writer: WriterThread<Appends, AppendResult[]> | undefined;
  private readonly appendAll: Transaction<(appends: Appends) => AppendResult[]>;
  private readonly insert: Statement<[number, string, number, number, string, string, string]>;
  private readonly selectHeadHash: Statement<[string], string>;
  private readonly selectStream: Statement<[string, number, number], CommitRow>;
  private readonly selectAll: Statement<[number, number], CommitRow>;
  private readonly selectLastPosition: Statement<[], number | null>;

  constructor(file: string, { offThread = false }: WriteOptions = {}) {
    super();
    const db = (this.db = connectSqlite(file, 'synced'));
    db.transaction(() => {
      const version = db.pragma('user_version', { simple: true });
      if (version === 0) db.exec(SCHEMA);
      else if (version !== SCHEMA_VERSION) throw new Error(`${file} was written by a newer release of Countersign`);
    }).immediate();

    this.insert = db.prepare(`insert into commits (${COLUMNS}) values (null, ?, ?, ?, ?, ?, ?, ?)`);
    this.selectHeadHash = db.prepare('select hash from commits where stream = ? order by revision desc limit 1');
    this.selectStream = db.prepare(
      `select ${COLUMNS} from commits where stream = ? and revision >= ? order by revision limit ?`,
    );
    this.selectAll = db.prepare(`select ${COLUMNS} from commits where position > ? order by position limit ?`);
    this.selectLastPosition = db.prepare('select max(position) from commits');
    for (const statement of [this.selectHeadHash, this.selectLastPosition]) statement.pluck();
    for (const statement of [this.selectStream, this.selectAll]) statement.raw();

    this.appendAll = db.transaction((appends: Appends) => appends.map((commits) => this.appendNow(commits)));
    if (offThread) this.writer = new WriterThread(new URL('./sqlite-log-writer.js', import.meta.url), file);
    this.appends = new Batcher(
      (appends) => this.writer?.write(appends) ?? this.appendAllNow(appends),
      MAX_APPENDS_PER_SYNC,
    );
  }

  append(commits: readonly Commit[]): Promise<AppendResult> {
    return this.appends.add(commits);
  }

  /** For `copyLog`: one transaction, in exactly this order, leaving out commits that conflict. */
  appendInOrder(commits: readonly Commit[]): Promise<void> {
    return settled(() => void this.appendAllNow(commits.map((commit) => [commit])));
  }

  /** One transaction and one sync, on the calling thread. */
  appendAllNow(appends: Appends): AppendResult[] {
    return this.appendAll.immediate(appends);
  }

  read(stream: string, fromRevision: number, limit: number): Promise<StoredCommit[]> {
    return settled(() => this.selectStream.all(stream, fromRevision, limit).map(toCommit));
  }

  readAll(position: number, limit: number): Promise<StoredCommit[]> {
    return settled(() => this.selectAll.all(position, limit).map(toCommit));
  }

  lastPosition(): Promise<number> {
    return settled(() => this.selectLastPosition.get() ?? 0);
  }

  async close(): Promise<void> {
    await this.writer?.close();
    this.db.close();
  }

  private appendNow(commits: readonly Commit[]): AppendResult {
    const [first] = commits;
    if (!first) return [];
    // A hash covers its revision, so this is the revision check. It also notices a log restored from a backup.
    if ((this.selectHeadHash.get(first.stream) ?? EMPTY_HEAD.hash) === first.previousHash) {
      return commits.map(({ format, stream, revision, eventCount, previousHash, hash, body }) =>
        Number(this.insert.run(format, stream, revision, eventCount, previousHash, hash, body).lastInsertRowid),
      );
    }
    const stored = this.selectStream.all(first.stream, first.revision, commits.length).map(toCommit);
    return stored.at(-1)?.hash === commits.at(-1)?.hash ? stored.map(({ position }) => position) : 'conflict';
  }
}

function settled<Result>(work: () => Result): Promise<Result> {
  return new Promise((resolve) => resolve(work()));
}
