import { type LogTables, runsAsJson, type Statement } from './catalogue.js';
import type { PackedSegment } from './segment.js';

/**
 * The privileged path: a connection of its own, and the only code that removes a commit. Whatever it asks, triggers
 * let a commit go only if a catalogued segment covers it, and it is its stream's oldest hot commit but not its last.
 */
export abstract class Pruner {
  protected constructor(private readonly tables: Pick<LogTables, 'prefix' | 'jsonRows'>) {}

  /** Rejects unless the segment starts where the catalogue ends, and ends with a commit of this very log. */
  record({ segment, blocks, runs }: PackedSegment): Promise<void> {
    const { prefix, jsonRows } = this.tables;
    const { lastPosition, firstPosition, lastHash, name, bytes, plainBytes, sha256 } = segment;
    const integers = (...places: number[]): string => places.map((at) => `cast(value ->> ${at} as bigint)`).join();
    const blockRows = blocks.map((it) => [it.id, lastPosition, it.start, it.bytes, it.plainBytes, it.sha256]);
    return this.atomically([
      [
        `insert into ${prefix}archive_segments values ($1, $2, $3, $4, $5, $6, $7)`,
        [lastPosition, firstPosition, lastHash, name, bytes, plainBytes, sha256],
      ],
      [
        `insert into ${prefix}archive_blocks select ${integers(0, 1, 2, 3, 4)}, value ->> 5 from ${jsonRows}($1)`,
        [JSON.stringify(blockRows)],
      ],
      [
        `insert into ${prefix}archive_runs select value ->> 0, ${integers(1, 2)} from ${jsonRows}($1)`,
        [runsAsJson(runs)],
      ],
    ]);
  }

  /** Removes the commits between two positions, and any former heads before them, but each stream's last. */
  prune(firstPosition: number, lastPosition: number): Promise<void> {
    const commits = `${this.tables.prefix}commits`;
    const text = `
      delete from ${commits} where position in (
        select old.position
        from (select stream, max(revision) as revision from ${commits} where position between $1 and $2 group by stream)
          as batch cross join ${commits} as old
        where old.stream = batch.stream and old.revision <= batch.revision
          and old.revision < (select max(revision) from ${commits} where stream = batch.stream))`;
    return this.atomically([[text, [firstPosition, lastPosition]]]);
  }

  abstract close(): Promise<void>;

  /** Runs the statements in one synced transaction. */
  protected abstract atomically(statements: readonly Statement[]): Promise<void>;
}
