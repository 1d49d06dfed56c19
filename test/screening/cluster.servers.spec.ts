import type { ItemView } from '#access/screening';
import { MEDICATION, saveAgent } from '../support/errand.js';
import { anyPostgres, type Postgres, queryOnce } from '../support/postgres.js';
import { eventually, Service } from '../support/service.js';
import { give, pharmacyErrand, screen } from './drafts.js';

let postgres: Postgres;
let url: string;
let one: Service;
let other: Service;

beforeAll(async () => {
  postgres = await anyPostgres();
  url = await postgres.newDatabase();
  const env = { EVENT_LOG_URL: url, DATABASE_URL: url, MASTER_KEY: Buffer.alloc(32, 7).toString('base64') };
  one = await Service.create({ env });
  await saveAgent(one, 'coach');
  other = await new Service(one.data, one.keys, env).start();
});
afterAll(async () => {
  await other.stop('SIGKILL');
  await one.destroy();
  await postgres.stop();
});

async function keptRows() {
  return (await queryOnce(url, 'select 1 from vault_expiring')).length;
}

it('catches on one instance what was read on another, until the task ends on either', async () => {
  const errand = await pharmacyErrand(one);
  // Each may make a key for the task.
  await Promise.all([errand.read([MEDICATION], {}, other), give(errand, [1_250_000])]);
  for (const service of [one, other])
    expect((await screen(errand, 'Loratadine, $1.25 million', 'user', service)).text).toBe(
      '[TASK_VALUE], $[TASK_VALUE]',
    );
  expect(await keptRows()).toBe(2);
  await other.call(one.keys.orchestrator, `POST /v1/tasks/${errand.task.id}/end`);
  expect(await keptRows()).toBe(0);
});

it("shares labels and the reviewer's queue", async () => {
  expect((await one.cli('label', process.execPath, '--prefix', 'bin/')).code).toBe(0);
  const queue = () => other.all<ItemView>(one.keys.reviewer, '/v1/labels/queue');
  const [{ id, digest, label }] = (await eventually(queue)) as [ItemView];
  expect([id.startsWith('bin/'), label]).toEqual([true, 'restricted']);
  await one.call(one.keys.reviewer, 'POST /v1/labels/reviews', { id, digest, label: 'public' });
  expect(await queue()).toEqual([]);
});
