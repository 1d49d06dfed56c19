import { DirectoryModule } from '#context/directory';
import { IdentityModule } from '#context/identity';
import { Feature } from '#core/features';
import { fromSettings } from '#core/settings';
import { overStore } from '#core/stores';
import { Courier } from './delivery/courier.js';
import { Deliveries } from './delivery/deliveries.js';
import { DeliveryJob } from './delivery/delivery-job.js';
import { Destinations, webhooksEnvironment } from './delivery/destinations.js';
import { Endpoints } from './delivery/endpoints.js';
import { Outbox, outboxMigrations } from './delivery/outbox.js';
import {
  changeWebhook,
  createWebhook,
  disableWebhook,
  enableWebhook,
  endpointsSlice,
  removeWebhook,
  rotateWebhookSecret,
} from './domain/endpoints.js';
import { feedProjection } from './feed/feed-index.js';
import { Feed } from './feed/feed.js';
import { LongPolls } from './feed/long-polls.js';
import { NoticeViews } from './feed/notice-views.js';

@Feature({
  imports: [DirectoryModule, IdentityModule],
  slices: [endpointsSlice],
  deciders: [changeWebhook, createWebhook, disableWebhook, enableWebhook, removeWebhook, rotateWebhookSecret],
  projections: [feedProjection],
  jobs: [DeliveryJob],
  durableTables: [{ store: 'vault', name: 'webhooks', migrations: outboxMigrations }],
  providers: [
    overStore(Outbox, 'vault'),
    fromSettings(Destinations, webhooksEnvironment),
    Feed,
    NoticeViews,
    LongPolls,
    Endpoints,
    Deliveries,
    Courier,
  ],
  exports: [Deliveries, Endpoints, Feed, LongPolls],
})
export class WebhooksModule {}
