import { join } from 'node:path';
import Sqlite from 'better-sqlite3';
import { openSqlite } from '#core/database';
import { Errand, saveAgent, STEPS } from '../support/errand.js';
import { changePolicy, codesOf, NO_VELOCITY_LIMIT, Payer, stockDirectory } from '../support/payer.js';
import { eventually, Service } from '../support/service.js';
import { expectEmptiedIndexNotToDecide } from './damage-cases.js';
import { grantMandate, run, scrape, signIn } from './support.js';

let service: Service;

beforeAll(async () => {
  service = await Service.create();
  await stockDirectory(service);
  await saveAgent(service, 'coach');
  await changePolicy(service, NO_VELOCITY_LIMIT);
});
afterAll(() => service.destroy());

/** Rewrites the commits that hold a text, as a failing disk or an intruder might. */
function replaceInLog(text: string, replacement: string) {
  const log = new Sqlite(join(service.data, 'log.db'));
  const triggers = log.prepare("select name from sqlite_master where type = 'trigger'").pluck().all() as string[];
  for (const name of triggers) log.exec(`drop trigger ${name}`);
  log.prepare('update commits set body = replace(body, ?, ?)').run(text, replacement);
  log.close();
}

it('pays no order twice when the key index has been emptied, and rebuilds it', async () => {
  const readModels = openSqlite(join(service.data, 'read-models.db'), 'rebuildable');
  await expectEmptiedIndexNotToDecide(service, readModels).finally(() => readModels.close());
});

it('reports an altered commit as that, and still lets its user freeze and revoke', async () => {
  const [payer, other] = [await Payer.regular(service), await Payer.regular(service)];
  await payer.enrolPin();
  const mandateId = await grantMandate(payer);
  const grant = await (await Errand.open(service, {}, payer)).grant([STEPS]);
  await payer.pay(1_234);
  await service.stop();
  replaceInLog('"amountMinor":1234', '"amountMinor":7654321');
  await service.start();

  const refused = await payer.send(payer.body(100));
  expect([refused.status, refused.body.code, refused.headers.get('retry-after')]).toEqual([503, 'log_damaged', null]);
  expect(await scrape(service)).toMatchObject({ countersign_damaged_streams: 1, countersign_ready: 1 });
  expect(service.log).toMatch(/The hash chain of user-\w+ is broken at revision/);
  expect((await other.pay(100)).status).toBe('executed');
  const user = await signIn(service, payer);
  await user.call(`POST /v1/mandates/${mandateId}/revoke`);
  await user.call(`DELETE /v1/grants/${grant.grantId}`);
  await user.call('POST /v1/me/freeze');

  replaceInLog('"amountMinor":7654321', '"amountMinor":1234');
  expect(codesOf(await payer.pay(100, { mandateId }))).toEqual(['user_frozen', 'mandate_revoked']);
  expect(JSON.parse(await run(service, 'audit', 'replay', '--json'))).toMatchObject({ faults: 0 });
});

it('can be paused, and lets users freeze, while a commit of the configuration is altered', async () => {
  const payer = await Payer.regular(service);
  await service.stop();
  replaceInLog('The video', 'The thief');
  replaceInLog('"perDay":1000000000', '"perDay":7777777');
  await service.start();

  expect((await payer.send(payer.body(100))).body.code).toBe('log_damaged');
  expect((await service.request(undefined, 'GET /readyz')).body.detail).toContain('altered');
  await payer.call('POST /v1/me/freeze');
  await run(service, 'pause');

  replaceInLog('The thief', 'The video');
  replaceInLog('"perDay":7777777', '"perDay":1000000000');
  await eventually(async () => expect((await payer.send(payer.body(100))).body.code).toBe('service_paused'));
});
