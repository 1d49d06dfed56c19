import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { Settings } from '#core/settings';
import { postgresProgram, queryOnce, startPostgres } from '../support/postgres.js';

interface Container {
  image?: string;
  environment: Record<string, string>;
  ports?: { host_ip: string }[];
  volumes?: { type: string }[];
  healthcheck: { test?: string[] };
}

const SECRETS = {
  MASTER_KEY: Buffer.alloc(32, 7).toString('base64'),
  POSTGRES_OWNER_PASSWORD: 'owner0',
  POSTGRES_SERVICE_PASSWORD: 'service0',
  REDIS_PASSWORD: 'redis0',
};

function run(program: string, args: string[], env: Record<string, string> = {}) {
  const { PATH, HOME } = process.env;
  const { error, status, stdout, stderr } = spawnSync(program, args, { env: { PATH, HOME, ...env }, encoding: 'utf8' });
  if (error) throw new Error(`Could not run ${program}. Is it on PATH?`, { cause: error });
  return { status, stdout, stderr };
}

const compose = (env: Record<string, string>) =>
  run('docker-compose', ['--env-file', '.env.example', 'config', '--format', 'json'], env);

describe('docker-compose.yml', () => {
  let services: Record<string, Container>;
  beforeAll(() => {
    const { stdout, ...outcome } = compose(SECRETS);
    expect(outcome).toEqual({ status: 0, stderr: '' });
    ({ services } = JSON.parse(stdout) as { services: typeof services });
  });

  it.each(Object.keys(SECRETS))('has no default for %s', (name) => {
    const { status, stderr } = compose(Object.fromEntries(Object.entries(SECRETS).filter(([key]) => key !== name)));
    expect([status === 0, stderr]).toEqual([false, expect.stringContaining(name)]);
  });

  it('publishes only on loopback, checks health, and keeps each store on a volume', () => {
    expect(Object.values(services).flatMap(({ ports = [] }) => ports.map(({ host_ip }) => host_ip))).toEqual([
      '127.0.0.1',
    ]);
    for (const name of ['api', 'worker', 'eventstore', 'postgres', 'redis'])
      expect(services[name]!.healthcheck.test).toBeDefined();
    for (const name of ['eventstore', 'postgres', 'redis'])
      expect(services[name]!.volumes).toContainEqual(expect.objectContaining({ type: 'volume' }));
  });

  it("gives the service settings that it accepts, and not the owner's password", () => {
    for (const { environment } of [services.api!, services.worker!]) {
      expect(new Settings(environment).values.EVENT_LOG_URL).toMatch(/^esdb:/);
      expect(JSON.stringify(environment)).not.toContain(SECRETS.POSTGRES_OWNER_PASSWORD);
    }
  });

  it('runs the images that the workflow tests', () => {
    const tested = readFileSync('.github/workflows/ci.yml', 'utf8').match(/(?<=image: )\S+/g);
    expect(tested?.sort()).toEqual(
      Object.values(services)
        .flatMap(({ image }) => image ?? [])
        .sort(),
    );
  });

  it('creates the role that the service logs in as', async () => {
    const postgres = await startPostgres();
    try {
      const url = await postgres.newDatabase();
      const script = ['-v', 'ON_ERROR_STOP=1', '-f', 'scripts/service-role.sql', url];
      expect(run(postgresProgram('psql'), script, services.postgres!.environment).stderr).toBe('');
      const { username, password } = new URL(services.api!.environment.DATABASE_URL!);
      const asService = Object.assign(new URL(url), { username, password }).href;
      expect(await queryOnce(asService, 'show is_superuser')).toEqual([{ is_superuser: 'off' }]);
    } finally {
      await postgres.stop();
    }
  });
});

it('has a workflow that actionlint accepts', () => {
  expect(run('actionlint', ['.github/workflows/ci.yml'])).toEqual({ status: 0, stdout: '', stderr: '' });
});
