import { setTimeout as sleep } from 'node:timers/promises';
import {
  type AppendResult,
  type EventData,
  EventStoreDBClient,
  WrongExpectedVersionError,
} from '@eventstore/db-client';
import shared from '@eventstore/db-client/generated/shared_pb.js';
import services from '@eventstore/db-client/generated/streams_grpc_pb.js';
import messages, { type ReadReq, type ReadResp } from '@eventstore/db-client/generated/streams_pb.js';
import { type ChannelInterface, status } from '@grpc/grpc-js';
import { Outage } from '#core/database';
import type { NativeEvent } from './eventstore-format.js';

const MAX_ATTEMPTS = 4;
const RETRY_DELAY_MS = 50;
/**
 * Far beyond our own timer. Node ends a request before it cancels it, so an append that was cancelled while its
 * events were being sent could look to the server like a complete, shorter one.
 */
const APPEND_DEADLINE_MS = 300_000;

const LASTING_FAILURES: readonly unknown[] = [
  status.INVALID_ARGUMENT,
  status.FAILED_PRECONDITION,
  status.PERMISSION_DENIED,
  status.UNAUTHENTICATED,
  status.UNIMPLEMENTED,
];
/** A node that is down, busy or not ready, and one that names another as the leader. */
const WORTH_ANOTHER_ATTEMPT: readonly unknown[] = [status.UNAVAILABLE, status.NOT_FOUND, status.CANCELLED];

export type LogOffset = Pick<NativeEvent, 'position' | 'preparePosition'>;

/** Forwards from a revision or an offset, inclusive; or backwards from just before an offset. */
export type Range =
  | { readonly stream: string; readonly revision: number }
  | { readonly from: LogOffset | 'start' }
  | { readonly before: LogOffset | 'end' };

/**
 * The client, made safe to decide on. It keeps discovery, TLS, credentials and reconnection. Three things need its
 * protected members, which are reached by subscript here and nowhere else.
 */
export class EventStoreConnection {
  private readonly client: EventStoreDBClient;
  private channel: ChannelInterface | undefined;
  private closed = false;

  constructor(
    url: string,
    private readonly timeoutMs: number,
  ) {
    const client = (this.client = clientFor(url));
    // The client's batch appends share one table across the process, where one failure rejects all and a late reply throws.
    // Denying the feature selects the plain Append call, and skips feature discovery, which has no deadline.
    client['supports'] = () => Promise.resolve(false);
    // Nothing awaits this handler, so a discovery that fails while it runs would end the process.
    const reconnect = client['handleError'];
    client['handleError'] = (grpc, error) => reconnect(grpc, error).catch(() => undefined);
  }

  append(stream: string, firstRevision: number, events: EventData[]): Promise<AppendResult | 'conflict'> {
    const expectedRevision = firstRevision === 0 ? 'no_stream' : BigInt(firstRevision - 1);
    return this.attempt(async () => {
      try {
        const options = { expectedRevision, requiresLeader: true, deadline: APPEND_DEADLINE_MS } as const;
        const result = await this.client.appendToStream(stream, events, options);
        return result.success ? result : 'conflict';
      } catch (error) {
        if (error instanceof WrongExpectedVersionError) return 'conflict';
        throw error;
      }
    });
  }

  /** The client's own reads have no deadline, and parse JSON events, which loses the bytes that were hashed. */
  read(range: Range, count: number): Promise<NativeEvent[]> {
    return this.attempt(() =>
      this.client['execute'](services.StreamsClient, 'read', (grpc) => {
        this.channel = grpc.getChannel();
        const settings = this.client['callArguments']({ requiresLeader: true, deadline: this.timeoutMs });
        const events: NativeEvent[] = [];
        return new Promise((resolve, reject) => {
          const call = grpc.read(readRequest(range, count), ...settings);
          call.on('data', (response: ReadResp) => {
            const recorded = response.getEvent()?.getEvent();
            if (recorded) events.push(toNativeEvent(recorded));
          });
          // A read that breaks off reports its error before it ends.
          call.on('error', reject).on('end', () => resolve(events));
        });
      }),
    );
  }

  close(): void {
    this.closed = true;
    this.channel?.close();
  }

  /** Every call here is safe to repeat. The timer also covers discovery. */
  private async attempt<Result>(call: () => Promise<Result>): Promise<Result> {
    let timer: NodeJS.Timeout | undefined;
    const timeout = new Promise<never>((_, reject) => {
      timer = setTimeout(() => reject(new Error(`No answer within ${this.timeoutMs} ms`)), this.timeoutMs);
    });
    try {
      for (let attempt = 1; ; attempt++) {
        if (this.closed) throw new Error('The connection is closed');
        try {
          return await Promise.race([call(), timeout]);
        } catch (error) {
          if (attempt === MAX_ATTEMPTS || !WORTH_ANOTHER_ATTEMPT.includes(codeOf(error))) throw error;
        }
        await Promise.race([sleep(RETRY_DELAY_MS * attempt), timeout]);
      }
    } catch (cause) {
      const message = `EventStoreDB: ${(cause as Error).message}`;
      throw LASTING_FAILURES.includes(codeOf(cause)) ? new Error(message, { cause }) : new Outage(message, { cause });
    } finally {
      clearTimeout(timer);
    }
  }
}

function clientFor(url: string): EventStoreDBClient {
  try {
    return EventStoreDBClient.connectionString(url);
  } catch (error) {
    if (!('connectionString' in (error as object))) throw error;
  }
  // The client's own error carries the whole URL, password included.
  throw new Error('The EventStoreDB URL is not of the form esdb://user:password@host:2113?tls=true');
}

function codeOf(error: unknown): unknown {
  return (error as { code?: unknown }).code;
}

function readRequest(range: Range, count: number): ReadReq {
  const { Options } = messages.ReadReq;
  const options = new Options()
    .setCount(String(count))
    .setReadDirection('before' in range ? Options.ReadDirection.BACKWARDS : Options.ReadDirection.FORWARDS)
    .setUuidOption(new Options.UUIDOption().setString(new shared.Empty()))
    .setNoFilter(new shared.Empty());
  if ('stream' in range) {
    const name = new shared.StreamIdentifier().setStreamName(Buffer.from(range.stream).toString('base64'));
    options.setStream(new Options.StreamOptions().setStreamIdentifier(name).setRevision(String(range.revision)));
  } else {
    const all = new Options.AllOptions();
    const offset = 'from' in range ? range.from : range.before;
    if (offset === 'start') all.setStart(new shared.Empty());
    else if (offset === 'end') all.setEnd(new shared.Empty());
    else {
      const position = new Options.Position().setCommitPosition(String(offset.position));
      all.setPosition(position.setPreparePosition(String(offset.preparePosition)));
    }
    options.setAll(all);
  }
  return new messages.ReadReq().setOptions(options);
}

function toNativeEvent(recorded: ReadResp.ReadEvent.RecordedEvent): NativeEvent {
  return {
    id: recorded.getId()?.getString() ?? '',
    stream: Buffer.from(recorded.getStreamIdentifier()?.getStreamName_asU8() ?? []).toString(),
    revision: Number(recorded.getStreamRevision()),
    position: Number(recorded.getCommitPosition()),
    preparePosition: Number(recorded.getPreparePosition()),
    data: recorded.getData_asU8(),
    metadata: recorded.getCustomMetadata_asU8(),
  };
}
