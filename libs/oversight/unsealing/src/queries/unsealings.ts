import { Injectable } from '@nestjs/common';
import { type Page, paged, type PageRequest } from '#core/database';
import { DEPLOYMENT_SUBJECT, ServiceState } from '#context/directory';
import { type Actor, Ledger, type StreamView } from '#core/ledger';
import { toIso } from '#core/time';
import { type SubjectKey, Vault } from '#core/vault';
import {
  getUnsealing,
  type Unsealing,
  unsealingsSlice,
  type UnsealingStatus,
  unsealingStatus,
  type UnsealingTerms,
} from '../domain/unsealing.js';

const STREAM = unsealingsSlice.streams;

export interface UnsealingRequest {
  readonly traceId: string;
  readonly reason: string;
  readonly minutes?: number;
}

export interface UnsealingView extends Required<UnsealingRequest> {
  readonly id: string;
  readonly status: UnsealingStatus;
  readonly extent: UnsealingTerms['extent'];
  readonly requestedBy: Actor;
  readonly approvedBy?: Actor;
  readonly endedBy?: Actor;
  readonly reads: number;
  readonly createdAt: string;
  readonly expiresAt: string;
}

/** Shows the requests to see a trace's sealed content, each of which a second person has to approve. */
@Injectable()
export class Unsealings {
  constructor(
    private readonly serviceState: ServiceState,
    private readonly vault: Vault,
    private readonly ledger: Ledger,
  ) {}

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

  view({ now }: StreamView, unsealing: Unsealing, key: SubjectKey): UnsealingView {
    const { unsealingId: id, extent, minutes, approvedBy, endedBy, reads } = unsealing;
    return {
      id,
      status: unsealingStatus(unsealing, now, this.serviceState.lastKnown),
      traceId: unsealing.ofTraceId,
      extent,
      minutes,
      reason: key.open(unsealing.sealedReason, id),
      requestedBy: unsealing.by,
      approvedBy,
      endedBy,
      reads,
      createdAt: toIso(unsealing.askedAt),
      expiresAt: toIso(unsealing.expiresAt),
    };
  }
}
