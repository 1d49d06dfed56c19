import { join } from 'node:path';
import { Cluster, environmentOf } from '../cluster/cluster.js';
import { refused } from '../operations/support.js';
import { anyPostgres } from '../support/postgres.js';
import { startRedis } from '../support/redis.js';
import { scratchFolder } from '../support/scratch.js';
import { countersign } from '../support/service.js';
import { expectStopsWithoutArchive } from './missing-archive.js';

it('starts, pauses, freezes and revokes in a cluster that has lost its archive', async () => {
  const [postgres, redis, scratch] = [await anyPostgres(), await startRedis(), scratchFolder()];
  const ARCHIVE_DIR = join(scratch.path, 'archive');
  const cluster = new Cluster({ ...environmentOf(await postgres.newDatabase(), redis.url), ARCHIVE_DIR });
  const archiveAll = async () => {
    const env = { ...cluster.env, MASTER_KEY: '', ARCHIVE_AFTER_DAYS: '0' };
    expect(await countersign(['archive', 'run'], { env })).toMatchObject({ code: 0, stderr: '' });
  };
  try {
    await cluster.init();
    await expectStopsWithoutArchive(await cluster.start('serve'), ARCHIVE_DIR, archiveAll);

    const env = { ...cluster.env, ARCHIVE_DIR: '' };
    expect(await countersign(['api', '--port', '0'], { env })).toMatchObject(refused('no archive is configured'));
    expect(await countersign(['pause'], { env })).toMatchObject({ code: 0 });
  } finally {
    await cluster.destroy();
    await Promise.all([postgres.stop(), redis.stop()]);
    scratch.remove();
  }
}, 120_000);
