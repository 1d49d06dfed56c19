import { cpSync, existsSync, readdirSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { IssuedKey } from '#context/identity';
import { newMasterKey } from '#core/vault';
import { scratchFolder } from './support/scratch.js';
import { countersign, eventually, NEW_PROCESS, Service } from './support/service.js';

const scratch = scratchFolder();
let service: Service;
beforeAll(async () => (service = await Service.create({ env: NEW_PROCESS })));
afterAll(async () => {
  await service.destroy();
  scratch.remove();
});

it('runs the demo to its end, which checks its own claims, and exits when not on a terminal', async () => {
  const { code, stdout, stderr } = await countersign(['demo'], {
    env: { ...NEW_PROCESS, DATABASE_URL: 'not for the demo' },
  });
  expect({ code, stderr }).toEqual({ code: 0, stderr: '' });
  expect(stdout).toContain('You said CNY 19.90, but the agent wants to pay CNY 1,990.00.');
  expect(stdout).toMatch(
    /paid, once.*charged once.*not paid.*charged nothing.*looping agent under a mandate.*charged once\n\nTo keep .*--stay`\.\n$/s,
  );
}, 120_000);

it('prints the first keys only once, into a private folder, and listens on loopback', async () => {
  expect(await service.cli('init', '--json')).toMatchObject({
    code: 1,
    stdout: '',
    stderr: expect.stringContaining('already has its keys'),
  });
  for (const file of ['.', ...readdirSync(service.data)])
    expect([file, statSync(join(service.data, file)).mode & 0o077]).toEqual([file, 0]);
  expect(service.url).toMatch(/^http:\/\/127\.0\.0\.1:/);
});

it('serves a docs page whose parts all come from the service', async () => {
  const page = await service.call<string>(undefined, 'GET /docs');
  const parts = [...page.matchAll(/(?:src|href)=["']([^"']+)/g)].map(
    ([, link]) => new URL(link!, `${service.url}/docs`),
  );
  expect(parts.length).toBeGreaterThan(2);
  expect(parts.filter(({ origin }) => origin !== service.url)).toEqual([]);
  for (const part of parts) expect((await fetch(part)).status).toBe(200);
});

it('issues and revokes an app key that the running service then honours', async () => {
  const { id, key } = JSON.parse(
    (await service.cli('keys', 'create', '--role', 'app', '--name', 'host', '--json')).stdout,
  ) as IssuedKey;
  await eventually(() => service.call(key, 'PUT /v1/users/someone', {}));
  await service.cli('keys', 'revoke', id);
  await eventually(async () => expect((await service.request(key, 'GET /v1/users/someone')).status).toBe(401));
});

it.each([
  [{ PORT: 'eighty' }, 'PORT'],
  [{ MASTER_KEY: 'hunter2' }, 'MASTER_KEY must be 32 bytes'],
  [{ DATABASE_URL: 'mysql://user:hunter2@db' }, 'DATABASE_URL must start with postgres://'],
  [{ EVENT_LOG_URL: 'postgres://user:hunter2@db/log' }, 'must be set together'],
])('refuses the settings %j by name, without repeating them', async (env, message) => {
  const { code, stderr } = await countersign(['serve', '--data', service.data], { env });
  expect([code, stderr]).toEqual([1, expect.stringContaining(message)]);
  expect(stderr).not.toContain('hunter2');
});

it('does not turn a mistyped folder into an empty ledger', async () => {
  const data = join(scratch.path, 'typo');
  expect(await countersign(['serve', '--data', data])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('countersign init'),
  });
  expect(existsSync(data)).toBe(false);
});

it('will not start with a lost vault or another master key, under which retries would pay again', async () => {
  const original = join(scratch.path, 'original');
  await countersign(['init', '--data', original]);
  const startWith = (name: string, damage: (data: string) => void) => {
    const data = join(scratch.path, name);
    cpSync(original, data, { recursive: true });
    damage(data);
    return countersign(['serve', '--data', data, '--port', '0']);
  };
  expect((await startWith('no-vault', (data) => rmSync(join(data, 'vault.db')))).stderr).toContain('Restore the vault');
  expect(
    (await startWith('new-key', (data) => writeFileSync(join(data, 'master.key'), newMasterKey()))).stderr,
  ).toContain('master key');
});

it('reads amounts line by line, as a Windows editor saves them, and names a bad line', async () => {
  const input = '\ufeff{"text": "帮我续费会员，199.9元"}\r\n\r\n{"text": "hello", "id": 2}\r\n199元\r\n';
  const { code, stdout, stderr } = await countersign(['amount', '--jsonl'], { input });
  expect(
    stdout
      .trim()
      .split('\n')
      .map((line): unknown => JSON.parse(line)),
  ).toEqual([
    { total: '199.90', currency: 'CNY', mentions: [{ value: '199.9', currency: 'CNY' }] },
    { total: null, currency: null, mentions: [] },
  ]);
  expect([code, stderr]).toEqual([1, expect.stringContaining('Line 4')]);
});

it('refuses a line in GBK, in which it would find nothing', async () => {
  const input = Buffer.from('{"text": "\xb8\xb69\xd4\xaa"}\n', 'latin1');
  const { code, stdout, stderr } = await countersign(['amount', '--jsonl'], { input });
  expect([code, stdout, stderr]).toEqual([1, '', expect.stringContaining('Line 1 is not UTF-8')]);
});
