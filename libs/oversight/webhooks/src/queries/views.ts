import { toIso } from '#core/time';
import type { DeliveryRow } from '../delivery/outbox.js';
import type { AttemptOutcome, DeliveryStatus } from '../domain/attempts.js';
import type { DisabledBy } from '../domain/endpoints.js';
import type { NoticeKind } from '../domain/notices.js';

export interface WebhookView {
  readonly id: string;
  readonly name: string;
  readonly origin: string;
  /** Only admins see the whole URL, which may hold a token. */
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
  readonly outcome?: AttemptOutcome;
  readonly responseStatus?: number;
  readonly errorCode?: string;
  readonly attemptedAt?: string;
  readonly nextAttemptAt?: string;
  readonly createdAt: string;
}

export function deliveryView(row: DeliveryRow): DeliveryView {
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
