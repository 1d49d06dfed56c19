import { Body, Controller, Delete, Get, Patch, Post, Query } from '@nestjs/common';
import { CommandBus } from '@nestjs/cqrs';
import { ApiTags } from '@nestjs/swagger';
import type { Page } from '#core/database';
import type { Caller } from '#context/identity';
import {
  ChangeWebhook,
  CreateWebhook,
  Endpoints,
  PingWebhook,
  RedeliverBacklog,
  RedeliverNotice,
  RemoveWebhook,
  RotateWebhookSecret,
  SetWebhookEnabled,
} from '#oversight/webhooks';
import { By } from '../http/access.js';
import { Operation } from '../http/operation.js';
import { PageQuery } from '../http/paging.js';
import { Path } from '../http/validation.js';
import {
  DeliveriesQuery,
  NewWebhook,
  Redelivered,
  SecretRotation,
  Webhook,
  WebhookChanges,
  WebhookDelivery,
  WebhookPing,
  WebhookWithSecret,
} from './webhook.dto.js';

const DEFAULT_OVERLAP_SECONDS = 86_400;

@ApiTags('Webhooks')
@Controller('v1/webhooks')
export class WebhooksController {
  constructor(
    private readonly commands: CommandBus,
    private readonly endpoints: Endpoints,
  ) {}

  @Post()
  @Operation({
    summary: 'Send notices to a URL from now on',
    description:
      'Each is posted as `{type, timestamp, data}` with a `Notice` as its data, signed as in Standard Webhooks.',
    roles: ['admin'],
    creates: true,
    returns: WebhookWithSecret,
  })
  createWebhook(@Body() body: NewWebhook, @By() caller: Caller): Promise<WebhookWithSecret> {
    return this.commands.execute(new CreateWebhook(body, caller));
  }

  @Get()
  @Operation({ summary: 'List webhooks', roles: ['admin', 'auditor'], pageOf: Webhook })
  listWebhooks(@Query() query: PageQuery, @By() caller: Caller): Promise<Page<Webhook>> {
    return this.endpoints.list(query, caller);
  }

  @Get(':id')
  @Operation({ summary: 'Get a webhook', roles: ['admin', 'auditor'], returns: Webhook })
  getWebhook(@Path() webhookId: string, @By() caller: Caller): Promise<Webhook> {
    return this.endpoints.view(webhookId, caller);
  }

  @Patch(':id')
  @Operation({ summary: "Change a webhook's URL, name or kinds", roles: ['admin'], returns: Webhook })
  changeWebhook(@Path() webhookId: string, @Body() body: WebhookChanges, @By() caller: Caller): Promise<Webhook> {
    return this.commands.execute(new ChangeWebhook({ ...body, webhookId }, caller));
  }

  @Delete(':id')
  @Operation({ summary: 'Remove a webhook, with its secret and its deliveries', roles: ['admin'], stops: true })
  removeWebhook(@Path() webhookId: string, @By() caller: Caller): Promise<void> {
    return this.commands.execute(new RemoveWebhook({ webhookId }, caller));
  }

  @Post(':id/disable')
  @Operation({ summary: 'Hold back what a webhook would be sent', roles: ['admin'], stops: true, returns: Webhook })
  disableWebhook(@Path() webhookId: string, @By() caller: Caller): Promise<Webhook> {
    return this.commands.execute(new SetWebhookEnabled({ webhookId, enabled: false }, caller));
  }

  @Post(':id/enable')
  @Operation({ summary: 'Send again, starting with what was held back', roles: ['admin'], returns: Webhook })
  enableWebhook(@Path() webhookId: string, @By() caller: Caller): Promise<Webhook> {
    return this.commands.execute(new SetWebhookEnabled({ webhookId, enabled: true }, caller));
  }

  @Post(':id/rotate-secret')
  @Operation({ summary: "Replace a webhook's secret", roles: ['admin'], returns: WebhookWithSecret })
  rotateWebhookSecret(
    @Path() webhookId: string,
    @Body() { overlapSeconds = DEFAULT_OVERLAP_SECONDS }: SecretRotation,
    @By() caller: Caller,
  ): Promise<WebhookWithSecret> {
    return this.commands.execute(new RotateWebhookSecret({ webhookId, overlapSeconds }, caller));
  }

  @Post(':id/ping')
  @Operation({ summary: 'Send a signed test message, and say how it went', roles: ['admin'], returns: WebhookPing })
  pingWebhook(@Path() webhookId: string, @By() caller: Caller): Promise<WebhookPing> {
    return this.commands.execute(new PingWebhook({ webhookId }, caller));
  }

  @Get(':id/deliveries')
  @Operation({
    summary: "List a webhook's deliveries, newest first",
    roles: ['admin', 'auditor'],
    pageOf: WebhookDelivery,
  })
  listWebhookDeliveries(@Path() webhookId: string, @Query() query: DeliveriesQuery): Promise<Page<WebhookDelivery>> {
    return this.endpoints.deliveries(webhookId, query);
  }

  @Post(':id/deliveries/:deliveryId/redeliver')
  @Operation({ summary: 'Send one notice again now', roles: ['admin'], returns: WebhookDelivery })
  redeliverWebhookDelivery(
    @Path() webhookId: string,
    @Path('deliveryId') noticeId: string,
    @By() caller: Caller,
  ): Promise<WebhookDelivery> {
    return this.commands.execute(new RedeliverNotice({ webhookId, noticeId }, caller));
  }

  @Post(':id/redeliver')
  @Operation({ summary: 'Send all that is pending or has failed again now', roles: ['admin'], returns: Redelivered })
  redeliverWebhook(@Path() webhookId: string, @By() caller: Caller): Promise<Redelivered> {
    return this.commands.execute(new RedeliverBacklog({ webhookId }, caller));
  }
}
