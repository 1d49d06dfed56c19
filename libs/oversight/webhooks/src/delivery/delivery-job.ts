import { Injectable } from '@nestjs/common';
import { Operations } from '#context/directory';
import { EventLog } from '#core/event-log';
import type { Job, JobResult } from '#core/jobs';
import { MAX_SKEW_MS, systemOrigin } from '#core/ledger';
import { Refusal } from '#core/refusal';
import { Clock, DAY_MS } from '#core/time';
import { type Attempt, retryAt } from '../domain/attempts.js';
import { type Endpoint, endpointsSlice } from '../domain/endpoints.js';
import { factsOf, type Noticed } from '../domain/notices.js';
import { findMarked, fromCursor, toCursor, WHOLE_COMMIT } from '../feed/cursors.js';
import { Feed } from '../feed/feed.js';
import { cursorOf, noticeIdOf, NoticeViews, type Sighting } from '../feed/notice-views.js';
import { type Address, ANSWER_WITHIN_MS, Courier } from './courier.js';
import { Endpoints } from './endpoints.js';
import { type DeliveryRow, type NewDelivery, Outbox, type Progress, type Result } from './outbox.js';

/** How many requests an endpoint gets at once. */
const BATCH = 32;
const CLAIM_MS = 3 * ANSWER_WITHIN_MS;
/** No round starts later than this into a run, so that a shutdown need not wait long. */
const RUN_MS = 2_000;
/** After a whole batch has failed. It bounds what a dead endpoint costs, since its backlog stays in the log. */
const REST_MS = 30_000;
const KEEP_ENDED_MS = 30 * DAY_MS;
const GONE = 410;

/** Follows the feed for each endpoint, with a cursor and a turn of its own. With no endpoint it touches no store. */
@Injectable()
export class DeliveryJob implements Job {
  readonly name = 'webhooks';
  readonly everyMs = 250;
  readonly callsProvider = false;

  constructor(
    private readonly endpoints: Endpoints,
    private readonly operations: Operations,
    private readonly feed: Feed,
    private readonly log: EventLog,
    private readonly views: NoticeViews,
    private readonly outbox: Outbox,
    private readonly courier: Courier,
    private readonly clock: Clock,
  ) {}

  async *due(): AsyncIterable<string> {
    yield* await Promise.resolve(this.served().map(({ id }) => id));
  }

  async run(webhookId: string): Promise<JobResult> {
    const until = performance.now() + RUN_MS;
    for (let more = true; more && performance.now() < until;) {
      const endpoint = this.served().find(({ id }) => id === webhookId);
      const progress = endpoint && (await this.outbox.progress(webhookId));
      if (!progress) break;
      const restMs = progress.resting_until - this.clock.now();
      // A longer rest was set by a clock that ran ahead.
      if (restMs > 0 && restMs <= REST_MS + MAX_SKEW_MS) break;
      await this.collect(endpoint, progress);
      more = await this.deliver(endpoint);
      await this.outbox.forgetEnded(webhookId, this.clock.now() - KEEP_ENDED_MS);
    }
    return 'done';
  }

  /** None after an unchecked restore, which may have brought back an endpoint or a secret that was withdrawn. */
  private served(): Endpoint[] {
    return this.operations.lastKnown.unchecked ? [] : this.endpoints.enabled();
  }

  private async collect({ kinds, revision, createdAt }: Endpoint, progress: Progress): Promise<void> {
    const created = { stream: endpointsSlice.streams, revision, at: createdAt, ordinal: WHOLE_COMMIT };
    const cursor = progress.cursor ?? toCursor(created);
    const page = await this.feed.sightings({ cursor, limit: BATCH }, { kinds }).catch((error: unknown) => {
      // The cursor waits for the rebuild, and retries go on meanwhile.
      if (error instanceof Refusal && error.code === 'read_model_rebuilding') return undefined;
      throw error;
    });
    if (page && page.nextCursor !== cursor)
      await this.outbox.add(progress, page.nextCursor, page.items.map(deliveryOf), this.clock.now());
  }

  /** True when more may be due. */
  private async deliver({ id }: Endpoint): Promise<boolean> {
    const now = this.clock.now();
    const claimed = await this.outbox.claim(id, BATCH, now, now + CLAIM_MS);
    if (claimed.length === 0) return false;
    const endpoint = await this.endpoints.find(id);
    if (!endpoint || endpoint.disabledBy) return false;
    const address = await this.endpoints.addressOf(endpoint);
    const tried = await Promise.all(claimed.map(async (row) => ({ row, attempt: await this.attempt(address, row) })));
    await this.outbox.settle(tried.map(({ row, attempt }) => [row, resultOf(row, attempt, this.clock.now())]));

    if (tried.some(({ attempt }) => attempt.responseStatus === GONE))
      await this.endpoints.disableAsGone(endpoint, systemOrigin(this.name));
    const isDown = tried.length === BATCH && tried.every(({ attempt }) => attempt.outcome !== 'delivered');
    if (isDown) await this.outbox.rest(id, this.clock.now() + REST_MS);
    return tried.length === BATCH;
  }

  private async attempt(address: Address, { cursor, kind }: DeliveryRow): Promise<Attempt> {
    const mark = fromCursor(cursor);
    const commit = await findMarked(this.log, mark);
    if (!commit) return { outcome: 'notice_lost' };
    const data = await this.views.one({ commit, ordinal: mark.ordinal, kind });
    return this.courier.send(address, { type: kind, timestamp: data.at, data });
  }
}

function deliveryOf(sighting: Sighting): NewDelivery {
  const { commit, ordinal, kind } = sighting;
  const cursor = cursorOf(sighting);
  const { subjectId } = factsOf(commit.events[ordinal] as Noticed);
  return { notice_id: noticeIdOf(cursor), cursor, kind, subject_id: subjectId };
}

function resultOf({ tries }: DeliveryRow, attempt: Attempt, now: number): Result {
  const { outcome, responseStatus = null, errorCode = null } = attempt;
  const dueAt = retryAt(attempt, tries, now, Math.random());
  const status = outcome === 'delivered' ? outcome : dueAt === undefined ? 'failed' : 'pending';
  return { status, due_at: dueAt ?? now, outcome, response_status: responseStatus, error_code: errorCode };
}
