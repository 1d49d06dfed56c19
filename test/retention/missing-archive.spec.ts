import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { connectSqlite } from '#core/database';
import { signIn } from '../operations/support.js';
import { Payer } from '../support/payer.js';
import { eventually, Service } from '../support/service.js';
import { archiveAllOf } from './history.js';
import { expectStopsWithoutArchive, healthOf, without } from './missing-archive.js';

let service: Service;
let folder: string;

function inReadModels(query: string) {
  const db = connectSqlite(join(service.data, 'read-models.db'), 'rebuildable');
  try {
    return db.prepare(query).pluck().all();
  } finally {
    db.close();
  }
}

beforeAll(async () => {
  service = await Service.create();
  folder = join(service.data, 'archive');
});
afterAll(() => service.destroy());

it('starts, pauses, freezes and revokes without the archive, and says that it is missing', async () => {
  await expectStopsWithoutArchive(service, folder, () => archiveAllOf(service));
}, 120_000);

it('shows an older segment that is missing, though nobody has read it', async () => {
  await archiveAllOf(service);
  await without(folder, async () => expect((await healthOf(service)).archiveReadable).toBe(false), 0);
  expect((await healthOf(service)).archiveReadable).toBe(true);
});

it('saves the states again when they are lost or outdated, as after an upgrade', async () => {
  const payer = await Payer.regular(service);
  await service.stop();
  await archiveAllOf(service);
  const streams = 'select stream from fallback_states order by 1';
  const saved = inReadModels(streams);
  for (const suffix of ['', '-wal', '-shm']) rmSync(join(service.data, `read-models.db${suffix}`), { force: true });
  await service.start();
  await eventually(() => expect(inReadModels(streams)).toEqual(saved));
  await service.stop();

  await without(folder, async () => (await signIn(await service.start(), payer)).call('POST /v1/me/freeze'));
});

it('refuses a saved state that the log does not bear out', async () => {
  const [payer, other] = [await Payer.regular(service), await Payer.regular(service)];
  await service.stop();
  await archiveAllOf(service);
  const [own, foreign] = [payer, other].map(({ token }) => `user-${token.split('_')[1]}`);
  inReadModels(`update fallback_states set state = (select state from fallback_states where stream = '${foreign}')
    where stream = '${own}' returning stream`);

  await without(folder, async () => {
    await service.start();
    expect((await payer.request('POST /v1/me/freeze')).body.code).toBe('archive_damaged');
    await other.call('POST /v1/me/freeze');
  });
});
