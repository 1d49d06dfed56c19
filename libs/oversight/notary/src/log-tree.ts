import type { Kysely } from 'kysely';
import { LRUCache } from 'lru-cache';
import { type EventLog, hashOf, isInLog, type StoredCommit } from '#core/event-log';
import type { ReadModels } from '#core/projections';
import {
  consistencyRanges,
  type ProvableCommit,
  inclusionRanges,
  leafHash,
  nameOf,
  nodeHash,
  provesConsistency,
  provesInclusion,
  type Range,
  rootOf,
  splitOf,
  type TreeHead,
} from '#core/proofs';
import { Refusal, unavailable } from '#core/refusal';
import { type NodeRow, TILE_COMMITS, treeProjection, type TreeTables } from './read-models/merkle-tree.js';

const MAX_CACHED_TILES = 4;
const MAX_CACHED_HASHES = 20_000;
const DIVERGED = 'log_diverged';

/**
 * What to do about commits that the stored tree lacks. A service waits for the projection, which bounds its work. A
 * command reads them itself, because nothing may be running.
 */
export type Backlog = 'wait' | 'read';

type Tile = Pick<NodeRow, 'ordinal' | 'hash' | 'last_position'>;

const BEFORE_THE_FIRST: Tile = { ordinal: -1, hash: '', last_position: 0 };

export function diverged(message: string): Refusal {
  return new Refusal('conflict', DIVERGED, message);
}

export function isDivergence(error: unknown): error is Refusal {
  return error instanceof Refusal && error.code === DIVERGED;
}

const leavesOf = (commits: readonly StoredCommit[]): string[] => commits.map(({ hash }) => leafHash(hash));

/** The tree over the log as it stood when it was opened: stored nodes, and beyond them the log itself. */
export class LogTree {
  private readonly unstored: Tile[] = [];
  /** The commits after the last complete tile. */
  private rest: StoredCommit[] = [];
  private readonly tiles = new LRUCache<number, StoredCommit[]>({ max: MAX_CACHED_TILES });
  private readonly hashes = new LRUCache<string, string>({ max: MAX_CACHED_HASHES });

  private constructor(
    private readonly log: EventLog,
    private readonly db: Kysely<TreeTables>,
    private readonly lastStored: Tile,
  ) {}

  /** The tree covers every commit that was acknowledged before the call. */
  static async open(log: EventLog, models: ReadModels, backlog: Backlog): Promise<LogTree> {
    const end = await log.lastPosition();
    const db = models.db.tables<TreeTables>();
    const isUsable = backlog === 'wait' ? await models.fresh(treeProjection) : await describes(models, log);
    const newest = db.selectFrom('tree_nodes').selectAll().where('width', '=', TILE_COMMITS).orderBy('ordinal', 'desc');
    const tree = new LogTree(
      log,
      db,
      (isUsable ? await newest.limit(1).executeTakeFirst() : undefined) ?? BEFORE_THE_FIRST,
    );
    for (let last = tree.lastTile; last.last_position < end; last = tree.lastTile) {
      const commits = await tree.readAfter(last);
      if (commits.length < TILE_COMMITS) {
        tree.rest = commits;
        break;
      }
      const last_position = commits.at(-1)?.position ?? 0;
      tree.unstored.push({ ordinal: last.ordinal + 1, hash: rootOf(leavesOf(commits)), last_position });
    }
    return tree;
  }

  get size(): number {
    return (this.lastTile.ordinal + 1) * TILE_COMMITS + this.rest.length;
  }

  async head(size: number = this.size): Promise<TreeHead> {
    return { size, root: await this.hashOf([0, size]) };
  }

  inclusionProof(index: number, size: number): Promise<string[]> {
    return this.hashesOf(inclusionRanges(index, size));
  }

  consistencyProof(earlier: number, size: number): Promise<string[]> {
    return this.hashesOf(consistencyRanges(earlier, size));
  }

  /** Checks by a consistency proof, as an auditor would, so that no stored node is taken on trust. */
  async extends(earlier: TreeHead): Promise<boolean> {
    if (earlier.size > this.size) return false;
    return provesConsistency(earlier, await this.head(), await this.consistencyProof(earlier.size, this.size));
  }

  /** Infinity for a commit that is newer than the tree. */
  async indexOf({ position, hash }: StoredCommit): Promise<number> {
    const ordinal = await this.tileAt(position);
    const offset = (await this.commitsOf(ordinal)).findIndex((commit) => commit.hash === hash);
    return offset < 0 ? Infinity : ordinal * TILE_COMMITS + offset;
  }

  /** Those of the commits that `head` covers, each with a proof that has been checked. */
  async proven(commits: readonly StoredCommit[], head: TreeHead): Promise<Required<ProvableCommit>[]> {
    const entries: Required<ProvableCommit>[] = [];
    for (const commit of commits) {
      const index = await this.indexOf(commit);
      if (index < head.size) entries.push(await this.prove(commit, index, head));
    }
    return entries;
  }

