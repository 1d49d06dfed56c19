import { randomBytes } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { DEPLOYMENT_SUBJECT } from '#context/directory';
import { newId } from '#context/identity';
import { Configuration, type Decider, type Followed, type Origin } from '#core/ledger';
import { notFound, Refusal } from '#core/refusal';
import { Clock } from '#core/time';
import { Vault } from '#core/vault';
import {
  changeWebhook,
  createWebhook,
  type Destination,
  disableWebhook,
  enableWebhook,
  type Endpoint,
  endpointsSlice,
  removeWebhook,
  rotateWebhookSecret,
  secretsOf,
  signingSecrets,
} from '../domain/endpoints.js';
import { NOTICE_KINDS, type NoticeKind } from '../domain/notices.js';
import type { Address } from './courier.js';
import { Destinations } from './destinations.js';
import { Outbox } from './outbox.js';

const SECRET_BYTES = 32;

export interface EndpointRequest {
  readonly url: string;
  readonly name?: string;
  readonly kinds?: readonly NoticeKind[];
}

/** The only time that `secret` is shown. */
export interface WithSecret {
  readonly endpoint: Endpoint;
  readonly secret: string;
}

/** Where webhooks go. The log records each change; URLs and secrets are written to the vault before it names them. */
@Injectable()
export class Endpoints {
  private readonly followed: Followed<Map<string, Endpoint>>;

  constructor(
    configuration: Configuration,
    private readonly vault: Vault,
    private readonly destinations: Destinations,
    private readonly outbox: Outbox,
    private readonly clock: Clock,
  ) {
    this.followed = configuration.follow(endpointsSlice);
  }

  /** From memory, and so up to a second behind. */
  enabled(): Endpoint[] {
    return [...this.followed.lastKnown.values()].filter(({ disabledBy }) => !disabledBy);
  }

  async all(): Promise<Endpoint[]> {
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

  urlOf({ destination }: Endpoint): Promise<string | undefined> {
    return this.vault.secret(DEPLOYMENT_SUBJECT, destination.urlId);
  }

  async addressOf(endpoint: Endpoint): Promise<Address> {
    const names = signingSecrets(endpoint, this.clock.now());
    const [url, ...secrets] = await Promise.all([
      this.urlOf(endpoint),
      ...names.map((name) => this.vault.secret(DEPLOYMENT_SUBJECT, name)),
    ]);
    if (url === undefined || secrets[0] === undefined)
      throw new Refusal('conflict', 'webhook_secret_missing', `The vault lacks the URL or secret of ${endpoint.id}.`);
    return { url, secrets: secrets.filter((secret) => secret !== undefined) };
  }

  async create({ url, name, kinds = NOTICE_KINDS }: EndpointRequest, origin: Origin): Promise<WithSecret> {
    const destination = await this.keepUrl(url);
    const { secret, secretId } = await this.keepNewSecret();
    const webhookId = newId('whk');
    await this.outbox.open(webhookId);
    const terms = { name: name ?? destination.origin, destination, kinds: distinct(kinds) };
    await this.change(createWebhook, { webhookId, terms, secretId }, origin, [destination.urlId, secretId]);
    return { endpoint: await this.get(webhookId), secret };
  }

  async update(webhookId: string, { url, name, kinds }: Partial<EndpointRequest>, origin: Origin): Promise<Endpoint> {
    const destination = url === undefined ? undefined : await this.keepUrl(url);
    const changes = {
      ...(name !== undefined && { name }),
      ...(kinds && { kinds: distinct(kinds) }),
      ...(destination && { destination }),
    };
    await this.change(changeWebhook, { webhookId, changes }, origin, destination ? [destination.urlId] : []);
    if (destination) await this.outbox.rest(webhookId, 0);
    return this.get(webhookId);
  }

  async rotateSecret(webhookId: string, overlapSeconds: number, origin: Origin): Promise<WithSecret> {
    const { secret, secretId } = await this.keepNewSecret();
    await this.change(rotateWebhookSecret, { webhookId, secretId, overlapSeconds }, origin, [secretId]);
    return { endpoint: await this.get(webhookId), secret };
  }

  async enable(webhookId: string, origin: Origin): Promise<Endpoint> {
    await this.followed.change(enableWebhook, { webhookId }, origin);
    await this.outbox.rest(webhookId, 0);
    return this.get(webhookId);
  }

  async disable(webhookId: string, origin: Origin): Promise<Endpoint> {
    await this.followed.change(disableWebhook, { webhookId, by: 'admin' }, origin);
    return this.get(webhookId);
  }

  disableAsGone({ id, destination }: Endpoint, origin: Origin): Promise<void> {
    return this.followed.change(disableWebhook, { webhookId: id, by: 'endpoint', urlId: destination.urlId }, origin);
  }

  remove(webhookId: string, origin: Origin): Promise<void> {
    return this.change(removeWebhook, { webhookId }, origin, []);
  }

  /** Afterwards drops what the log no longer names, or never came to. After an unknown outcome it drops nothing. */
  private async change<Input extends { readonly webhookId: string }>(
    decider: Decider<Input>,
    input: Input,
    origin: Origin,
    added: readonly string[],
  ): Promise<void> {
    const { webhookId } = input;
    const before = secretsOf(await this.find(webhookId));
    const tidy = async (): Promise<void> => {
      const endpoint = await this.find(webhookId);
      const unused = [...before, ...added].filter((name) => !secretsOf(endpoint).includes(name));
      for (const name of unused) await this.vault.deleteSecret(DEPLOYMENT_SUBJECT, name);
      if (!endpoint) await this.outbox.drop(webhookId);
    };
    await this.followed.change(decider, input, origin).catch(async (error: unknown) => {
      if (error instanceof Refusal && error.kind !== 'unavailable') await tidy();
      throw error;
    });
    await tidy();
  }

  private async keepUrl(text: string): Promise<Destination> {
    const { origin, href } = this.destinations.check(text);
    const urlId = newId('webhook_url');
    await this.vault.addSecret(DEPLOYMENT_SUBJECT, urlId, href);
    return { origin, urlId };
  }

  private async keepNewSecret(): Promise<{ secret: string; secretId: string }> {
    const [secret, secretId] = [`whsec_${randomBytes(SECRET_BYTES).toString('base64')}`, newId('webhook_secret')];
    await this.vault.addSecret(DEPLOYMENT_SUBJECT, secretId, secret);
    return { secret, secretId };
  }
}

function distinct(kinds: readonly NoticeKind[]): NoticeKind[] {
  return NOTICE_KINDS.filter((kind) => kinds.includes(kind));
}
