import { once } from 'node:events';
import { type AddressInfo, connect } from 'node:net';
import { text } from 'node:stream/consumers';
import Fastify, { type FastifyInstance } from 'fastify';
import { pause } from '#core/time';
import { sendProblem } from './problems.js';
import { type ClientTimeouts, endSlowClients } from './slow-clients.js';

const NEVER: ClientTimeouts = { silenceMs: 1e9, refusedMs: 1e9, closingSilenceMs: 1e9, closingMs: 1e9 };
let fastify: FastifyInstance;
let release: () => void;

async function serve(waits: Partial<ClientTimeouts>) {
  const released = new Promise<void>((resolve) => (release = resolve));
  fastify = Fastify({ bodyLimit: 10_000, return503OnClosing: false });
  endSlowClients(fastify, { ...NEVER, ...waits });
  fastify.setErrorHandler((error, _, reply) => sendProblem(reply, error));
  fastify.post('/', () => released.then(() => 'served'));
  await fastify.listen({ host: '127.0.0.1', port: 0 });
}

/** Sends the head and one byte of the body. */
async function begin(length: number) {
  const socket = connect((fastify.server.address() as AddressInfo).port, '127.0.0.1');
  socket.write(`POST / HTTP/1.1\r\nHost: test\r\nContent-Type: text/plain\r\nContent-Length: ${length}\r\n\r\nx`);
  await once(fastify.server, 'request');
  return socket;
}

/** What has come when the server ends the connection, however it does that. */
async function trickle(length: number) {
  const socket = await begin(length);
  let received = '';
  const timer = setInterval(() => socket.write('x'), 20);
  socket.on('data', (chunk) => (received += String(chunk))).on('error', () => undefined);
  return { reply: new Promise((resolve) => socket.once('close', () => resolve((clearInterval(timer), received)))) };
}

afterEach(() => fastify.close());

it('answers 408 to a body that stops, and leaves alone a request that is slow to serve', async () => {
  await serve({ silenceMs: 100 });
  const [whole, stalled] = [await begin(1), await begin(2)];
  expect(await text(stalled)).toMatch(/^HTTP\/1.1 408.*request_timeout/s);
  await pause(700);
  release();
  expect(String(await once(whole, 'data'))).toContain('served');
});

it('does not read a refused body for ever', async () => {
  await serve({ refusedMs: 100 });
  expect(await (await trickle(1e9)).reply).toMatch(/^HTTP\/1.1 413.*limit of 10000 bytes/s);
});

it('closes despite a client that trickles, and still answers one whose request has arrived', async () => {
  await serve({ closingMs: 100 });
  const [whole, { reply }] = [await begin(1), await trickle(9_000)];
  const closed = fastify.close();
  await reply;
  release();
  expect(await text(whole)).toContain('served');
  await closed;
});

it('serves a client that had connected, but sent nothing yet, when the server began to close', async () => {
  await serve({});
  const socket = connect((fastify.server.address() as AddressInfo).port, '127.0.0.1');
  await once(fastify.server, 'connection');
  const [reply, closed] = [text(socket), fastify.close()];
  await pause(100);
  release();
  socket.write('POST / HTTP/1.1\r\nHost: test\r\n\r\n');
  expect(await reply).toContain('served');
  await closed;
});
