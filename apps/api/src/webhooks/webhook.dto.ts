import {
  DELIVERY_STATUSES,
  type DeliveryStatus,
  type DeliveryView,
  DISABLED_BY,
  type DisabledBy,
  type EndpointRequest,
  NOTICE_KINDS,
  type NoticeKind,
  type AttemptOutcome,
  ATTEMPT_OUTCOMES,
  type WebhookView,
} from '#oversight/webhooks';
import { integer, line, oneOf, Optional, Required } from '#core/validation';
import { noticeKinds } from '../feed/feed.dto.js';
import { PageQuery } from '../http/paging.js';
import { Always, Sometimes } from '../http/replies.js';

const url = line(2_000);
const name = line(200);

export class NewWebhook implements EndpointRequest {
  @Required(url, 'Public and https, unless an operator has named its network.') url!: string;
  @Optional(name, 'Who or what receives it.') name?: string;
  @Optional(noticeKinds, 'Every kind by default.') kinds?: NoticeKind[];
}

export class WebhookChanges implements Partial<EndpointRequest> {
  @Optional(url, 'What is still pending goes to the new URL.') url?: string;
  @Optional(name) name?: string;
  @Optional(noticeKinds) kinds?: NoticeKind[];
}

export class SecretRotation {
  @Optional(integer(0, 7 * 86_400), 'How long the old secret signs too. A day by default; 0 for one that has leaked.')
  overlapSeconds?: number;
}

export class DeliveriesQuery extends PageQuery {
  @Optional(oneOf(DELIVERY_STATUSES)) status?: DeliveryStatus;
}

export class Webhook implements WebhookView {
  @Always('string') id!: string;
  @Always('string') name!: string;
  @Always('string', "The URL's scheme, host and port.") origin!: string;
  @Sometimes('string', 'For admins alone.') url?: string;
  @Always({ list: NOTICE_KINDS }) kinds!: readonly NoticeKind[];
  @Always('boolean') enabled!: boolean;
  @Sometimes(DISABLED_BY, '`endpoint` when it answered 410.') disabledBy?: DisabledBy;
  @Sometimes('time', 'Until then, the secret before this one signs too.') previousSecretUntil?: string;
  @Always('integer', 'Deliveries that will be tried again.') pending!: number;
  @Always('integer', 'Deliveries that were given up.') failed!: number;
  @Always('time', 'What happened up to then is in its list of deliveries.') reachedAt!: string;
  @Always('time') createdAt!: string;
}

export class WebhookWithSecret extends Webhook {
  @Always('string', 'Shown only this once.') secret!: string;
}

export class WebhookDelivery implements DeliveryView {
  @Always('string', "The notice's id, and the `webhook-id` header.") id!: string;
  @Always(NOTICE_KINDS) kind!: NoticeKind;
  @Always('string') subjectId!: string;
  @Always(DELIVERY_STATUSES) status!: DeliveryStatus;
  @Always('integer') attempts!: number;
  @Sometimes(ATTEMPT_OUTCOMES, 'Of the last attempt.') outcome?: AttemptOutcome;
  @Sometimes('integer') responseStatus?: number;
  @Sometimes('string', 'Such as ECONNREFUSED.') errorCode?: string;
  @Sometimes('time') attemptedAt?: string;
  @Sometimes('time') nextAttemptAt?: string;
  @Always('time') createdAt!: string;
}

export class WebhookPing {
  @Always(ATTEMPT_OUTCOMES) outcome!: AttemptOutcome;
  @Sometimes('integer') responseStatus?: number;
  @Sometimes('string', 'Such as ECONNREFUSED.') errorCode?: string;
}

export class Redelivered {
  @Always('integer') count!: number;
}
