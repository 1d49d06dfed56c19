import { Injectable } from '@nestjs/common';
import { Operations } from '#directory';
import type { Job, JobResult } from '#jobs';
import { Ledger, ReadModels, systemOrigin } from '#ledger';
import { lapseAuthorization } from './domain/checkout.js';
import { expireConfirmation } from './domain/confirm.js';
import { getPayment, REFUND_ID } from './domain/history.js';
import { dueWork } from './read-models/payments-projection.js';
import { Settlement, streamOf } from './settlement.js';

/** Finishes the charges and refunds that a crash or a timeout left open. */
@Injectable()
export class SettlementJob implements Job {
  readonly name = 'settlement';
  readonly everyMs = 500;
  readonly callsProvider = true;

  constructor(
    private readonly models: ReadModels,
    private readonly settlement: Settlement,
    private readonly operations: Operations,
  ) {}

  async *due(now: number): AsyncIterable<string> {
    if (!this.operations.isPaused) yield* dueWork(this.models, 'settlement', now);
  }

  run(id: string): Promise<JobResult> {
    return id.startsWith(REFUND_ID.prefix) ? this.settlement.recoverRefund(id) : this.settlement.recoverCharge(id);
  }
}

/** Records that a confirmation, or an authorization for the host's checkout, has run out of time. */
@Injectable()
export class ExpiryJob implements Job {
  readonly name = 'expiry';
  readonly everyMs = 500;
  readonly callsProvider = false;

  constructor(
    private readonly models: ReadModels,
    private readonly ledger: Ledger,
  ) {}

  due(now: number): AsyncIterable<string> {
    return dueWork(this.models, 'expiry', now);
  }

  async run(paymentId: string): Promise<JobResult> {
    const stream = streamOf(paymentId);
    const { status, traceId } = await this.ledger.read(stream, (view) => getPayment(view, paymentId));
    const decider = status === 'needs_confirmation' ? expireConfirmation : lapseAuthorization;
    await this.ledger.transact({ stream, decider, input: { paymentId }, origin: systemOrigin(this.name, traceId) });
    return 'done';
  }
}
