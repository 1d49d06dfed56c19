import { Injectable } from '@nestjs/common';
import { CommandBus } from '@nestjs/cqrs';
import { ServiceState } from '#context/directory';
import { EventLog } from '#core/event-log';
import type { Job, JobResult } from '#core/jobs';
import { MAX_SKEW_MS, systemOrigin } from '#core/ledger';
import { Refusal } from '#core/refusal';
import { Clock, DAY_MS } from '#core/time';
import { DisableGoneWebhook } from './commands/endpoints.js';
import {
  type AttemptColumns,
  type DeliveryRow,
  type EndpointProgress,
  type NewDelivery,
  Outbox,
} from './delivery/outbox.js';
import { ANSWER_WITHIN_MS, type SigningTarget, WebhookSender } from './delivery/sender.js';
import { type Attempt, retryAt } from './domain/attempts.js';
import { type Endpoint, endpointsSlice } from './domain/endpoints.js';
import { factsOf, type NoticeEvent } from './domain/notices.js';
import { commitOf, fromCursor, toCursor, WHOLE_COMMIT } from './queries/cursors.js';
import { Endpoints } from './queries/endpoints.js';
import { Feed } from './queries/feed.js';
import { cursorOf, type LoggedNotice, noticeIdOf, NoticeViews } from './queries/notice-views.js';

/** How many requests an endpoint gets at once. */
const BATCH = 32;
const CLAIM_MS = 3 * ANSWER_WITHIN_MS;
/** No round starts later than this into a run, so that a shutdown need not wait long. */
const RUN_MS = 2_000;
/** The pause after a whole batch has failed. It bounds what a dead endpoint costs, whose backlog stays in the log. */
const PAUSE_MS = 30_000;
const KEEP_ENDED_MS = 30 * DAY_MS;
const GONE = 410;

/** Sends each endpoint its notices. Each has its own cursor and run, so a slow one holds up no other. */
@Injectable()
export class DeliveryJob implements Job {
  readonly name = 'webhooks';
  readonly everyMs = 250;
  readonly callsProvider = false;

  constructor(
    private readonly commands: CommandBus,
    private readonly endpoints: Endpoints,
    private readonly serviceState: ServiceState,
    private readonly feed: Feed,
    private readonly log: EventLog,
    private readonly views: NoticeViews,
    private readonly outbox: Outbox,
    private readonly sender: WebhookSender,
    private readonly clock: Clock,
  ) {}

  async *due(): AsyncIterable<string> {
    yield* await Promise.resolve(this.activeEndpoints().map(({ id }) => id));
  }

  async run(webhookId: string): Promise<JobResult> {
    const until = performance.now() + RUN_MS;
    for (let more = true; more && performance.now() < until;) {
      const endpoint = this.activeEndpoints().find(({ id }) => id === webhookId);
      const progress = endpoint && (await this.outbox.progress(webhookId));
      if (!progress) break;
      const pauseMs = progress.resting_until - this.clock.now();
      // A longer pause was set by a clock that ran ahead.
      if (pauseMs > 0 && pauseMs <= PAUSE_MS + MAX_SKEW_MS) break;
      await this.collect(endpoint, progress);
      more = await this.deliver(endpoint);
      await this.outbox.forgetEnded(webhookId, this.clock.now() - KEEP_ENDED_MS);
    }
    return 'done';
  }

  /** There are none after an unchecked restore, which may have brought back a withdrawn endpoint or secret. */
  private activeEndpoints(): Endpoint[] {
    return this.serviceState.lastKnown.unchecked ? [] : this.endpoints.enabled();
  }

  private async collect({ kinds, revision, createdAt }: Endpoint, progress: EndpointProgress): Promise<void> {
    const created = { stream: endpointsSlice.streams, revision, at: createdAt, ordinal: WHOLE_COMMIT };
    const cursor = progress.cursor ?? toCursor(created);
    const page = await this.feed.loggedNotices({ cursor, limit: BATCH }, { kinds }).catch((error: unknown) => {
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
    const target = await this.endpoints.targetOf(endpoint);
    const tried = await Promise.all(claimed.map(async (row) => ({ row, attempt: await this.attempt(target, row) })));
    await this.outbox.settle(tried.map(({ row, attempt }) => [row, columnsOf(row, attempt, this.clock.now())]));

    if (tried.some(({ attempt }) => attempt.responseStatus === GONE))
      await this.commands.execute(new DisableGoneWebhook(endpoint, systemOrigin(this.name)));
    const isDown = tried.length === BATCH && tried.every(({ attempt }) => attempt.outcome !== 'delivered');
    if (isDown) await this.outbox.pauseUntil(id, this.clock.now() + PAUSE_MS);
    return tried.length === BATCH;
  }

  private async attempt(target: SigningTarget, { cursor, kind }: DeliveryRow): Promise<Attempt> {
    const ref = fromCursor(cursor);
    const commit = await commitOf(this.log, ref);
    if (!commit) return { outcome: 'notice_lost' };
    const data = await this.views.one({ commit, ordinal: ref.ordinal, kind });
    return this.sender.send(target, { type: kind, timestamp: data.at, data });
  }
}

function deliveryOf(logged: LoggedNotice): NewDelivery {
  const { commit, ordinal, kind } = logged;
  const cursor = cursorOf(logged);
  const { subjectId } = factsOf(commit.events[ordinal] as NoticeEvent);
  return { notice_id: noticeIdOf(cursor), cursor, kind, subject_id: subjectId };
}

function columnsOf({ tries }: DeliveryRow, attempt: Attempt, now: number): AttemptColumns {
  const { outcome, responseStatus = null, errorCode = null } = attempt;
  const dueAt = retryAt(attempt, tries, now, Math.random());
  const status = outcome === 'delivered' ? outcome : dueAt === undefined ? 'failed' : 'pending';
  return { status, due_at: dueAt ?? now, outcome, response_status: responseStatus, error_code: errorCode };
}
