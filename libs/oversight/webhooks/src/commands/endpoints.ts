import { CommandHandler, type ICommandHandler } from '@nestjs/cqrs';
import { type Caller, newId } from '#context/identity';
import { LedgerCommand } from '#core/features';
import { Outbox } from '../delivery/outbox.js';
import {
  changeWebhook,
  createWebhook,
  disableWebhook,
  enableWebhook,
  type Endpoint,
  type OfWebhook,
  removeWebhook,
  rotateWebhookSecret,
} from '../domain/endpoints.js';
import { NOTICE_KINDS, type NoticeKind } from '../domain/notices.js';
import { Endpoints } from '../queries/endpoints.js';
import type { WebhookView } from '../queries/views.js';
import { EndpointWriter } from './endpoint-writer.js';

export interface EndpointRequest {
  readonly url: string;
  readonly name?: string;
  readonly kinds?: readonly NoticeKind[];
}

/** The secret is shown only when it is made. */
type WithSecret = WebhookView & { readonly secret: string };

function distinct(kinds: readonly NoticeKind[]): NoticeKind[] {
  return NOTICE_KINDS.filter((kind) => kinds.includes(kind));
}

export class CreateWebhook extends LedgerCommand<EndpointRequest, WithSecret, Caller> {}

@CommandHandler(CreateWebhook)
export class CreateWebhookHandler implements ICommandHandler<CreateWebhook> {
  constructor(
    private readonly writer: EndpointWriter,
    private readonly endpoints: Endpoints,
    private readonly outbox: Outbox,
  ) {}

  async execute({ input: { url, name, kinds = NOTICE_KINDS }, caller }: CreateWebhook): Promise<WithSecret> {
    const destination = await this.writer.storeUrl(url);
    const { secret, secretId } = await this.writer.storeNewSecret();
    const webhookId = newId('whk');
    await this.outbox.open(webhookId);
    const terms = { name: name ?? destination.origin, destination, kinds: distinct(kinds) };
    await this.writer.change(createWebhook, { webhookId, terms, secretId }, caller, [destination.urlId, secretId]);
    return { ...(await this.endpoints.view(webhookId, caller)), secret };
  }
}

export class ChangeWebhook extends LedgerCommand<OfWebhook & Partial<EndpointRequest>, WebhookView, Caller> {}

@CommandHandler(ChangeWebhook)
export class ChangeWebhookHandler implements ICommandHandler<ChangeWebhook> {
  constructor(
    private readonly writer: EndpointWriter,
    private readonly endpoints: Endpoints,
    private readonly outbox: Outbox,
  ) {}

  async execute({ input: { webhookId, url, name, kinds }, caller }: ChangeWebhook): Promise<WebhookView> {
    const destination = url === undefined ? undefined : await this.writer.storeUrl(url);
    const changes = {
      ...(name !== undefined && { name }),
      ...(kinds && { kinds: distinct(kinds) }),
      ...(destination && { destination }),
    };
    await this.writer.change(changeWebhook, { webhookId, changes }, caller, destination && [destination.urlId]);
    if (destination) await this.outbox.pauseUntil(webhookId, 0);
    return this.endpoints.view(webhookId, caller);
  }
}

export class RotateWebhookSecret extends LedgerCommand<OfWebhook & { overlapSeconds: number }, WithSecret, Caller> {}

@CommandHandler(RotateWebhookSecret)
export class RotateWebhookSecretHandler implements ICommandHandler<RotateWebhookSecret> {
  constructor(
    private readonly writer: EndpointWriter,
    private readonly endpoints: Endpoints,
  ) {}

  async execute({ input: { webhookId, overlapSeconds }, caller }: RotateWebhookSecret): Promise<WithSecret> {
    const { secret, secretId } = await this.writer.storeNewSecret();
    await this.writer.change(rotateWebhookSecret, { webhookId, secretId, overlapSeconds }, caller, [secretId]);
    return { ...(await this.endpoints.view(webhookId, caller)), secret };
  }
}

export class SetWebhookEnabled extends LedgerCommand<OfWebhook & { enabled: boolean }, WebhookView, Caller> {}

@CommandHandler(SetWebhookEnabled)
export class SetWebhookEnabledHandler implements ICommandHandler<SetWebhookEnabled> {
  constructor(
    private readonly endpoints: Endpoints,
    private readonly outbox: Outbox,
  ) {}

  async execute({ input: { webhookId, enabled }, caller }: SetWebhookEnabled): Promise<WebhookView> {
    if (enabled) {
      await this.endpoints.followed.change(enableWebhook, { webhookId }, caller);
      await this.outbox.pauseUntil(webhookId, 0);
    } else await this.endpoints.followed.change(disableWebhook, { webhookId, by: 'admin' }, caller);
    return this.endpoints.view(webhookId, caller);
  }
}

/** Sent when an endpoint has answered 410 Gone. */
export class DisableGoneWebhook extends LedgerCommand<Endpoint> {}

@CommandHandler(DisableGoneWebhook)
export class DisableGoneWebhookHandler implements ICommandHandler<DisableGoneWebhook> {
  constructor(private readonly endpoints: Endpoints) {}

  execute({ input: { id: webhookId, destination }, caller }: DisableGoneWebhook): Promise<void> {
    const input = { webhookId, by: 'endpoint' as const, urlId: destination.urlId };
    return this.endpoints.followed.change(disableWebhook, input, caller);
  }
}

export class RemoveWebhook extends LedgerCommand<OfWebhook> {}

@CommandHandler(RemoveWebhook)
export class RemoveWebhookHandler implements ICommandHandler<RemoveWebhook> {
  constructor(private readonly writer: EndpointWriter) {}

  execute({ input, caller }: RemoveWebhook): Promise<void> {
    return this.writer.change(removeWebhook, input, caller);
  }
}
