import { DirectoryModule } from '#context/directory';
import { IdentityModule } from '#context/identity';
import { Feature } from '#core/features';
import { fromSettings } from '#core/settings';
import { overStore } from '#core/stores';
import { PingWebhookHandler, RedeliverBacklogHandler, RedeliverNoticeHandler } from './commands/deliveries.js';
import { EndpointWriter } from './commands/endpoint-writer.js';
import {
  ChangeWebhookHandler,
  CreateWebhookHandler,
  DisableGoneWebhookHandler,
  RemoveWebhookHandler,
  RotateWebhookSecretHandler,
  SetWebhookEnabledHandler,
} from './commands/endpoints.js';
import { WebhookSender } from './delivery/sender.js';
import { Destinations, webhooksEnvironment } from './delivery/destinations.js';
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
import { DeliveryJob } from './jobs.js';
import { Endpoints } from './queries/endpoints.js';
import { Feed } from './queries/feed.js';
import { LongPolls } from './queries/long-polls.js';
import { NoticeViews } from './queries/notice-views.js';
import { feedProjection } from './read-models/feed-projection.js';

@Feature({
  imports: [DirectoryModule, IdentityModule],
  slices: [endpointsSlice],
  deciders: [changeWebhook, createWebhook, disableWebhook, enableWebhook, removeWebhook, rotateWebhookSecret],
  projections: [feedProjection],
  jobs: [DeliveryJob],
  durableTables: [{ store: 'vault', name: 'webhooks', migrations: outboxMigrations }],
  handlers: [
    CreateWebhookHandler,
    ChangeWebhookHandler,
    RotateWebhookSecretHandler,
    SetWebhookEnabledHandler,
    DisableGoneWebhookHandler,
    RemoveWebhookHandler,
    RedeliverNoticeHandler,
    RedeliverBacklogHandler,
    PingWebhookHandler,
  ],
  providers: [
    overStore(Outbox, 'vault'),
    fromSettings(Destinations, webhooksEnvironment),
    Feed,
    NoticeViews,
    LongPolls,
    Endpoints,
    EndpointWriter,
    WebhookSender,
  ],
  exports: [Endpoints, Feed, LongPolls],
})
export class WebhooksModule {}