  /** Checks the bytes of a tile's commits all the way up to `head`. One proof does, as its siblings cover the tile. */
  async recheck(ordinal: number, head: TreeHead): Promise<void> {
    const [first, ...others] = await this.commitsOf(ordinal);
    const start = ordinal * TILE_COMMITS;
    if (first) await this.prove(first, start, head);
    others.forEach((commit, offset) => requireUnchanged(commit, start + 1 + offset));
  }

  private async prove(stored: StoredCommit, index: number, head: TreeHead): Promise<Required<ProvableCommit>> {
    requireUnchanged(stored, index);
    const { position, ...commit } = stored;
    const proof = await this.inclusionProof(index, head.size);
    if (provesInclusion(leafHash(commit.hash), index, head, proof)) return { index, ...commit, proof };
    throw diverged(`${nameOf({ ...commit, index })} does not lead to the tree's root.`);
  }

  private get lastTile(): Tile {
    return this.unstored.at(-1) ?? this.lastStored;
  }

  private async hashesOf(ranges: readonly Range[]): Promise<string[]> {
    const hashes: string[] = [];
    for (const range of ranges) hashes.push(await this.hashOf(range));
    return hashes;
  }

  private async hashOf(range: Range): Promise<string> {
    const key = range.join();
    const hash = this.hashes.get(key) ?? (await this.compute(range));
    this.hashes.set(key, hash);
    return hash;
  }

  private async compute(range: Range): Promise<string> {
    const [start, end] = range;
    const [width, split] = [end - start, splitOf(range)];
    if (width === TILE_COMMITS) return (await this.tile(start / width)).hash;
    if (width < TILE_COMMITS) {
      const commits = await this.commitsOf(Math.floor(start / TILE_COMMITS));
      return rootOf(leavesOf(commits.slice(start % TILE_COMMITS).slice(0, width)));
    }
    const isStored = split - start === end - split && end <= (this.lastStored.ordinal + 1) * TILE_COMMITS;
    if (isStored) return (await this.stored(width, start / width)).hash;
    return nodeHash(await this.hashOf([start, split]), await this.hashOf([split, end]));
  }

  private async tile(ordinal: number): Promise<Tile> {
    if (ordinal < 0) return BEFORE_THE_FIRST;
    return this.unstored[ordinal - this.lastStored.ordinal - 1] ?? this.stored(TILE_COMMITS, ordinal);
  }

  private async tileAt(position: number): Promise<number> {
    const isThere = ({ last_position }: Tile): boolean => last_position >= position;
    if (!isThere(this.lastStored)) return this.unstored.find(isThere)?.ordinal ?? this.lastTile.ordinal + 1;
    const { ordinal } = await this.db
      .selectFrom('tree_nodes')
      .select('ordinal')
      .where('width', '=', TILE_COMMITS)
      .where('last_position', '>=', position)
      .orderBy('last_position')
      .limit(1)
      .executeTakeFirstOrThrow(beingRebuilt);
    return ordinal;
  }

  private stored(width: number, ordinal: number): Promise<NodeRow> {
    return this.db
      .selectFrom('tree_nodes')
      .selectAll()
      .where((eb) => eb.and({ width, ordinal }))
      .executeTakeFirstOrThrow(beingRebuilt);
  }

  private async commitsOf(ordinal: number): Promise<StoredCommit[]> {
    if (ordinal > this.lastTile.ordinal) return this.rest;
    const cached = this.tiles.get(ordinal);
    if (cached) return cached;
    const commits = await this.readAfter(await this.tile(ordinal - 1));
    if (rootOf(leavesOf(commits)) !== (await this.tile(ordinal)).hash) {
      const start = ordinal * TILE_COMMITS;
      throw diverged(`Commits ${start} to ${start + TILE_COMMITS - 1} are not the ones that the tree was built from.`);
    }
    this.tiles.set(ordinal, commits);
    return commits;
  }

  private async readAfter({ last_position }: Tile): Promise<StoredCommit[]> {
    const commits: StoredCommit[] = [];
    while (commits.length < TILE_COMMITS) {
      const page = await this.log.readAll(commits.at(-1)?.position ?? last_position, TILE_COMMITS - commits.length);
      if (page.length === 0) break;
      commits.push(...page);
    }
    return commits;
  }
}

/** Whether the stored tree is of this log, however far behind. */
async function describes(models: ReadModels, log: EventLog): Promise<boolean> {
  const mark = (await models.checkpoints()).find(({ name }) => name === treeProjection.name);
  return mark?.version === treeProjection.version && isInLog(log, mark);
}

function requireUnchanged(commit: StoredCommit, index: number): void {
  if (hashOf(commit) !== commit.hash) throw diverged(`${nameOf({ ...commit, index })} does not match its hash.`);
}

function beingRebuilt(): Refusal {
  return unavailable('read_model_rebuilding', `The ${treeProjection.name} read model is being rebuilt.`);
}
