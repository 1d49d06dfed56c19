import type { Commit, StoredCommit } from '../commit.js';
import { type AppendResult, EventLog } from '../event-log.js';
import { Catalogue, type LogTables } from './catalogue.js';
import { ColdReader } from './cold-reader.js';
import type { SegmentStore } from './segment-store.js';

export interface ArchiveOptions {
  /** Without an archive, a read of anything archived is refused. */
  readonly archive?: SegmentStore;
}

/**
 * A log whose old commits may have moved to an archive. Positions are consecutive, and what stays hot of a stream is
 * an unbroken end that includes its last commit. So a hot answer shows by itself whether it is whole, and appends need
 * know nothing of the archive.
 *
 * The catalogue is asked after the hot read, and a segment is catalogued before any of its commits is pruned. Whatever
 * a concurrent prune took from the one answer is therefore in the other.
 */
export abstract class TieredLog extends EventLog {
  readonly cold: ColdReader;
  /** Where a read last ended in the archive. It only spares a rebuild the hot reads that it would throw away. */
  private coldPosition = -1;

  protected constructor(tables: LogTables, { archive }: ArchiveOptions) {
    super();
    this.cold = new ColdReader(new Catalogue(tables), archive);
  }

  async read(stream: string, fromRevision: number, limit: number): Promise<StoredCommit[]> {
    const hot = await this.readHot(stream, fromRevision, limit);
    if (!hot[0] || hot[0].revision <= Math.max(fromRevision, 0)) return hot;
    return [...(await this.cold.before(hot[0], Math.max(fromRevision, 0), limit)), ...hot].slice(0, limit);
  }

  async readAll(position: number, limit: number): Promise<StoredCommit[]> {
    let commits: StoredCommit[] = [];
    for (let after = position; commits.length < limit;) {
      const wanted = limit - commits.length;
      const hot = after > this.coldPosition ? await this.readAllHot(after, wanted) : undefined;
      const isWhole = hot && (hot.at(-1)?.position ?? after) === after + hot.length;
      const cold = isWhole ? [] : await this.cold.after(after, wanted);
      const last = cold.at(-1);
      if (last) {
        commits = commits.concat(cold);
        after = last.position;
        this.coldPosition = Math.max(this.coldPosition, after);
      } else if (hot) return commits.length === 0 ? hot : commits.concat(hot);
      else this.coldPosition = after - 1;
    }
    return commits;
  }

  /** For an append that the stream's head refused: its last position if it has landed before. */
  protected async repeatOf(commits: readonly Commit[]): Promise<AppendResult> {
    const [first] = commits;
    const stored = first ? await this.read(first.stream, first.revision, commits.length) : [];
    const last = stored.at(-1);
    return last?.hash === commits.at(-1)?.hash ? (last?.position ?? 0) : 'conflict';
  }

  protected abstract readHot(stream: string, fromRevision: number, limit: number): Promise<StoredCommit[]>;

  /** Skips the commits that have been pruned, so it is only for checking hot storage itself. */
  abstract readAllHot(position: number, limit: number): Promise<StoredCommit[]>;
}
