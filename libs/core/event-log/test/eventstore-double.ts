import { randomUUID } from 'node:crypto';
import { promisify } from 'node:util';
import gossipService from '@eventstore/db-client/generated/gossip_grpc_pb.js';
import gossip from '@eventstore/db-client/generated/gossip_pb.js';
import featuresService from '@eventstore/db-client/generated/serverfeatures_grpc_pb.js';
import features from '@eventstore/db-client/generated/serverfeatures_pb.js';
import shared from '@eventstore/db-client/generated/shared_pb.js';
import streamsService from '@eventstore/db-client/generated/streams_grpc_pb.js';
import streams, {
  type AppendReq,
  type AppendResp,
  type ReadReq,
  type ReadResp,
} from '@eventstore/db-client/generated/streams_pb.js';
import {
  Metadata,
  type sendUnaryData,
  Server,
  ServerCredentials,
  type ServerReadableStream,
  type ServerWritableStream,
  status,
} from '@grpc/grpc-js';
import { type NewEvent, type Recorded, TransactionFile } from './eventstore-file.js';

const MAX_APPEND_BYTES = 1024 * 1024;

/**
 * `busy`, `denied`: refused unseen. `silent`: never answered. An append that is `lost` or `late` times out, without
 * or after being written. A read that is `cut` loses its connection after two events.
 */
export type Fault = 'busy' | 'denied' | 'silent' | 'lost' | 'late' | 'cut';

function failure(code: status, details: string, trailers: Record<string, string> = {}) {
  const metadata = new Metadata();
  for (const [key, value] of Object.entries(trailers)) metadata.set(key, value);
  return { code, details, metadata };
}

/**
 * A cluster that speaks the client's own gRPC services, without TLS. Replies follow KurrentDB's Streams.Append.cs,
 * Streams.Read.cs and RpcExceptions.cs. It has no subscriptions, and advertises BatchAppend only to count its use.
 */
export class EventStoreDouble {
  file = new TransactionFile();
  leader = 0;
  readonly ports: number[] = [];
  /** Each call takes the next fault, if there is one. */
  readonly faults: Record<'append' | 'read', Fault[]> = { append: [], read: [] };
  readonly counts = { batchAppends: 0, eventsRead: 0 };
  private readonly servers: (Server | undefined)[] = [];

  static async start(nodes = 1) {
    const double = new EventStoreDouble();
    for (let node = 0; node < nodes; node++) await double.startNode(node);
    return double;
  }

  get url() {
    return `esdb://${this.ports.map((port) => `127.0.0.1:${port}`).join()}?tls=false`;
  }

  async startNode(node: number) {
    const server = new Server();
    server.addService(streamsService.StreamsService, {
      append: (call: ServerReadableStream<AppendReq, AppendResp>, reply: sendUnaryData<AppendResp>) => {
        const requests: AppendReq[] = [];
        call.on('data', (request: AppendReq) => requests.push(request));
        call.on('end', () => this.append(node, call.metadata, requests, reply));
      },
      read: (call: ServerWritableStream<ReadReq, ReadResp>) => this.read(node, call),
      batchAppend: (call: NodeJS.EventEmitter) => {
        this.counts.batchAppends++;
        call.emit('error', failure(status.UNIMPLEMENTED, 'The double does not serve BatchAppend'));
      },
    });
    server.addService(featuresService.ServerFeaturesService, {
      getSupportedMethods: (_: unknown, reply: sendUnaryData<unknown>) => reply(null, supportedMethods()),
    });
    server.addService(gossipService.GossipService, {
      read: (_: unknown, reply: sendUnaryData<unknown>) => reply(null, this.clusterInfo()),
    });
    const address = `127.0.0.1:${this.ports[node] ?? 0}`;
    this.ports[node] = await promisify(server.bindAsync.bind(server))(address, ServerCredentials.createInsecure());
    this.servers[node] = server;
  }

  stopNode(node: number) {
    this.servers[node]?.forceShutdown();
    this.servers[node] = undefined;
  }

  stop() {
    for (const node of this.servers.keys()) this.stopNode(node);
  }

  private refusal(node: number, headers: Metadata, fault: Fault | undefined) {
    if (fault === 'busy') return failure(status.UNAVAILABLE, 'Server Is Too Busy');
    if (fault === 'denied') return failure(status.PERMISSION_DENIED, 'Access Denied', { exception: 'access-denied' });
    if (node === this.leader || headers.get('requires-leader')[0] !== 'true') return undefined;
    return failure(status.NOT_FOUND, 'Leader info available', {
      exception: 'not-leader',
      'leader-endpoint-host': '127.0.0.1',
      'leader-endpoint-port': String(this.ports[this.leader]),
    });
  }

  private append(node: number, headers: Metadata, [first, ...rest]: AppendReq[], reply: sendUnaryData<AppendResp>) {
    const fault = this.faults.append.shift();
    const refusal = this.refusal(node, headers, fault);
    if (refusal) {
      reply(refusal);
      return;
    }
    const options = first!.getOptions()!;
    const events = rest.map((request) => toNewEvent(request.getProposedMessage()!));
    const size = events.reduce(
      (sum, { type, data, metadata }) => sum + type.length * 2 + data.length + metadata.length,
      0,
    );
    if (size > MAX_APPEND_BYTES) {
      const trailers = { exception: 'maximum-append-size-exceeded', 'maximum-append-size': String(MAX_APPEND_BYTES) };
      reply(failure(status.INVALID_ARGUMENT, `Maximum Append Size of ${MAX_APPEND_BYTES} Exceeded.`, trailers));
      return;
    }
    const timeout = failure(status.ABORTED, 'Operation timed out: Commit phase timeout.');
    if (fault === 'lost') {
      reply(timeout);
      return;
    }

    const stream = nameOf(options);
    const expected = options.hasRevision() ? Number(options.getRevision()) : options.hasNoStream() ? -1 : 'any';
    const last = this.file.append(stream, expected, events);
    if (fault === 'late') {
      reply(timeout);
      return;
    }
    if (fault !== 'silent') reply(null, last ? success(last) : wrongVersion(this.file.lastRevision(stream), expected));
  }

