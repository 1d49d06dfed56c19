import { execFileSync } from 'node:child_process';
import type { HealthReport } from '#oversight/operations';
import { Cluster, environmentOf } from '../cluster/cluster.js';
import { Payer, stockDirectory } from '../support/payer.js';
import { type PrivatePostgres, queryOnce, startPostgres } from '../support/postgres.js';
import { type PrivateRedis, startRedis } from '../support/redis.js';
import { eventually, Service } from '../support/service.js';
import { scrape } from './support.js';

/** Each of the three ways of asking names exactly these conditions. */
function expectUnmet(service: Service, ...names: string[]) {
  return eventually(async () => {
    const ready = names.length === 0;
    const { conditions } = await service.call<HealthReport>(service.keys.admin, 'GET /v1/health');
    expect(conditions.filter(({ met }) => !met).map(({ name }) => name)).toEqual(names);
    const { status, body } = await service.request(undefined, 'GET /readyz');
    expect([status, body.detail]).toEqual(ready ? [200, undefined] : [503, expect.stringContaining('cannot write')]);
    const series = names.map((name) => [`countersign_ready_condition{condition="${name}"}`, 0]);
    expect(await scrape(service)).toMatchObject({ countersign_ready: Number(ready), ...Object.fromEntries(series) });
  });
}

it('is not ready while its files cannot be written, and is again afterwards, all without a request', async () => {
  const service = await Service.create();
  const limitFiles = (bytes: string) => execFileSync('prlimit', [`--pid=${service.process!.pid}`, `--fsize=${bytes}:`]);
  try {
    await expectUnmet(service);
    limitFiles('40000');
    await expectUnmet(service, 'log_writable', 'vault_writable');
    expect(service.log.match(/The event log takes no writes/g)).toHaveLength(1);
    limitFiles('unlimited');
    await expectUnmet(service);
    await stockDirectory(service);
    await Payer.regular(service);
  } finally {
    await service.destroy();
  }
});

describe('in a cluster', () => {
  let postgres: PrivatePostgres, redis: PrivateRedis, cluster: Cluster, api: Service, payer: Payer;
  let [logUrl, otherUrl] = ['', ''];

  beforeAll(async () => {
    [postgres, redis] = await Promise.all([startPostgres(), startRedis()]);
    [logUrl, otherUrl] = [await postgres.newDatabase(), await postgres.newDatabase()];
    cluster = new Cluster(environmentOf(await postgres.newDatabase(), redis.url, logUrl));
    await cluster.init();
    api = await cluster.start('api');
    await stockDirectory(api);
    payer = await Payer.regular(api);
  }, 120_000);
  afterAll(async () => {
    await cluster.destroy();
    await Promise.all([postgres.stop(), redis.stop()]);
  });

  it.each([
    ['EVENT_LOG_URL', 'log_writable'],
    ['DATABASE_URL', 'vault_writable'],
  ])('is not ready while the database of %s is read-only', async (variable, condition) => {
    const name = new URL(cluster.env[variable]!).pathname.slice(1);
    await queryOnce(otherUrl, `alter database ${name} set default_transaction_read_only = on`);
    await queryOnce(otherUrl, 'select pg_terminate_backend(pid) from pg_stat_activity where datname = $1', [name]);
    await expectUnmet(api, condition);
    expect(await api.cli('pause')).toMatchObject({
      code: 1,
      stderr: expect.stringMatching(/(could not be reached|read-only or full)[^]*read-only transaction/),
    });
    // Sessions that began meanwhile stay read-only, so the service has to let go of them.
    await queryOnce(otherUrl, `alter database ${name} reset default_transaction_read_only`);
    await expectUnmet(api);
  });

  it('is not ready from an append that finds no room until there is some, and adds nothing by checking', async () => {
    await queryOnce(
      logUrl,
      `create function no_room() returns trigger language plpgsql as $$ begin raise disk_full; end $$;
       create trigger no_room before insert on event_log.commits for each row execute function no_room()`,
    );
    expect((await payer.send(payer.body(101))).status).toBe(503);
    await expectUnmet(api, 'log_writable');
    await queryOnce(logUrl, 'drop trigger no_room on event_log.commits');
    await expectUnmet(api);

    expect((await payer.pay(102)).status).toBe('executed');
    expect(await queryOnce(logUrl, 'select from event_log.commits where position < 1')).toEqual([]);
    const trials = "select from pg_class where relname like 'write_check%'";
    expect(await queryOnce(cluster.env.DATABASE_URL!, trials)).toEqual([]);
  });
});
