import { readdirSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { connectSqlite } from '#core/database';
import { systemOrigin } from '#core/ledger';
import { Settings } from '#core/settings';
import { backUp, restore } from '#oversight/backups';
import { withServices } from '#server';
import { beside, refused, run } from '../operations/support.js';
import { Payer } from '../support/payer.js';
import { eventually, type Service } from '../support/service.js';
import { expectExpiry } from './expiry.js';
import { archiveAllOf, History, settingsOf } from './history.js';

let history: History;
let service: Service;
let archive: string;

function inLog(query: string) {
  const db = connectSqlite(join(service.data, 'log.db'), 'synced');
  try {
    return db.prepare(query).pluck().get() as number;
  } finally {
    db.close();
  }
}

beforeAll(async () => {
  history = await History.make();
  service = history.today();
  archive = join(service.data, 'archive');
});
afterAll(async () => {
  await service.stop('SIGKILL');
  await history.service.destroy();
});

it('leaves commits that are younger than the setting', async () => {
  expect(await archiveAllOf(service, '101')).toBe(0);
});

it('archives what is older than 90 days by itself, keeping one commit of each stream hot', async () => {
  const commits = inLog('select max(position) from commits');
  const streams = inLog('select count(distinct stream) from commits');
  await service.start();

  await eventually(() =>
    expect(inLog(`select count(*) from commits where position <= ${commits}`)).toBeLessThanOrEqual(streams),
  );
  expect(JSON.parse(await run(service, 'archive', 'status', '--json'))).toMatchObject({
    location: archive,
    afterDays: 90,
    segments: 2,
    commits,
  });
});

it('answers 503, and records nothing, while a segment is missing', async () => {
  await service.stop();
  const segment = join(archive, readdirSync(archive).sort()[1]!);
  renameSync(segment, `${segment}.aside`);
  await service.start();
  const payer = new Payer(service, history.payer.userId, '');
  const userCommits = () => inLog("select count(*) from commits where stream like 'user-%'");
  const before = userCommits();

  for (const reply of [
    await payer.send(payer.body(200), { key: 'old' }),
    await payer.refund(history.payment, 1),
    await service.request(service.keys.app, `PUT /v1/users/${payer.userId}`, {
      timeZone: 'UTC',
      currencies: ['CNY'],
      paymentsEnabled: true,
    }),
  ])
    expect(reply).toMatchObject({
      status: 503,
      body: { code: 'archive_damaged', detail: expect.stringContaining('is missing') },
    });
  expect(userCommits()).toBe(before);
  expect(await service.cli('archive', 'verify')).toMatchObject(refused('is missing'));
  const backup = beside(service, 'incomplete');
  await expect(backUp(settingsOf(service), { out: backup, includeKey: true }, withServices)).rejects.toThrow(
    'is missing',
  );
  expect(readdirSync(backup)).toEqual([]);
  renameSync(`${segment}.aside`, segment);
});

it('answers queries as it did before', () => history.expectSameAnswers(service));

it('recognises old idempotency keys', () => history.expectIdempotency(service));

it('backs the segments up, and restores them where the new settings say, rebuilding every read model', async () => {
  const [backup, elsewhere] = [beside(service, 'backup'), beside(service, 'elsewhere')];
  await backUp(settingsOf(service), { out: backup, includeKey: true }, withServices);
  const restored = history.today({ ARCHIVE_DIR: elsewhere }, beside(service, 'restored'));

  await restore(settingsOf(restored), { from: backup }, systemOrigin('test'), withServices);
  await run(restored, 'resume', '--accept', '0');

  expect(readdirSync(elsewhere)).toEqual(readdirSync(archive));
  await history.expectSameAnswers(await restored.start()).finally(() => restored.stop('SIGKILL'));
  rmSync(join(backup, 'archive'), { recursive: true });
  const hopeless = new Settings({ DATA_DIR: beside(service, 'hopeless') });
  await expect(restore(hopeless, { from: backup }, systemOrigin('test'), withServices)).rejects.toThrow('is missing');
});

it('refunds an archived payment, up to what is left of it', () => history.expectRefundOfTheRest(service));

it('previews what a period would expire', async () => {
  const preview = await run(history.today({ KEEP_ACCESS_RECORDS_DAYS: '30' }), 'archive', 'expiring');
  expect(preview).toMatch(/^[0-9a-f]{24} {2}access records\n$/);
});

it('expires nothing by default, and each kind of record after its own period', () => expectExpiry(history, service));

it('still gives proofs, which extend a checkpoint from before all that', () => history.expectProofs(service));

it('still makes every decision again the same way', async () => {
  expect(await service.cli('audit', 'replay')).toMatchObject({ code: 0 });
});
