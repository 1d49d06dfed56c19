export { PingWebhook, RedeliverBacklog, RedeliverNotice } from './commands/deliveries.js';
export {
  ChangeWebhook,
  CreateWebhook,
  type EndpointRequest,
  RemoveWebhook,
  RotateWebhookSecret,
  SetWebhookEnabled,
} from './commands/endpoints.js';
export { ATTEMPT_OUTCOMES, type AttemptOutcome, DELIVERY_STATUSES, type DeliveryStatus } from './domain/attempts.js';
export { DISABLED_BY, type DisabledBy } from './domain/endpoints.js';
export { kindsFor, NOTICE_KINDS, NOTICE_ROLES, type NoticeKind, type NoticeRole } from './domain/notices.js';
export { Endpoints } from './queries/endpoints.js';
export { Feed, type FeedCommit, type FeedPage } from './queries/feed.js';
export { LongPolls, MAX_WAIT_SECONDS } from './queries/long-polls.js';
export type { NoticeView } from './queries/notice-views.js';
export type { DeliveryView, WebhookView } from './queries/views.js';
export { WebhooksModule } from './webhooks.module.js';
