import { CommandHandler, type ICommandHandler } from '@nestjs/cqrs';
import { newId } from '#context/identity';
import { LedgerCommand } from '#core/features';
import { notFound } from '#core/refusal';
import { Clock, toIso } from '#core/time';
import { Outbox } from '../delivery/outbox.js';
import { WebhookSender } from '../delivery/sender.js';
import type { Attempt, DeliveryStatus } from '../domain/attempts.js';
import type { OfWebhook } from '../domain/endpoints.js';
import { Endpoints } from '../queries/endpoints.js';
import { type DeliveryView, deliveryView } from '../queries/views.js';

export class RedeliverNotice extends LedgerCommand<OfWebhook & { noticeId: string }, DeliveryView> {}

@CommandHandler(RedeliverNotice)
export class RedeliverNoticeHandler implements ICommandHandler<RedeliverNotice> {
  constructor(
    private readonly endpoints: Endpoints,
    private readonly outbox: Outbox,
    private readonly clock: Clock,
  ) {}

  async execute({ input: { webhookId, noticeId } }: RedeliverNotice): Promise<DeliveryView> {
    await this.endpoints.get(webhookId);
    await this.outbox.redeliver({ webhook_id: webhookId, notice_id: noticeId }, this.clock.now());
    const row = await this.outbox.find(webhookId, noticeId);
    if (!row) throw notFound('delivery');
    return deliveryView(row);
  }
}

/** Makes the failed deliveries, and those that wait for a retry, due now, as after an outage of the endpoint. */
export class RedeliverBacklog extends LedgerCommand<OfWebhook, { count: number }> {}

@CommandHandler(RedeliverBacklog)
export class RedeliverBacklogHandler implements ICommandHandler<RedeliverBacklog> {
  constructor(
    private readonly endpoints: Endpoints,
    private readonly outbox: Outbox,
    private readonly clock: Clock,
  ) {}

  async execute({ input: { webhookId } }: RedeliverBacklog): Promise<{ count: number }> {
    await this.endpoints.get(webhookId);
    const again = (status: DeliveryStatus): Promise<number> =>
      this.outbox.redeliver({ webhook_id: webhookId, status }, this.clock.now());
    return { count: (await again('pending')) + (await again('failed')) };
  }
}

/** Sends a test message at once. It is neither retried nor listed among the deliveries. */
export class PingWebhook extends LedgerCommand<OfWebhook, Attempt> {}

@CommandHandler(PingWebhook)
export class PingWebhookHandler implements ICommandHandler<PingWebhook> {
  constructor(
    private readonly endpoints: Endpoints,
    private readonly sender: WebhookSender,
    private readonly clock: Clock,
  ) {}

  async execute({ input: { webhookId } }: PingWebhook): Promise<Attempt> {
    const target = await this.endpoints.targetOf(await this.endpoints.get(webhookId));
    const message = { type: 'ping', timestamp: toIso(this.clock.now()), data: { id: newId('ping'), webhookId } };
    const { retryAfterMs, ...attempt } = await this.sender.send(target, message);
    return attempt;
  }
}