  private read(node: number, call: ServerWritableStream<ReadReq, ReadResp>) {
    const fault = this.faults.read.shift();
    const refusal = this.refusal(node, call.metadata, fault);
    if (refusal) return void call.emit('error', refusal);
    if (fault === 'silent') return;
    const options = call.request.getOptions()!;
    if (!options.hasCount() || !options.hasNoFilter() || !options.getUuidOption()?.hasString()) {
      return void call.emit('error', failure(status.UNIMPLEMENTED, 'The double serves only plain reads'));
    }
    // A follower is as stale as can be.
    const events = select(node === this.leader ? this.file : new TransactionFile(), options);
    if (events === 'invalid') {
      return void call.emit('error', failure(status.UNKNOWN, 'Unexpected ReadAllResult: InvalidPosition'));
    }
    if (events === 'missing') {
      const notFound = new streams.ReadResp.StreamNotFound().setStreamIdentifier(
        options.getStream()!.getStreamIdentifier(),
      );
      call.write(new streams.ReadResp().setStreamNotFound(notFound));
    } else {
      this.counts.eventsRead += events.length;
      for (const event of fault === 'cut' ? events.slice(0, 2) : events) call.write(toResponse(event));
    }
    if (fault === 'cut') call.emit('error', failure(status.UNAVAILABLE, 'Connection dropped'));
    else call.end();
  }

  private clusterInfo() {
    const { LEADER, FOLLOWER } = gossip.MemberInfo.VNodeState;
    const members = this.ports.map((port, node) =>
      new gossip.MemberInfo()
        .setInstanceId(new shared.UUID().setString(randomUUID()))
        .setState(node === this.leader ? LEADER : FOLLOWER)
        .setIsAlive(this.servers[node] !== undefined)
        .setHttpEndPoint(new gossip.EndPoint().setAddress('127.0.0.1').setPort(port)),
    );
    return new gossip.ClusterInfo().setMembersList(members);
  }
}

function select(file: TransactionFile, options: ReadReq.Options) {
  const count = Number(options.getCount());
  const stream = options.getStream();
  if (stream) return file.readStream(nameOf(stream), Number(stream.getRevision()), count);
  const all = options.getAll()!;
  const position = all.hasEnd() ? 'end' : Number(all.getPosition()?.getCommitPosition() ?? 0);
  const backwards = options.getReadDirection() === streams.ReadReq.Options.ReadDirection.BACKWARDS;
  return file.readAll(position, backwards, count);
}

function nameOf(options: AppendReq.Options | ReadReq.Options.StreamOptions) {
  return Buffer.from(options.getStreamIdentifier()!.getStreamName_asU8()).toString();
}

function supportedMethods() {
  const methods = ['read', 'append', 'batchappend'].map((name) =>
    new features.SupportedMethod().setServiceName('event_store.client.streams.streams').setMethodName(name),
  );
  return new features.SupportedMethods().setEventStoreServerVersion('24.10.0').setMethodsList(methods);
}

function toNewEvent(message: AppendReq.ProposedMessage): NewEvent {
  return {
    id: message.getId()!.getString(),
    type: message.getMetadataMap().get('type')!,
    contentType: message.getMetadataMap().get('content-type')!,
    data: Buffer.from(message.getData_asU8()),
    metadata: Buffer.from(message.getCustomMetadata_asU8()),
  };
}

function success({ revision, position }: Recorded) {
  const { Position, Success } = streams.AppendResp;
  const offset = new Position().setCommitPosition(String(position)).setPreparePosition(String(position));
  return new streams.AppendResp().setSuccess(new Success().setCurrentRevision(String(revision)).setPosition(offset));
}

function wrongVersion(current: number, expected: number | 'any') {
  const wrong = new streams.AppendResp.WrongExpectedVersion();
  if (current === -1) wrong.setCurrentNoStream(new shared.Empty());
  else wrong.setCurrentRevision(String(current));
  if (expected === -1) wrong.setExpectedNoStream(new shared.Empty());
  else wrong.setExpectedRevision(String(expected));
  return new streams.AppendResp().setWrongExpectedVersion(wrong);
}

function toResponse(event: Recorded) {
  const position = String(event.position);
  const recorded = new streams.ReadResp.ReadEvent.RecordedEvent()
    .setId(new shared.UUID().setString(event.id))
    .setStreamIdentifier(new shared.StreamIdentifier().setStreamName(Buffer.from(event.stream).toString('base64')))
    .setStreamRevision(String(event.revision))
    .setCommitPosition(position)
    .setPreparePosition(position)
    .setData(new Uint8Array(event.data))
    .setCustomMetadata(new Uint8Array(event.metadata));
  recorded.getMetadataMap().set('type', event.type).set('content-type', event.contentType).set('created', '0');
  return new streams.ReadResp().setEvent(
    new streams.ReadResp.ReadEvent().setEvent(recorded).setCommitPosition(position),
  );
}
