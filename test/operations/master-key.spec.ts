import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { newMasterKey } from '#core/vault';
import { Payer, stockDirectory } from '../support/payer.js';
import { countersign, Service } from '../support/service.js';
import { beside, run } from './support.js';

let service: Service, payer: Payer;
const keyFile = () => join(service.data, 'master.key');

beforeAll(async () => {
  service = await Service.create();
  await stockDirectory(service);
  payer = await Payer.regular(service);
});
afterAll(() => service.destroy());

it('rotates the key file under a running service, and an earlier backup still restores', async () => {
  const paid = await payer.pay(200);
  const before = readFileSync(keyFile(), 'utf8');
  const backUp = (name: string) =>
    run(service, 'backup', '--out', beside(service, name), '--key-file', beside(service, 'keys'));
  await backUp('earlier');

  expect(await run(service, 'master-key', 'rotate')).toContain('Rewrapped 2 keys');
  const later = await Payer.regular(service);

  expect(readFileSync(keyFile(), 'utf8')).not.toContain(before.trim());
  expect(await run(service, 'master-key', 'status')).toMatch(/^\w{16} {2}wraps 3 keys\n$/);
  await service.stop();
  await service.start();
  expect(await payer.get(paid)).toMatchObject({ utterance: '付2.00元' });
  expect((await later.pay(200)).status).toBe('executed');
  await backUp('later');
  const flags = ['--data', beside(service, 'restored'), '--key-file', beside(service, 'keys')];
  expect(await countersign(['restore', beside(service, 'earlier'), ...flags])).toMatchObject({ code: 0 });
});

it('serves after a crash that left the vault under the next key, and finishes with that same key', async () => {
  const next = newMasterKey();
  await service.stop();
  writeFileSync(`${keyFile()}.next`, `${next}\n`);
  const env = { MASTER_KEY: next, MASTER_KEY_OTHER: readFileSync(keyFile(), 'utf8') };
  expect((await countersign(['master-key', 'rotate', '--data', service.data], { env })).code).toBe(0);

  await service.start();
  expect((await payer.pay(300)).status).toBe('executed');
  expect(await run(service, 'master-key', 'rotate')).toContain('Rewrapped 0 keys');
  expect([readFileSync(keyFile(), 'utf8').trim(), existsSync(`${keyFile()}.next`)]).toEqual([next, false]);
});
