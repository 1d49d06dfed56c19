import { Injectable } from '@nestjs/common';
import { DEPLOYMENT_SUBJECT } from '#context/directory';
import type { Caller } from '#context/identity';
import { mapPage, type Page, pagedById, type PageRequest } from '#core/database';
import { Configuration, type Followed } from '#core/ledger';
import { notFound, Refusal } from '#core/refusal';
import { Clock, toIso } from '#core/time';
import { Vault } from '#core/vault';
import { type DeliveryFilter, Outbox } from '../delivery/outbox.js';
import type { SigningTarget } from '../delivery/sender.js';
import { type Endpoint, endpointsSlice, signingSecrets } from '../domain/endpoints.js';
import { fromCursor } from './cursors.js';
import { type DeliveryView, deliveryView, type WebhookView } from './views.js';

/** The webhook endpoints, with their URLs and secrets from the vault and their deliveries from the outbox. */
@Injectable()
export class Endpoints {
  readonly followed: Followed<Map<string, Endpoint>>;

  constructor(
    configuration: Configuration,
    private readonly vault: Vault,
    private readonly outbox: Outbox,
    private readonly clock: Clock,
  ) {
    this.followed = configuration.follow(endpointsSlice);
  }

  /** The enabled endpoints as held in memory, which may be a second behind. */
  enabled(): Endpoint[] {
    return [...this.followed.lastKnown.values()].filter(({ disabledBy }) => !disabledBy);
  }

  private async all(): Promise<Endpoint[]> {
    await this.followed.refresh();
    return [...this.followed.lastKnown.values()];
  }

  async find(webhookId: string): Promise<Endpoint | undefined> {
    return (await this.all()).find(({ id }) => id === webhookId);
  }

  async get(webhookId: string): Promise<Endpoint> {
    const endpoint = await this.find(webhookId);
    if (!endpoint) throw notFound('webhook');
    return endpoint;
  }

  private urlOf({ destination }: Endpoint): Promise<string | undefined> {
    return this.vault.secret(DEPLOYMENT_SUBJECT, destination.urlId);
  }

  async targetOf(endpoint: Endpoint): Promise<SigningTarget> {
    const names = signingSecrets(endpoint, this.clock.now());
    const [url, ...secrets] = await Promise.all([
      this.urlOf(endpoint),
      ...names.map((name) => this.vault.secret(DEPLOYMENT_SUBJECT, name)),
    ]);
    if (url === undefined || secrets[0] === undefined)
      throw new Refusal('conflict', 'webhook_secret_missing', `The vault lacks the URL or secret of ${endpoint.id}.`);
    return { url, secrets: secrets.filter((secret) => secret !== undefined) };
  }

  async view(webhookId: string, caller: Caller): Promise<WebhookView> {
    return this.describe(await this.get(webhookId), caller);
  }

  async list(request: PageRequest, caller: Caller): Promise<Page<WebhookView>> {
    const { items, nextCursor } = await pagedById(request, await this.all());
    return { items: await Promise.all(items.map((endpoint) => this.describe(endpoint, caller))), nextCursor };
  }

  private async describe(endpoint: Endpoint, { principal }: Caller): Promise<WebhookView> {
    const { id, name, destination, kinds, disabledBy, previousSecret, createdAt } = endpoint;
    const [url, pending, failed, progress] = await Promise.all([
      principal.role === 'admin' ? this.urlOf(endpoint) : undefined,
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

  async deliveries(webhookId: string, filter: DeliveryFilter): Promise<Page<DeliveryView>> {
    await this.get(webhookId);
    return mapPage(await this.outbox.list(webhookId, filter), deliveryView);
  }
}
