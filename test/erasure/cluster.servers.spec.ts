import { appendFileSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { HoldView } from '#oversight/erasure';
import { beside, refused, run } from '../operations/support.js';
import { Payer, PIN, stockDirectory } from '../support/payer.js';
import { anyPostgres, type Postgres, queryOnce } from '../support/postgres.js';
import { eventually, Service } from '../support/service.js';
import { newMasterKey } from '#core/vault';
import { erase, erasureOf } from './subject.js';

jest.setTimeout(60_000);

let postgres: Postgres, url: string, one: Service, other: Service;

beforeAll(async () => {
  postgres = await anyPostgres();
  url = await postgres.newDatabase();
  one = await Service.create({ env: { EVENT_LOG_URL: url, DATABASE_URL: url, MASTER_KEY: newMasterKey() } });
  [other] = await Promise.all([new Service(beside(one, 'other'), one.keys, one.env).start(), stockDirectory(one)]);
});
afterAll(async () => {
  await other.stop('SIGKILL');
  await one.destroy();
  await postgres.stop();
});

const statusAt = async (service: Service, { userId }: Payer) =>
  (await service.request(service.keys.app, `GET /v1/users/${userId}`)).status;

async function isInTableFile(text: string) {
  await queryOnce(url, 'checkpoint');
  const search = `select position(convert_to($1, 'UTF8') in pg_read_binary_file(pg_relation_filepath('vault_keys'))) > 0 as found`;
  return (await queryOnce(url, search, [text]))[0]!.found;
}

it('destroys the key in the database and in every instance, and keeps the amounts', async () => {
  const payer = await Payer.regular(one);
  const paid = await payer.pay(300, { utterance: '悄悄话，付3元' });
  await payer.enrolPin();
  const { pseudonym } = await erasureOf(payer, other);
  const [row] = await queryOnce(url, 'select wrapped from vault_keys where subject = $1', [pseudonym]);
  const wrapped = String(row!.wrapped);
  await queryOnce(url, 'analyze vault_keys');
  expect([await statusAt(other, payer), await isInTableFile(wrapped)]).toEqual([200, true]);
  expect(JSON.stringify(await payer.call('POST /v1/me/export', { factor: PIN }))).toContain('悄悄话，付3元');

  expect(await erase(payer)).toMatchObject({ status: 'erased' });

  await eventually(async () => expect(await statusAt(other, payer)).toBe(404));
  expect(await queryOnce(url, 'select * from vault_secrets where subject = $1', [pseudonym])).toEqual([]);
  const sampled = await queryOnce(url, `select attname from pg_stats where tablename = 'vault_keys' order by 1`);
  expect(sampled).toEqual([{ attname: 'master_id' }, { attname: 'subject' }]);
  await queryOnce(url, 'vacuum full vault_keys');
  expect(await isInTableFile(wrapped)).toBe(false);
  expect((await payer.refund(paid, 300)).body).toMatchObject({ status: 'refunded' });
});

it('gives the id to a new user at once, on an instance that still has the old key in memory', async () => {
  const payer = await Payer.create(one);
  const { pseudonym } = await erasureOf(payer, other);
  await erase(payer);
  const saved = await other.call(other.keys.app, `PUT /v1/users/${payer.userId}`, {});

  expect(saved).toMatchObject({ paymentsEnabled: false });
  expect((await erasureOf(payer)).pseudonym).not.toBe(pseudonym);
});

it('lets either a hold or an erasure win their race, and never both', async () => {
  const { admin } = one.keys;
  const payers = await Promise.all(Array.from({ length: 8 }, () => Payer.create(one)));
  const hold = ({ userId }: Payer) =>
    other.request<HoldView>(admin, 'POST /v1/legal-holds', { userId, reason: 'Case' });
  const first = await hold(payers[0]!);
  const race = (payer: Payer, index: number) => Promise.all([index === 0 ? first : hold(payer), erase(payer)]);

  for (const [held, { status }] of await Promise.all(payers.map(race))) {
    expect(`${held.status} ${status}`).toMatch(/^(201 deferred|404 erased)$/);
    if (held.status === 201) await one.call(admin, `DELETE /v1/legal-holds/${held.body.id}`);
  }
  await eventually(async () => {
    for (const payer of payers) expect(await erasureOf(payer)).toMatchObject({ status: 'erased' });
  });
});

it("keeps a whole list on each instance's disk by default, and says when it knows more than the vault", async () => {
  const [erased, revived] = [await Payer.create(one), await Payer.create(one)];
  const { pseudonym } = await erase(erased);
  const [deploymentId] = (await run(one, 'erasure', 'list')).split(' ');
  const listAt = ({ data }: Service) => join(data, `erasures-${deploymentId!}.list`);
  expect(readFileSync(listAt(one), 'utf8')).toContain(pseudonym);
  await eventually(() => expect(readFileSync(listAt(other), 'utf8')).toContain(pseudonym));

  await other.stop('SIGKILL');
  expect(other.log).not.toContain('erasure list');
  appendFileSync(listAt(other), `${deploymentId!} ${(await erasureOf(revived)).pseudonym} 2020-01-31T10:00:00Z\n`);
  await other.start([], 'api');
  await eventually(() => expect(other.log).toContain('who are not erased here: 1.'));
});

it('erases again after a restore, by the list and by a vault that is newer than the log', async () => {
  const [listed, buried] = [await Payer.create(one), await Payer.create(one)];
  const [listedKey, buriedKey] = [(await erasureOf(listed)).pseudonym, (await erasureOf(buried)).pseudonym];
  const kept = await run(one, 'erasure', 'list');
  writeFileSync(beside(one, 'list'), kept + kept.split('\n')[0]!.replace(/ \w+ /, ` ${listedKey} `));
  await queryOnce(url, 'insert into vault_tombstones select max(sequence) + 1, $1, 0 from vault_tombstones', [
    buriedKey,
  ]);

  const flags = ['--restored-from', '2020-01-31T09:00:00Z', '--erasures', beside(one, 'list')];
  expect(await one.cli('pause', ...flags.slice(0, 2))).toMatchObject(refused('--without-erasures'));
  expect(await run(one, 'pause', ...flags)).toContain('Erased 2 users again');
  const left = `select subject from vault_keys where subject = any($1) and wrapped !~ '^-+$'`;
  expect(await queryOnce(url, left, [[listedKey, buriedKey]])).toEqual([]);
});
