import { mkdirSync, readdirSync, readFileSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { erase, erasureOf } from '../erasure/subject.js';
import { Payer } from '../support/payer.js';
import { eventually, Service } from '../support/service.js';
import { beside, refused, run } from './support.js';

jest.setTimeout(120_000);

let service: Service, backups: string;
let payers: Payer[];

const copyFile = () =>
  join(
    backups,
    readdirSync(backups).find((name) => name.endsWith('.list'))!,
  );
const statusOf = async ({ userId }: Payer) => /\w+\n/.exec(await run(service, 'erasure', 'status', userId))![0].trim();

beforeAll(async () => {
  service = await Service.create();
  payers = await Promise.all(Array.from({ length: 5 }, () => Payer.create(service)));
  backups = beside(service, 'backups');
  await run(service, 'backup', '--out', join(backups, 'monday'), '--include-key');
});
afterAll(() => service.destroy());

it("goes on erasing while the backups' disk is away, and then catches the copy up", async () => {
  renameSync(backups, `${backups}.away`);
  const { pseudonym, status } = await erase(payers[0]!);
  expect(status).toBe('erased');
  renameSync(`${backups}.away`, backups);
  await erase(payers[1]!);
  expect(readFileSync(copyFile(), 'utf8')).toContain(pseudonym);
});

it('does not call a user erased while the copy cannot be written', async () => {
  const copy = copyFile();
  rmSync(copy);
  mkdirSync(copy);
  expect(await erase(payers[2]!)).toMatchObject({ status: 'erasing' });
  rmSync(copy, { recursive: true });
  await eventually(async () => expect(await erasureOf(payers[2]!)).toMatchObject({ status: 'erased' }));
});

it("erases them again after the data's disk is lost, and keeps later erasures from a second loss", async () => {
  const loseDiskAndRestore = async () => {
    await service.stop('SIGKILL');
    rmSync(service.data, { recursive: true });
    return run(service, 'restore', join(backups, 'monday'));
  };
  expect(await loseDiskAndRestore()).toContain('Erased 3 users again');
  await run(service, 'resume', '--accept', '0');
  await run(service, 'erasure', 'request', payers[3]!.userId, '--yes');
  expect(await loseDiskAndRestore()).toContain('Erased 4 users again');
  expect([await statusOf(payers[3]!), await statusOf(payers[4]!)]).toEqual(['erased', 'none']);
});

it("never takes a drill's erasure for a real one", async () => {
  const drill = new Service(beside(service, 'drill'), service.keys);
  await run(drill, 'restore', join(backups, 'monday'));
  await run(drill, 'resume', '--accept', '0');
  await run(drill, 'erasure', 'request', payers[4]!.userId, '--yes');
  for (const { data } of [drill, service]) rmSync(data, { recursive: true });
  expect(await service.cli('restore', join(backups, 'monday'))).toMatchObject(refused('was in real use'));
});
