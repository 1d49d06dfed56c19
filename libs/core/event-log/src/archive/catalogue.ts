import type { Block, Run, Segment } from './segment.js';

const PAGE_SEGMENTS = 100;

export type Statement = readonly [text: string, values: readonly (string | number)[]];

/** What differs between SQLite and PostgreSQL. Statements name their values $1, $2 and so on. */
export interface LogTables {
  /** What precedes a table's name. */
  readonly prefix: string;
  /** The function that makes rows of a JSON array, with a column `value`. */
  readonly jsonRows: string;
  select<Row extends object>(...statement: Statement): Promise<Row[]>;
}

export interface ArchiveTotals {
  readonly segments: number;
  /** Every commit up to this position is archived, and positions count commits. */
  readonly commits: number;
  readonly bytes: number;
  readonly plainBytes: number;
}

const SEGMENT = `name, first_position as "firstPosition", last_position as "lastPosition", last_hash as "lastHash",
  bytes, plain_bytes as "plainBytes", sha256`;
const BLOCK = 'b.id, s.name, b.start, b.bytes, b.plain_bytes as "plainBytes", b.sha256';

/** The tables, in the same words for both dialects but for their types. */
export function catalogueTables(prefix: string, integer: string, text: string, runsOptions: string): string {
  return `
    create table ${prefix}archive_segments (
      last_position ${integer} primary key,
      first_position ${integer} not null unique,
      last_hash ${text} not null,
      name ${text} not null,
      bytes ${integer} not null,
      plain_bytes ${integer} not null,
      sha256 ${text} not null
    );
    create table ${prefix}archive_blocks (
      id ${integer} primary key,
      segment ${integer} not null,
      start ${integer} not null,
      bytes ${integer} not null,
      plain_bytes ${integer} not null,
      sha256 ${text} not null
    );
    create table ${prefix}archive_runs (
      stream ${text} not null,
      next_revision ${integer} not null,
      block ${integer} not null,
      primary key (stream, next_revision)
    ) ${runsOptions};`;
}

export const CATALOGUE_TABLES = ['archive_segments', 'archive_blocks', 'archive_runs'];

/** The hot record of what is archived, and where. It lives beside the commits, so a backup has both as of one moment. */
export class Catalogue {
  constructor(private readonly tables: LogTables) {}

  /** Oldest first, starting with the one that holds the commit after `position`. */
  segmentsAfter(position: number, limit: number): Promise<Segment[]> {
    return this.tables.select(
      `select ${SEGMENT} from ${this.tables.prefix}archive_segments
       where last_position > $1 order by last_position limit $2`,
      [position, limit],
    );
  }

  async *segments(): AsyncGenerator<Segment> {
    for (let page, position = 0; (page = await this.segmentsAfter(position, PAGE_SEGMENTS)).length > 0;) {
      yield* page;
      position = page.at(-1)?.lastPosition ?? Infinity;
    }
  }

  async lastSegment(): Promise<Segment | undefined> {
    const text = `select ${SEGMENT} from ${this.tables.prefix}archive_segments order by last_position desc limit 1`;
    return (await this.tables.select<Segment>(text, []))[0];
  }

  /** Every stream that has archived commits, and where they end, a page at a time. */
  async *streams(limit: number): AsyncGenerator<Omit<Run, 'block'>[]> {
    const text = `select stream, max(next_revision) as "nextRevision" from ${this.tables.prefix}archive_runs
      where stream > $1 group by stream order by stream limit $2`;
    for (let after: string | undefined = ''; after !== undefined;) {
      const page: Omit<Run, 'block'>[] = await this.tables.select(text, [after, limit]);
      if (page.length > 0) yield page;
      after = page.at(-1)?.stream;
    }
  }

  /** In order, starting with the one that holds the stream's event at `revision`. */
  blocksOfStream(stream: string, revision: number, limit: number): Promise<Block[]> {
    const { prefix } = this.tables;
    return this.tables.select(
      `select ${BLOCK}
       from (
         select block, next_revision from ${prefix}archive_runs
         where stream = $1 and next_revision > $2 order by next_revision limit $3
       ) as r
       join ${prefix}archive_blocks as b on b.id = r.block
       join ${prefix}archive_segments as s on s.last_position = b.segment
       order by r.next_revision`,
      [stream, revision, limit],
    );
  }

  blocksOfSegment({ firstPosition, lastPosition }: Segment): Promise<Block[]> {
    const { prefix } = this.tables;
    return this.tables.select(
      `select ${BLOCK} from ${prefix}archive_blocks as b
       join ${prefix}archive_segments as s on s.last_position = b.segment
       where b.id between $1 and $2 order by b.id`,
      [firstPosition, lastPosition],
    );
  }

  async holdsAll(runs: readonly Run[]): Promise<boolean> {
    const { prefix, jsonRows } = this.tables;
    const lacking = await this.tables.select(
      `select 1 from ${jsonRows}($1) where coalesce((
         select block from ${prefix}archive_runs
         where stream = value ->> 0 and next_revision = cast(value ->> 1 as bigint)
       ), 0) <> cast(value ->> 2 as bigint) limit 1`,
      [runsAsJson(runs)],
    );
    return lacking.length === 0;
  }

  async totals(): Promise<ArchiveTotals> {
    const [totals] = await this.tables.select<ArchiveTotals>(
      `select count(*) as segments, coalesce(max(last_position), 0) as commits,
         coalesce(sum(bytes), 0) as bytes, coalesce(sum(plain_bytes), 0) as "plainBytes"
       from ${this.tables.prefix}archive_segments`,
      [],
    );
    if (!totals) throw new Error('The catalogue gave no totals');
    return totals;
  }
}

export function runsAsJson(runs: readonly Run[]): string {
  return JSON.stringify(runs.map(({ stream, nextRevision, block }) => [stream, nextRevision, block]));
}
