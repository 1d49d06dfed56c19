import { Injectable } from '@nestjs/common';
import { mapPage, type Page } from '#core/database';
import { newId } from '#context/identity';
import { notFound } from '#core/refusal';
import { Clock, toIso } from '#core/time';
import type { Attempt, DeliveryStatus, Outcome } from '../domain/attempts.js';
import { type DisabledBy, type Endpoint, signingSecrets } from '../domain/endpoints.js';
import type { NoticeKind } from '../domain/notices.js';
import { fromCursor } from '../feed/cursors.js';
import { Courier } from './courier.js';
import { Endpoints } from './endpoints.js';
import { type DeliveryFilter, type DeliveryRow, Outbox } from './outbox.js';

export interface WebhookView {
  readonly id: string;
  readonly name: string;
  readonly origin: string;
  /** For admins alone. */
  readonly url?: string;
  readonly kinds: readonly NoticeKind[];
  readonly enabled: boolean;
  readonly disabledBy?: DisabledBy;
  readonly previousSecretUntil?: string;
  readonly pending: number;
  readonly failed: number;
  readonly reachedAt: string;
  readonly createdAt: string;
}

export interface DeliveryView {
  /** The notice's id, and the `webhook-id` header. */
  readonly id: string;
  readonly kind: NoticeKind;
  readonly subjectId: string;
  readonly status: DeliveryStatus;
  readonly attempts: number;
  readonly outcome?: Outcome;
  readonly responseStatus?: number;
  readonly errorCode?: string;
  readonly attemptedAt?: string;
  readonly nextAttemptAt?: string;
  readonly createdAt: string;
}

/** How the endpoints are doing, and what an admin can do about it. */
@Injectable()
export class Deliveries {
  constructor(
    private readonly endpoints: Endpoints,
    private readonly outbox: Outbox,
    private readonly courier: Courier,
    private readonly clock: Clock,
  ) {}

  async describe(endpoint: Endpoint, { withUrl }: { withUrl: boolean }): Promise<WebhookView> {
    const { id, name, destination, kinds, disabledBy, previousSecret, createdAt } = endpoint;
    const [url, pending, failed, progress] = await Promise.all([
      withUrl ? this.endpoints.urlOf(endpoint) : undefined,
      this.outbox.count(id, 'pending'),
      this.outbox.count(id, 'failed'),
      this.outbox.progress(id),
    ]);
    const overlaps = signingSecrets(endpoint, this.clock.now()).length > 1;
    return {
      id,
      name,
      origin: destination.origin,
      url,
      kinds,
      enabled: !disabledBy,
      disabledBy,
      previousSecretUntil: overlaps && previousSecret ? toIso(previousSecret.until) : undefined,
      pending,
      failed,
      reachedAt: toIso(progress?.cursor ? fromCursor(progress.cursor).at : createdAt),
      createdAt: toIso(createdAt),
    };
  }

  async list(webhookId: string, filter: DeliveryFilter): Promise<Page<DeliveryView>> {
    await this.endpoints.get(webhookId);
    return mapPage(await this.outbox.list(webhookId, filter), viewOf);
  }

  async redeliver(webhookId: string, noticeId: string): Promise<DeliveryView> {
    await this.endpoints.get(webhookId);
    await this.outbox.redeliver({ webhook_id: webhookId, notice_id: noticeId }, this.clock.now());
    const row = await this.outbox.find(webhookId, noticeId);
    if (!row) throw notFound('delivery');
    return viewOf(row);
  }

  /** For after an outage: what has failed and what waits for a retry are both tried now. Returns how many. */
  async redeliverUndelivered(webhookId: string): Promise<number> {
    await this.endpoints.get(webhookId);
    const again = (status: DeliveryStatus): Promise<number> =>
      this.outbox.redeliver({ webhook_id: webhookId, status }, this.clock.now());
    return (await again('pending')) + (await again('failed'));
  }

  /** Sent at once and only once, and not listed. */
  async ping(webhookId: string): Promise<Omit<Attempt, 'retryAfterMs'>> {
    const address = await this.endpoints.addressOf(await this.endpoints.get(webhookId));
    const message = { type: 'ping', timestamp: toIso(this.clock.now()), data: { id: newId('ping'), webhookId } };
    const { retryAfterMs, ...attempt } = await this.courier.send(address, message);
    return attempt;
  }
}

function viewOf(row: DeliveryRow): DeliveryView {
  return {
    id: row.notice_id,
    kind: row.kind,
    subjectId: row.subject_id,
    status: row.status,
    attempts: row.attempts,
    outcome: row.outcome ?? undefined,
    responseStatus: row.response_status ?? undefined,
    errorCode: row.error_code ?? undefined,
    attemptedAt: row.attempted_at === null ? undefined : toIso(row.attempted_at),
    nextAttemptAt: row.status === 'pending' ? toIso(row.due_at) : undefined,
    createdAt: toIso(row.created_at),
  };
}
