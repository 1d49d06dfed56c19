import type { ServerResponse } from 'node:http';
import type { Socket } from 'node:net';
import type { FastifyInstance } from 'fastify';
import type { Fault } from './problems.js';
import { endWithProblem } from './socket-problems.js';

export interface ClientTimeouts {
  /** How long to wait for the next byte of a body. */
  readonly silenceMs: number;
  /** How long to wait for the rest of a body that has been refused. */
  readonly refusedMs: number;
  /** How long to wait for the next byte of any request, once the server is closing. */
  readonly closingSilenceMs: number;
  /** How long to wait for the rest of any request, from when the server began to close. */
  readonly closingMs: number;
}

const TIMEOUTS: ClientTimeouts = { silenceMs: 20_000, refusedMs: 30_000, closingSilenceMs: 1_000, closingMs: 10_000 };
const SWEEP_MS = 500;
const CLOSING_SWEEP_MS = 50;

const STALLED: Fault = { status: 408, code: 'request_timeout', detail: 'The body stopped arriving.' };
const CLOSING: Fault = {
  status: 503,
  code: 'shutting_down',
  detail: 'This instance shut down before the request had arrived. Send the same request again.',
};

interface Connection {
  /** The response to the connection's latest request. */
  response?: ServerResponse;
  bytesRead: number;
  lastActiveAt: number;
  refusedAt?: number;
}

/** Ends the connections of clients that stop sending, so that none holds a file, memory or a shutdown for long. */
export function endSlowClients(fastify: FastifyInstance, timeouts: ClientTimeouts = TIMEOUTS): void {
  const { server } = fastify;
  const connections = new Map<Socket, Connection>();
  let closingAt: number | undefined;

  function faultOf(socket: Socket, connection: Connection, now: number): Fault | undefined {
    const { response } = connection;
    const isArriving = response?.req.complete === false;
    const isBeingServed = !isArriving && response?.writableFinished === false;
    // Bytes that wait to be read mean that the server is the slow one.
    if (socket.bytesRead !== connection.bytesRead || isBeingServed || (isArriving && response.req.readableLength > 0))
      Object.assign(connection, { bytesRead: socket.bytesRead, lastActiveAt: now });
    const silentMs = now - connection.lastActiveAt;
    if (isBeingServed) return undefined;
    if (closingAt !== undefined)
      return silentMs > timeouts.closingSilenceMs || now - closingAt > timeouts.closingMs ? CLOSING : undefined;
    if (!isArriving) return undefined;
    if (response.headersSent && now - (connection.refusedAt ??= now) > timeouts.refusedMs) return STALLED;
    return silentMs > timeouts.silenceMs ? STALLED : undefined;
  }

  function sweep(): void {
    // Closing ends only the connections idle at that moment. A busy one would then be kept alive for over a minute.
    if (closingAt !== undefined) server.closeIdleConnections();
    const now = performance.now();
    for (const [socket, connection] of connections) {
      const fault = faultOf(socket, connection, now);
      if (fault && connection.response?.headersSent) socket.destroy();
      else if (fault) endWithProblem(socket, fault);
    }
  }

  // Node 26 takes a connection that has not been read from yet for idle, and would drop a request that is on its way.
  const closeIdleConnections = server.closeIdleConnections.bind(server);
  server.closeIdleConnections = () => {
    if ([...connections.keys()].every(({ bytesRead }) => bytesRead > 0)) closeIdleConnections();
  };

  let timer = setInterval(sweep, SWEEP_MS).unref();
  server.on('connection', (socket) => {
    connections.set(socket, { bytesRead: 0, lastActiveAt: performance.now() });
    socket.once('close', () => connections.delete(socket));
  });
  server.on('request', ({ socket }, response) => {
    const connection = connections.get(socket);
    if (connection) [connection.response, connection.refusedAt] = [response, undefined];
  });
  server.once('close', () => clearInterval(timer));
  fastify.addHook('preClose', (done) => {
    closingAt = performance.now();
    clearInterval(timer);
    timer = setInterval(sweep, CLOSING_SWEEP_MS).unref();
    done();
  });
}
