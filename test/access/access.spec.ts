import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { IssuedKey } from '#context/identity';
import { Payer, stockDirectory } from '../support/payer.js';
import { Service } from '../support/service.js';
import { openTask } from '../support/tasks.js';

// Who may call each route, written down apart from the code that enforces it.
const table = readdirSync(__dirname)
  .filter((file) => file.endsWith('.json'))
  .flatMap((file) => Object.entries(JSON.parse(readFileSync(join(__dirname, file), 'utf8')) as Record<string, string>));

let service: Service;
let revokedKey: string;

beforeAll(async () => {
  service = await Service.create();
  await stockDirectory(service);
  const { id, key } = await service.call<IssuedKey>(service.keys.admin, 'POST /v1/keys', {
    role: 'admin',
    name: 'left the company',
  });
  await service.call(service.keys.admin, `DELETE /v1/keys/${id}`);
  revokedKey = key;
});
afterAll(() => service.destroy());

it('has a row for every route that the service describes', async () => {
  const { paths } = await service.call<{ paths: Record<string, object> }>(undefined, 'GET /openapi.json');
  const routes = Object.entries(paths).flatMap(([path, methods]) =>
    Object.keys(methods).map((method) => `${method.toUpperCase()} ${path}`),
  );
  expect(table.map(([route]) => route).sort()).toEqual(routes.sort());
});

it.each(table)('%s is for: %s', async (route, audience) => {
  const payer = await Payer.create(service);
  const [task, otherTask] = await Promise.all([openTask(payer), openTask(payer)]);
  const principals = { ...service.keys, user: payer.token, agent: task.token };
  const strangers = {
    none: undefined,
    invented: 'csk_00',
    revoked: revokedKey,
    forged: payer.token.replace(/.{8}$/, '00000000'),
    forgedTask: task.token.replace(/[^.]+$/, otherTask.token.split('.')[2]!),
  };
  const outcomeFor = async (token: string | undefined) => {
    // A header that claims an identity must count for nothing.
    const headers = { 'x-role': 'admin', 'x-user-id': payer.userId };
    const { status, body } = await service.request(token, route.replace(/\{\w+\}/g, 'nothing'), undefined, { headers });
    if (status === 500) return 'crashed';
    return body.code === 'unauthenticated' || body.code === 'forbidden' ? `${status} ${body.code}` : 'let in';
  };

  for (const [name, token] of Object.entries(strangers)) {
    expect([name, await outcomeFor(token)]).toEqual([name, audience === 'anyone' ? 'let in' : '401 unauthenticated']);
  }
  for (const [role, token] of Object.entries(principals)) {
    const isAllowed = audience === 'anyone' || audience.split(' ').includes(role);
    expect([role, await outcomeFor(token)]).toEqual([role, isAllowed ? 'let in' : '403 forbidden']);
  }
});
