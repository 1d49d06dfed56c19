import { Injectable } from '@nestjs/common';
import { mapPage, type Page, paged, pagedByTime, type PageRequest, type TimeRange } from '#core/database';
import { EventLog, headAfter, type StoredCommit } from '#core/event-log';
import { type Actor, type DomainEvent, inputOf, parseCommit } from '#core/ledger';
import { ReadModels } from '#core/projections';
import { toIso } from '#core/time';
import { trailProjection, type TrailRow, trailTable } from '../read-models/trail.js';

interface TrailFilter extends PageRequest, TimeRange {
  readonly stream?: string;
  readonly traceId?: string;
  readonly actorId?: string;
}

interface StreamRequest extends PageRequest {
  readonly fromRevision?: number;
}

export interface CommitView {
  readonly position: number;
  readonly stream: string;
  readonly revision: number;
  readonly hash: string;
  readonly previousHash: string;
  readonly at: string;
  readonly command: string;
  readonly actor: readonly Actor[];
  readonly traceId: string;
  /** The command and every outside fact that its decision used. Personal content stays sealed. */
  readonly input: unknown;
  readonly events: readonly DomainEvent[];
}

export function commitViewOf(stored: StoredCommit): CommitView {
  const { position, stream, revision, hash, previousHash } = stored;
  const { context, events } = parseCommit(stored);
  const { at, command, actor, traceId } = context;
  const input = inputOf(stored);
  return { position, stream, revision, hash, previousHash, at: toIso(at), command, actor, traceId, input, events };
}

@Injectable()
export class Trail {
  constructor(
    private readonly models: ReadModels,
    private readonly log: EventLog,
  ) {}

  /** Newest first. */
  async commits(filter: TrailFilter): Promise<Page<CommitView>> {
    const query = (await this.models.fresh(trailProjection))
      .tables<{ trail: TrailRow }>()
      .selectFrom('trail')
      .select(['at', 'position', 'stream', 'revision'])
      .where(trailTable.matching({ trace_id: filter.traceId, stream: filter.stream, actor_id: filter.actorId }));
    const { items, nextCursor } = await pagedByTime(filter, query);
    const found = await Promise.all(items.map(({ stream, revision }) => this.log.read(stream, revision, 1)));
    return { items: found.flat().map(commitViewOf), nextCursor };
  }

  /** Oldest first, and straight from the log, so it works while the read models are rebuilt. */
  async stream(name: string, { fromRevision = 0, ...request }: StreamRequest): Promise<Page<CommitView>> {
    const page = await paged<StoredCommit, number>(
      request,
      fromRevision,
      (commit) => headAfter(commit).nextRevision,
      (revision, limit) => this.log.read(name, revision, limit),
    );
    return mapPage(page, commitViewOf);
  }
}
