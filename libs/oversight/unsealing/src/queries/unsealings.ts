import { Injectable } from '@nestjs/common';
import { randomBytes } from 'node:crypto';
import { type Page, paged, type PageRequest } from '#core/database';
import { DEPLOYMENT_SUBJECT, Operations } from '#context/directory';
import { asActor, type Caller, type Warrant } from '#context/identity';
import { Features } from '#core/features';
import { type Actor, type Decider, Ledger, type StreamView, USER_STREAMS, userKeyOfStream } from '#core/ledger';
import { notFound } from '#core/refusal';
import { toIso } from '#core/time';
import { type SubjectKey, Vault } from '#core/vault';
import { Traces } from '#oversight/trail';
import {
  approveUnsealing,
  type Asking,
  endUnsealing,
  getUnsealing,
  type Reading,
  readSealedContent,
  requestUnsealing,
  type Unsealing,
  unsealingsSlice,
  type UnsealingStatus,
  unsealingStatus,
} from '../domain/unsealing.js';
import { openFields, type SealedItem } from '../sealed-fields.js';

const DEFAULT_MINUTES = 60;
const STREAM = unsealingsSlice.streams;

export interface UnsealingRequest {
  readonly traceId: string;
  readonly reason: string;
  readonly minutes?: number;
}

export interface UnsealingView extends Required<UnsealingRequest> {
  readonly id: string;
  readonly status: UnsealingStatus;
  readonly extent: Asking['extent'];
  readonly requestedBy: Actor;
  readonly approvedBy?: Actor;
  readonly endedBy?: Actor;
  readonly reads: number;
  readonly createdAt: string;
  readonly expiresAt: string;
}

/** Two-person access to the sealed content of one trace. */
@Injectable()
export class Unsealings {
  constructor(
    private readonly traces: Traces,
    private readonly operations: Operations,
    private readonly vault: Vault,
    private readonly features: Features,
    private readonly ledger: Ledger,
  ) {}

  async request(
    { traceId, reason, minutes = DEFAULT_MINUTES }: UnsealingRequest,
    caller: Caller,
  ): Promise<UnsealingView> {
    const extent = await this.traces.extent(traceId);
    if (extent.commits === 0) throw notFound('trace');
    const unsealingId = `uns_${randomBytes(12).toString('hex')}`;
    const sealedReason = (await this.vault.get(DEPLOYMENT_SUBJECT)).seal(reason, unsealingId);
    const asking = { unsealingId, ofTraceId: traceId, extent, minutes, sealedReason, by: asActor(caller.principal) };
    return this.change(requestUnsealing, asking, caller);
  }

  approve(unsealingId: string, caller: Caller): Promise<UnsealingView> {
    const { voidBefore } = this.operations.lastKnown;
    return this.change(approveUnsealing, { unsealingId, by: asActor(caller.principal), voidBefore }, caller);
  }

  end(unsealingId: string, caller: Caller): Promise<UnsealingView> {
    return this.change(endUnsealing, { unsealingId, by: asActor(caller.principal) }, caller);
  }

  async get(unsealingId: string): Promise<UnsealingView> {
    const key = await this.vault.get(DEPLOYMENT_SUBJECT);
    return this.ledger.read(STREAM, (stream) => this.view(stream, getUnsealing(stream, unsealingId), key));
  }

  /** Newest first. */
  async list({
    status,
    traceId,
    ...request
  }: PageRequest & { readonly status?: UnsealingStatus; readonly traceId?: string }): Promise<Page<UnsealingView>> {
    const key = await this.vault.get(DEPLOYMENT_SUBJECT);
    const all = await this.ledger.read(STREAM, (stream) =>
      [...stream.state(unsealingsSlice).values()].reverse().map((each) => this.view(stream, each, key)),
    );
    const after = (id: string, limit: number): UnsealingView[] => {
      const start = all.findIndex((each) => each.id === id) + 1;
      const rest = id === '' || start > 0 ? all.slice(start) : [];
      return rest
        .filter((each) => each.status === (status ?? each.status) && each.traceId === (traceId ?? each.traceId))
        .slice(0, limit);
    };
    return paged<UnsealingView, string>(request, '', ({ id }) => id, after);
  }

  /** The trace's sealed content, oldest first, once the log says that the caller read it. A page counts commits. */
  async read(unsealingId: string, request: PageRequest, caller: Caller): Promise<Page<SealedItem>> {
    const { ofTraceId } = await this.ledger.read(STREAM, (stream) => getUnsealing(stream, unsealingId));
    const { items, nextCursor } = await this.traces.events(ofTraceId, request);
    await this.admit({ ofTraceId, unsealingId, subject: 'trace' }, caller);
    const opened = items.map(async (event) => {
      const { stream } = event;
      const subject = stream.startsWith(USER_STREAMS) ? userKeyOfStream(stream) : DEPLOYMENT_SUBJECT;
      return openFields(event, await this.vault.find(subject), this.features);
    });
    return { items: (await Promise.all(opened)).flat(), nextCursor };
  }

  /** For a route that opens one sealed thing. */
  warrant(subject: string, caller: Caller): Warrant {
    return (ofTraceId) => this.admit({ ofTraceId, subject }, caller);
  }

  private admit(reading: Omit<Reading, 'by'>, caller: Caller): Promise<void> {
    const input = { ...reading, by: asActor(caller.principal), voidBefore: this.operations.lastKnown.voidBefore };
    return this.ledger.transact({ stream: STREAM, decider: readSealedContent, input, origin: caller });
  }

  private async change<Input extends { readonly unsealingId: string }>(
    decider: Decider<Input>,
    input: Input,
    origin: Caller,
  ): Promise<UnsealingView> {
    const key = await this.vault.get(DEPLOYMENT_SUBJECT);
    return this.ledger.transact({ stream: STREAM, decider, input, origin }, (stream) =>
      this.view(stream, getUnsealing(stream, input.unsealingId), key),
    );
  }

  private view({ now }: StreamView, unsealing: Unsealing, key: SubjectKey): UnsealingView {
    const {
      unsealingId: id,
      ofTraceId: traceId,
      extent,
      minutes,
      by: requestedBy,
      approvedBy,
      endedBy,
      reads,
    } = unsealing;
    return {
      ...{ id, status: unsealingStatus(unsealing, now, this.operations.lastKnown), traceId, extent, minutes },
      ...{ reason: key.open(unsealing.sealedReason, id), requestedBy, approvedBy, endedBy, reads },
      ...{ createdAt: toIso(unsealing.askedAt), expiresAt: toIso(unsealing.expiresAt) },
    };
  }
}
