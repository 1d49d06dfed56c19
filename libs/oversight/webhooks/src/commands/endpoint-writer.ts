import { randomBytes } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { DEPLOYMENT_SUBJECT } from '#context/directory';
import { newId } from '#context/identity';
import type { Decider, Origin } from '#core/ledger';
import { Refusal } from '#core/refusal';
import { Vault } from '#core/vault';
import { Destinations } from '../delivery/destinations.js';
import { Outbox } from '../delivery/outbox.js';
import { type Destination, secretsOf } from '../domain/endpoints.js';
import { Endpoints } from '../queries/endpoints.js';

const SECRET_BYTES = 32;

/** Keeps the vault in step with the log: a URL or secret is stored before an event names it, and deleted after. */
@Injectable()
export class EndpointWriter {
  constructor(
    private readonly endpoints: Endpoints,
    private readonly vault: Vault,
    private readonly destinations: Destinations,
    private readonly outbox: Outbox,
  ) {}

  /** Deletes the secrets that the endpoint does not use after the change. After an unknown outcome it keeps all. */
  async change<Input extends { readonly webhookId: string }>(
    decider: Decider<Input>,
    input: Input,
    origin: Origin,
    added: readonly string[] = [],
  ): Promise<void> {
    const { webhookId } = input;
    const before = secretsOf(await this.endpoints.find(webhookId));
    const tidy = async (): Promise<void> => {
      const endpoint = await this.endpoints.find(webhookId);
      const unused = [...before, ...added].filter((name) => !secretsOf(endpoint).includes(name));
      for (const name of unused) await this.vault.deleteSecret(DEPLOYMENT_SUBJECT, name);
      if (!endpoint) await this.outbox.drop(webhookId);
    };
    await this.endpoints.followed.change(decider, input, origin).catch(async (error: unknown) => {
      if (error instanceof Refusal && error.kind !== 'unavailable') await tidy();
      throw error;
    });
    await tidy();
  }

  async storeUrl(text: string): Promise<Destination> {
    const { origin, href } = this.destinations.check(text);
    const urlId = newId('webhook_url');
    await this.vault.addSecret(DEPLOYMENT_SUBJECT, urlId, href);
    return { origin, urlId };
  }

  async storeNewSecret(): Promise<{ secret: string; secretId: string }> {
    const [secret, secretId] = [`whsec_${randomBytes(SECRET_BYTES).toString('base64')}`, newId('webhook_secret')];
    await this.vault.addSecret(DEPLOYMENT_SUBJECT, secretId, secret);
    return { secret, secretId };
  }
}
