export { Deliveries, type DeliveryView, type WebhookView } from './delivery/deliveries.js';
export { type EndpointRequest, Endpoints, type WithSecret } from './delivery/endpoints.js';
export { DELIVERY_STATUSES, type DeliveryStatus, type Outcome, OUTCOMES } from './domain/attempts.js';
export { DISABLED_BY, type DisabledBy, type Endpoint } from './domain/endpoints.js';
export { kindsFor, NOTICE_KINDS, NOTICE_ROLES, type NoticeKind, type NoticeRole } from './domain/notices.js';
export { Feed, type FeedCommit, type FeedPage } from './feed/feed.js';
export { LongPolls, MAX_WAIT_SECONDS } from './feed/long-polls.js';
export type { NoticeView } from './feed/notice-views.js';
export { WebhooksModule } from './webhooks.module.js';
