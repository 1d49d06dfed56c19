import { Injectable } from '@nestjs/common';
import { MAX_PAGE_SIZE, type Page, paged, type PageRequest } from '#core/database';
import { EventLog } from '#core/event-log';
import { type Actor, Ledger, parseCommit, type RecordedEvent } from '#core/ledger';
import { ReadModels } from '#core/projections';
import { toIso } from '#core/time';
import { trailProjection, type TrailRow, trailTable } from '../read-models/trail.js';

/** For each event that starts something, the field with the key that the rest of its life is filed under. */
const FOLLOWED: Readonly<Record<string, string>> = {
  ConsentRequested: 'requestId',
  IntentRecorded: 'paymentId',
  MerchantOfferClosed: 'followedBy',
};

/** Beside these, each type has fields of its own. Personal content stays sealed. */
export interface TraceEvent {
  readonly type: string;
  readonly stream: string;
  readonly revision: number;
  readonly at: string;
  readonly actor: readonly Actor[];
  readonly traceId: string;
}

interface LocatedEvent extends RecordedEvent {
  readonly stream: string;
}

@Injectable()
export class Traces {
  constructor(
    private readonly models: ReadModels,
    private readonly log: EventLog,
    private readonly ledger: Ledger,
  ) {}

  /**
   * Oldest first. A page counts commits. It also has what became of whatever those began, such as a user's
   * confirmation or a refund, which arrive in requests with trace ids of their own.
   */
  async events(traceId: string, { cursor, limit = MAX_PAGE_SIZE }: PageRequest): Promise<Page<TraceEvent>> {
    const query = (await this.models.fresh(trailProjection))
      .tables<{ trail: TrailRow }>()
      .selectFrom('trail')
      .select(['position', 'stream', 'revision'])
      .where(trailTable.matching({ trace_id: traceId }))
      .orderBy('position');
    const { items, nextCursor } = await paged<Pick<TrailRow, 'position' | 'stream' | 'revision'>, number>(
      { cursor, limit },
      0,
      ({ position }) => position,
      (after, count) => query.where('position', '>', after).limit(count).execute(),
    );
    const commits = await Promise.all(items.map(({ stream, revision }) => this.log.read(stream, revision, 1)));
    const own = commits.flat().flatMap((stored) => {
      const { context, events } = parseCommit(stored);
      return events.map((event, offset) => ({
        stream: stored.stream,
        revision: stored.revision + offset,
        event,
        context,
      }));
    });
    const chain = [...own, ...(await this.followUps(own, traceId))].sort(
      (a, b) => a.context.at - b.context.at || a.stream.localeCompare(b.stream) || a.revision - b.revision,
    );
    return { items: chain.map(viewOf), nextCursor };
  }

  /** Counts the commits that carry the trace's id, and their streams. */
  async extent(traceId: string): Promise<{ commits: number; streams: number }> {
    return (await this.models.fresh(trailProjection))
      .tables<{ trail: TrailRow }>()
      .selectFrom('trail')
      .select(({ fn }) => [fn.countAll<number>().as('commits'), fn.count<number>('stream').distinct().as('streams')])
      .where(trailTable.matching({ trace_id: traceId }))
      .executeTakeFirstOrThrow();
  }

  private async followUps(own: readonly LocatedEvent[], traceId: string): Promise<LocatedEvent[]> {
    const found = new Map<string, LocatedEvent>();
    const asked = new Set<string>();
    const pending = own.flatMap(followedKeysOf);
    for (const { stream, key } of pending) {
      if (asked.has(key)) continue;
      asked.add(key);
      for (const recorded of await this.ledger.read(stream, (view) => [...view.recall(key)])) {
        if (recorded.context.traceId === traceId) continue;
        const located = { ...recorded, stream };
        found.set(`${stream} ${recorded.revision}`, located);
        pending.push(...followedKeysOf(located));
      }
    }
    return [...found.values()];
  }
}

function followedKeysOf({ stream, event }: LocatedEvent): { stream: string; key: string }[] {
  const key = Object.entries(event).find(([name]) => name === FOLLOWED[event.type])?.[1] as unknown;
  return typeof key === 'string' ? [{ stream, key }] : [];
}

function viewOf({ event, stream, revision, context: { at, actor, traceId } }: LocatedEvent): TraceEvent {
  return { ...event, stream, revision, at: toIso(at), actor, traceId };
}
