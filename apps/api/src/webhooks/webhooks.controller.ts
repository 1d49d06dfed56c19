import { Body, Controller, Delete, Get, Patch, Post, Query } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import { type Page, pagedById } from '#core/database';
import type { Caller } from '#context/identity';
import { Deliveries, type Endpoint, Endpoints, type WithSecret } from '#oversight/webhooks';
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
    private readonly endpoints: Endpoints,
    private readonly deliveries: Deliveries,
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
  async createWebhook(@Body() body: NewWebhook, @By() caller: Caller): Promise<WebhookWithSecret> {
    return this.withSecret(await this.endpoints.create(body, caller), caller);
  }

  @Get()
  @Operation({ summary: 'List webhooks', roles: ['admin', 'auditor'], pageOf: Webhook })
  async listWebhooks(@Query() query: PageQuery, @By() caller: Caller): Promise<Page<Webhook>> {
    const { items, nextCursor } = await pagedById(query, await this.endpoints.all());
    return { items: await Promise.all(items.map((endpoint) => this.view(endpoint, caller))), nextCursor };
  }

  @Get(':id')
  @Operation({ summary: 'Get a webhook', roles: ['admin', 'auditor'], returns: Webhook })
  async getWebhook(@Path() id: string, @By() caller: Caller): Promise<Webhook> {
    return this.view(await this.endpoints.get(id), caller);
  }

  @Patch(':id')
  @Operation({ summary: "Change a webhook's URL, name or kinds", roles: ['admin'], returns: Webhook })
  async changeWebhook(@Path() id: string, @Body() body: WebhookChanges, @By() caller: Caller): Promise<Webhook> {
    return this.view(await this.endpoints.update(id, body, caller), caller);
  }

  @Delete(':id')
  @Operation({ summary: 'Remove a webhook, with its secret and its deliveries', roles: ['admin'], stops: true })
  removeWebhook(@Path() id: string, @By() caller: Caller): Promise<void> {
    return this.endpoints.remove(id, caller);
  }

  @Post(':id/disable')
  @Operation({ summary: 'Hold back what a webhook would be sent', roles: ['admin'], stops: true, returns: Webhook })
  async disableWebhook(@Path() id: string, @By() caller: Caller): Promise<Webhook> {
    return this.view(await this.endpoints.disable(id, caller), caller);
  }

  @Post(':id/enable')
  @Operation({ summary: 'Send again, starting with what was held back', roles: ['admin'], returns: Webhook })
  async enableWebhook(@Path() id: string, @By() caller: Caller): Promise<Webhook> {
    return this.view(await this.endpoints.enable(id, caller), caller);
  }

  @Post(':id/rotate-secret')
  @Operation({ summary: "Replace a webhook's secret", roles: ['admin'], returns: WebhookWithSecret })
  async rotateWebhookSecret(
    @Path() id: string,
    @Body() { overlapSeconds = DEFAULT_OVERLAP_SECONDS }: SecretRotation,
    @By() caller: Caller,
  ): Promise<WebhookWithSecret> {
    return this.withSecret(await this.endpoints.rotateSecret(id, overlapSeconds, caller), caller);
  }

  @Post(':id/ping')
  @Operation({ summary: 'Send a signed test message, and say how it went', roles: ['admin'], returns: WebhookPing })
  pingWebhook(@Path() id: string): Promise<WebhookPing> {
    return this.deliveries.ping(id);
  }

  @Get(':id/deliveries')
  @Operation({
    summary: "List a webhook's deliveries, newest first",
    roles: ['admin', 'auditor'],
    pageOf: WebhookDelivery,
  })
  listWebhookDeliveries(@Path() id: string, @Query() query: DeliveriesQuery): Promise<Page<WebhookDelivery>> {
    return this.deliveries.list(id, query);
  }

  @Post(':id/deliveries/:deliveryId/redeliver')
  @Operation({ summary: 'Send one notice again now', roles: ['admin'], returns: WebhookDelivery })
  redeliverWebhookDelivery(@Path() id: string, @Path('deliveryId') deliveryId: string): Promise<WebhookDelivery> {
    return this.deliveries.redeliver(id, deliveryId);
  }

  @Post(':id/redeliver')
  @Operation({ summary: 'Send all that is pending or has failed again now', roles: ['admin'], returns: Redelivered })
  async redeliverWebhook(@Path() id: string): Promise<Redelivered> {
    return { count: await this.deliveries.redeliverUndelivered(id) };
  }

  private view(endpoint: Endpoint, { principal }: Caller): Promise<Webhook> {
    return this.deliveries.describe(endpoint, { withUrl: principal.role === 'admin' });
  }

  private async withSecret({ endpoint, secret }: WithSecret, caller: Caller): Promise<WebhookWithSecret> {
    return { ...(await this.view(endpoint, caller)), secret };
  }
}
