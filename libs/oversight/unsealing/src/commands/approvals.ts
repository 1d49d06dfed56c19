import { randomBytes } from 'node:crypto';
import { CommandHandler, type ICommandHandler } from '@nestjs/cqrs';
import { DEPLOYMENT_SUBJECT, ServiceState } from '#context/directory';
import { asActor, type Caller } from '#context/identity';
import { LedgerCommand } from '#core/features';
import { Ledger } from '#core/ledger';
import { notFound } from '#core/refusal';
import { Vault } from '#core/vault';
import { Traces } from '#oversight/trail';
import {
  approveUnsealing,
  endUnsealing,
  getUnsealing,
  requestUnsealing,
  unsealingsSlice,
} from '../domain/unsealing.js';
import { type UnsealingRequest, Unsealings, type UnsealingView } from '../queries/unsealings.js';

const DEFAULT_MINUTES = 60;
const STREAM = unsealingsSlice.streams;

export class RequestUnsealing extends LedgerCommand<UnsealingRequest, UnsealingView, Caller> {}

@CommandHandler(RequestUnsealing)
export class RequestUnsealingHandler implements ICommandHandler<RequestUnsealing> {
  constructor(
    private readonly traces: Traces,
    private readonly unsealings: Unsealings,
    private readonly vault: Vault,
    private readonly ledger: Ledger,
  ) {}

  async execute({
    input: { traceId, reason, minutes = DEFAULT_MINUTES },
    caller,
  }: RequestUnsealing): Promise<UnsealingView> {
    const extent = await this.traces.extent(traceId);
    if (extent.commits === 0) throw notFound('trace');
    const unsealingId = `uns_${randomBytes(12).toString('hex')}`;
    const key = await this.vault.get(DEPLOYMENT_SUBJECT);
    const sealedReason = key.seal(reason, unsealingId);
    const input = { unsealingId, ofTraceId: traceId, extent, minutes, sealedReason, by: asActor(caller.principal) };
    return this.ledger.transact({ stream: STREAM, decider: requestUnsealing, input, origin: caller }, (stream) =>
      this.unsealings.view(stream, getUnsealing(stream, unsealingId), key),
    );
  }
}

/** `end` declines a request that waits, and revokes one that was approved. */
export class AnswerUnsealing extends LedgerCommand<
  { unsealingId: string; answer: 'approve' | 'end' },
  UnsealingView,
  Caller
> {}

@CommandHandler(AnswerUnsealing)
export class AnswerUnsealingHandler implements ICommandHandler<AnswerUnsealing> {
  constructor(
    private readonly unsealings: Unsealings,
    private readonly serviceState: ServiceState,
    private readonly vault: Vault,
    private readonly ledger: Ledger,
  ) {}

  async execute({ input: { unsealingId, answer }, caller }: AnswerUnsealing): Promise<UnsealingView> {
    const by = asActor(caller.principal);
    const decision =
      answer === 'approve'
        ? { decider: approveUnsealing, input: { unsealingId, by, voidBefore: this.serviceState.lastKnown.voidBefore } }
        : { decider: endUnsealing, input: { unsealingId, by } };
    const key = await this.vault.get(DEPLOYMENT_SUBJECT);
    return this.ledger.transact({ stream: STREAM, ...decision, origin: caller }, (stream) =>
      this.unsealings.view(stream, getUnsealing(stream, unsealingId), key),
    );
  }
}
