import { once } from 'node:events';
import { readdirSync } from 'node:fs';
import { connect } from 'node:net';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import type { AccessPolicy } from '#access/consent';
import { connectSqlite } from '#core/database';
import { MAX_APPEND_BYTES } from '#core/event-log';
import { Desk, reportOf } from '../finance/reconciliation-desk.js';
import { Errand, saveAgent } from '../support/errand.js';
import { scratchFolder } from '../support/scratch.js';
import { eventually, Service, times } from '../support/service.js';

const uploads = scratchFolder();
let service: Service;

beforeAll(async () => {
  service = await Service.create({ env: { TMPDIR: uploads.path } });
});
afterAll(async () => {
  await service.destroy();
  uploads.remove();
});

async function open(...head: string[]) {
  const { hostname, port } = new URL(service.url);
  const socket = connect(Number(port), hostname);
  await once(socket, 'connect');
  socket.write(head.join('\r\n'));
  return socket;
}

const post = (path: string, token: string, ...headers: string[]) =>
  open(`POST ${path} HTTP/1.1`, 'Host: test', `Authorization: Bearer ${token}`, ...headers, '', '');

/** As Python writes JSON by default, and indented too. */
const spelledOut = (value: unknown) =>
  JSON.stringify(value, null, 4).replace(
    /[^ -~\n]/g,
    (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );

function largestCommit() {
  const db = connectSqlite(join(service.data, 'log.db'), 'synced');
  try {
    return db.prepare('select max(length(cast(body as blob))) from commits').pluck().get();
  } finally {
    db.close();
  }
}

describe('a refused body of many megabytes', () => {
  const body = Buffer.alloc(20e6, ' ');
  const JSON_TYPE = 'Content-Type: application/json';

  it.each([
    ['/v1/payments', JSON_TYPE, 413, 'limit of 65536 bytes'],
    ['/v1/policy/access/diff', JSON_TYPE, 413, 'limit of 2097152 bytes'],
    ['/v1/providers/stripe/webhook', JSON_TYPE, 413, 'limit of 1048576 bytes'],
    ['/mcp', JSON_TYPE, 413, 'body_too_large'],
    ['/v1/payments', 'Content-Type: image/png', 415, 'unsupported_media_type'],
    ['/v1/statements', 'Content-Type: text/csv', 403, 'forbidden'],
  ])('to %s with %s gets its %i, from a client that reads only after sending', async (path, type, status, detail) => {
    const socket = await post(path, service.keys.admin, type, 'Connection: close', `Content-Length: ${body.length}`);
    await new Promise((resolve, reject) => socket.once('error', reject).write(body, resolve));
    expect(await text(socket)).toMatch(new RegExp(`^HTTP/1.1 ${status}.*${detail}`, 's'));
  });

  it('gets its 413 in chunks of unknown length, and through fetch', async () => {
    const socket = await post('/v1/payments', service.keys.admin, JSON_TYPE, 'Transfer-Encoding: chunked');
    socket.write(`${body.length.toString(16)}\r\n`);
    socket.write(body);
    await new Promise((resolve, reject) => socket.once('error', reject).write('\r\n0\r\n\r\n', resolve));
    expect(await text(socket)).toMatch(/^HTTP\/1.1 413/);

    const replies = await times(10, () => service.request(service.keys.admin, 'POST /v1/payments', 'x'.repeat(5e6)));
    expect(replies.map(({ body }) => body.code)).toEqual(replies.map(() => 'body_too_large'));
  });
});

describe('a policy', () => {
  const asAdmin = <Body>(route: string, body?: unknown) =>
    service.call<Body>(service.keys.admin, route, body === undefined ? undefined : spelledOut(body));

  function filled(policy: AccessPolicy, character: string, characters: number) {
    const title = { en: character.repeat(100), zh: character.repeat(100) };
    const nodes = { ...policy.nodes };
    for (let index = 0; JSON.stringify({ ...policy, nodes }).length < characters - 250; index++)
      nodes[`health.n${index}`] = { title };
    return { ...policy, nodes };
  }

  it.each(['a', '步'])('of the largest size, full of %s, can be put back, tried and rolled out', async (character) => {
    const original = await asAdmin<AccessPolicy>('GET /v1/policy/access');
    const largest = filled(original, character, 120_000);
    await asAdmin('PUT /v1/policy/access', { ...largest, reason: 'More fields' });
    expect(await asAdmin('PUT /v1/policy/access', await asAdmin('GET /v1/policy/access'))).toEqual(largest);
    await asAdmin('PATCH /v1/policy/access', largest);
    const document = filled(original, character, 119_000);
    expect(await asAdmin('POST /v1/policy/access/diff', { document })).toMatchObject({ valid: true });
    await asAdmin('POST /v1/policy/access/backtest', { document });
    await asAdmin('PUT /v1/policy/access/candidate', { document });

    const tooLarge = await service.request(service.keys.admin, 'PUT /v1/policy/access', filled(original, 'a', 121_000));
    expect([tooLarge.status, tooLarge.body.code]).toEqual([413, 'policy_too_large']);
    await asAdmin('PUT /v1/policy/access', original);
    expect(largestCommit()).toBeLessThan(MAX_APPEND_BYTES);
  });

  it('for screening can be put back with long term lists, up to a limit that it names', async () => {
    const termLists = (length: number) => ({
      names: { level: 2, terms: Array.from({ length: 5_000 }, (_, index) => `${'名'.repeat(length)}${index}`) },
    });
    await asAdmin('PUT /v1/policy/screening', { termLists: termLists(20) });
    const policy = await asAdmin('GET /v1/policy/screening');
    expect(await asAdmin('PUT /v1/policy/screening', policy)).toEqual(policy);
    await expect(asAdmin('PUT /v1/policy/screening', { termLists: termLists(25) })).rejects.toThrow('360000 bytes');
    await asAdmin('PUT /v1/policy/screening', { termLists: {} });
    expect(largestCommit()).toBeLessThan(MAX_APPEND_BYTES);
  });
});

it('takes texts as long as their routes say, in Chinese too', async () => {
  await saveAgent(service, 'coach');
  const { task } = await Errand.open(service);
  const { orchestrator, app } = service.keys;
  const text = '今天天气很好，走'.repeat(8_192);
  await service.call(orchestrator, `POST /v1/tasks/${task.id}/screenings`, spelledOut({ text, audience: 'user' }));
  await service.call(app, 'POST /v1/labels', spelledOut({ id: 'diary', text }));
  const step = { kind: 'output', text: text.slice(0, 60_000), reason: text.slice(0, 8_000) };
  await service.call(orchestrator, `POST /v1/tasks/${task.id}/steps`, step);
  expect(largestCommit()).toBeLessThan(MAX_APPEND_BYTES);
});

it('imports beside stalled uploads, and shuts down cleanly despite them and other silent clients', async () => {
  const { finance } = service.keys;
  const stalled = await times(12, () => post('/v1/statements?provider=sandbox', finance, 'Content-Length: 1000'));
  stalled.push(await post('/v1/payments', finance, 'Content-Type: application/json', 'Content-Length: 1000'));
  for (const socket of stalled) socket.write('a');
  stalled.push(await open('POST /v1/pay'), await open());
  await eventually(() => expect(readdirSync(uploads.path)).toHaveLength(12));

  const file = reportOf([{ id: 'txn_1', at: Date.UTC(2025, 0, 1), amountMinor: 500 }]);
  expect((await new Desk(service).upload(file, { provider: 'sandbox' })).status).toBe(201);

  const replies = Promise.all(stalled.map((socket) => text(socket)));
  expect(await service.stop('SIGTERM')).toBe(0);
  for (const reply of await replies) expect(reply).toMatch(/^HTTP\/1.1 503.*shutting_down/s);
  expect(readdirSync(uploads.path)).toEqual([]);
});
