import { Injectable } from '@nestjs/common';
import { CommandHandler, type ICommandHandler } from '@nestjs/cqrs';
import { DEPLOYMENT_SUBJECT, ServiceState } from '#context/directory';
import { asActor, type Caller, type UnsealingCheck } from '#context/identity';
import type { Page, PageRequest } from '#core/database';
import { Features, LedgerCommand } from '#core/features';
import { Ledger, USER_STREAMS, userKeyOfStream } from '#core/ledger';
import { Vault } from '#core/vault';
import { Traces } from '#oversight/trail';
import { getUnsealing, readSealedContent, type SealedRead, unsealingsSlice } from '../domain/unsealing.js';
import { openFields, type SealedItem } from '../sealed-fields.js';

const STREAM = unsealingsSlice.streams;

/** Records that an auditor reads sealed content, and refuses unless an approved unsealing covers it. */
@Injectable()
export class SealedReads {
  constructor(
    private readonly serviceState: ServiceState,
    private readonly ledger: Ledger,
  ) {}

  /** For another feature's command that opens one sealed thing. */
  checkFor(subject: string, caller: Caller): UnsealingCheck {
    return (ofTraceId) => this.record({ ofTraceId, subject }, caller);
  }

  record(reading: Omit<SealedRead, 'by'>, caller: Caller): Promise<void> {
    const input = { ...reading, by: asActor(caller.principal), voidBefore: this.serviceState.lastKnown.voidBefore };
    return this.ledger.transact({ stream: STREAM, decider: readSealedContent, input, origin: caller });
  }
}

/** Returns the trace's sealed content, oldest first, once the log says that the caller read it. A page counts commits. */
export class ReadUnsealedTrace extends LedgerCommand<
  { unsealingId: string; page: PageRequest },
  Page<SealedItem>,
  Caller
> {}

@CommandHandler(ReadUnsealedTrace)
export class ReadUnsealedTraceHandler implements ICommandHandler<ReadUnsealedTrace> {
  constructor(
    private readonly reads: SealedReads,
    private readonly traces: Traces,
    private readonly features: Features,
    private readonly vault: Vault,
    private readonly ledger: Ledger,
  ) {}

  async execute({ input: { unsealingId, page }, caller }: ReadUnsealedTrace): Promise<Page<SealedItem>> {
    const { ofTraceId } = await this.ledger.read(STREAM, (stream) => getUnsealing(stream, unsealingId));
    const { items, nextCursor } = await this.traces.events(ofTraceId, page);
    await this.reads.record({ ofTraceId, unsealingId, subject: 'trace' }, caller);
    const opened = items.map(async (event) => {
      const { stream } = event;
      const subject = stream.startsWith(USER_STREAMS) ? userKeyOfStream(stream) : DEPLOYMENT_SUBJECT;
      return openFields(event, await this.vault.find(subject), this.features);
    });
    return { items: (await Promise.all(opened)).flat(), nextCursor };
  }
}
