import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { CheckpointView } from '#oversight/notary';
import { openEventLog } from '#core/event-log';
import type { Comparison } from '#oversight/operations';
import type { PaymentView } from '#spending/payments';
import { newMasterKey } from '#core/vault';
import { Payer, PIN, stockDirectory } from '../support/payer.js';
import { type PrivatePostgres, startPostgres } from '../support/postgres.js';
import { countersign, eventually, Service } from '../support/service.js';
import { beside, refused, run, scrape, signInAfterResume } from './support.js';

const TRACE_ID = 'ab'.repeat(16);
const WORDS = '帮我买胰岛素，2元';

jest.setTimeout(120_000);

let postgres: PrivatePostgres, embedded: Service, cluster: Service;
let signed: CheckpointView;
let payer: Payer, paid: PaymentView, body: object, firstKey: string;
let target: Record<string, string>;

const copy = (env = target) => countersign(['log', 'copy', '--data', embedded.data], { env });

async function newTarget() {
  const url = await postgres.newDatabase();
  return { EVENT_LOG_URL: url, DATABASE_URL: url };
}

async function hashesIn(url: string) {
  const log = await openEventLog(url);
  return (await log.readAll(0, 10_000).finally(() => log.close())).map(({ hash }) => hash);
}

async function restartWith(keys: Record<string, string>) {
  await cluster.stop();
  cluster = await new Service(cluster.data, cluster.keys, { ...target, ...keys, LOG_LEVEL: 'debug' }).start();
  payer = new Payer(cluster, payer.userId, payer.token);
}

beforeAll(async () => {
  [postgres, embedded] = await Promise.all([startPostgres(), Service.create()]);
  target = await newTarget();
  firstKey = readFileSync(join(embedded.data, 'master.key'), 'utf8').trim();
  cluster = new Service(beside(embedded, 'unused'), embedded.keys, { ...target, MASTER_KEY: firstKey });
  await stockDirectory(embedded);
  payer = await Payer.regular(embedded);
  await payer.enrolPin();
  body = payer.body(200, { utterance: WORDS });
  paid = (await payer.send(body, { key: 'moved' })).body;
  await payer.refund(paid, 50);
  signed = await eventually(() => embedded.call(embedded.keys.auditor, 'GET /v1/audit/checkpoints/latest'));
});
afterAll(async () => {
  await cluster.destroy();
  await embedded.destroy();
  await postgres.stop();
});

describe('log copy', () => {
  it("refuses another deployment's database, and the wrong master key", async () => {
    const taken = { ...(await newTarget()), MASTER_KEY: firstKey };
    expect((await countersign(['init', '--data', cluster.data], { env: taken })).code).toBe(0);
    expect(await copy(taken)).toMatchObject(refused('already holds a deployment'));
    expect(await copy({ ...target, MASTER_KEY: newMasterKey() })).toMatchObject(refused('does not have'));
  });

  it('does not finish while the source is served, and the cluster will not start on half a copy', async () => {
    expect(await copy()).toMatchObject(refused('still running'));
    await expect(cluster.start()).rejects.toThrow('Restore the vault');
    expect((await payer.pay(300)).status).toBe('executed');
  });

  it('then brings over what was written meanwhile, with every hash, and retires the folder', async () => {
    await embedded.stop('SIGKILL');
    expect(await copy()).toMatchObject({ code: 0, stdout: expect.stringContaining('as MASTER_KEY') });
    expect(await hashesIn(target.EVENT_LOG_URL!)).toEqual(await hashesIn(`sqlite:${join(embedded.data, 'log.db')}`));
    await expect(embedded.start()).rejects.toThrow('moved to a cluster');
    expect((await copy()).code).toBe(0);
  });

  it('leaves keys, sessions, PINs, idempotency keys, sealed words and the books working', async () => {
    await restartWith({ MASTER_KEY: firstKey });
    const replay = await payer.send(body, { key: 'moved' });
    expect([replay.body.id, replay.headers.get('idempotent-replayed')]).toEqual([paid.id, 'true']);
    expect(await payer.get(paid)).toMatchObject({ utterance: WORDS, refundedMinor: 50 });
    expect((await payer.confirm(await payer.pay(400, { merchantId: 'clinic' }), PIN)).status).toBe('executed');
    const charges = await payer.charges();
    expect(charges.map(({ amountMinor }) => amountMinor).sort()).toEqual([100, 200, 300, 400]);
    expect(charges).toContainEqual(expect.objectContaining({ paymentId: paid.id, refundedMinor: 50 }));
  });

  it('keeps the checkpoints, and signs ones that extend them', async () => {
    const { auditor } = cluster.keys;
    const latest = await eventually(() => cluster.call<CheckpointView>(auditor, 'GET /v1/audit/checkpoints/latest'));
    expect([latest.origin, latest.treeSize > signed.treeSize]).toEqual([signed.origin, true]);
    expect(await cluster.all(auditor, '/v1/audit/checkpoints')).toContainEqual(signed);
  });
});

it('rotates the master key while users are being created', async () => {
  const MASTER_KEY = newMasterKey();
  await restartWith({ MASTER_KEY, MASTER_KEY_OTHER: firstKey });
  const rotating = new AbortController();
  const created: string[] = [];
  const load = (async () => {
    while (!rotating.signal.aborted) created.push((await Payer.create(cluster)).userId);
  })();
  await run(cluster, 'master-key', 'rotate').finally(() => rotating.abort());
  await load;

  await restartWith({ MASTER_KEY });
  expect(await run(cluster, 'master-key', 'status')).toMatch(
    new RegExp(`^\\w+ {2}wraps ${created.length + 2} keys\n$`),
  );
  for (const userId of created) await cluster.call(cluster.keys.app, `GET /v1/users/${userId}`);
  expect(await payer.get(paid)).toMatchObject({ utterance: WORDS });
});

it('is not ready without its stores, still reports so, and logs the failures without secrets', async () => {
  await payer.tryConfirm(await payer.pay(500, { merchantId: 'clinic' }), { type: 'pin', pin: '918273' });
  await payer.send(`{"utterance": "${WORDS}", oops`);
  await postgres.halt('crash');
  const replies = [
    await payer.send(payer.body(200, { utterance: WORDS }), {
      headers: { traceparent: `00-${TRACE_ID}-${'1'.repeat(16)}-01` },
    }),
    await payer.request('POST /v1/me/factors', PIN),
    await cluster.request(cluster.keys.app, 'PUT /v1/users/private-name', {}),
  ];
  expect(replies.map(({ status }) => status)).toEqual([503, 503, 503]);
  await eventually(async () => expect((await cluster.request(undefined, 'GET /readyz')).status).toBe(503));
  expect((await cluster.request(undefined, 'GET /healthz')).status).toBe(200);
  const metrics = await scrape(cluster);
  expect(metrics).toMatchObject({ countersign_ready: 0, 'countersign_store_up{store="vault"}': 0 });
  expect(metrics).not.toHaveProperty('countersign_unknown_payments');
  const { stderr } = await cluster.cli('keys', 'list');
  await postgres.resume();
  await eventually(() => cluster.call(undefined, 'GET /readyz'));

  const lines = cluster.log.split('\n').slice(0, -1);
  expect(lines.map((line): unknown => JSON.parse(line))).toContainEqual(
    expect.objectContaining({ level: 'error', traceId: TRACE_ID }),
  );
  const { password } = new URL(target.DATABASE_URL!);
  const secrets = [
    password,
    cluster.env.MASTER_KEY!,
    payer.token,
    payer.userId,
    'private-name',
    '胰岛素',
    PIN.pin,
    '918273',
  ];
  for (const secret of [...secrets, ...Object.values(cluster.keys)]) expect(cluster.log + stderr).not.toContain(secret);
});

it('treats a cluster as restored when it is told so', async () => {
  expect(await cluster.cli('pause', '--restored-from', '2020-01-31 09:00')).toMatchObject(refused('offset'));
  await run(cluster, 'pause', '--restored-from', '2020-01-31T09:00:00+08:00', '--without-erasures');
  await eventually(async () => expect((await payer.request('GET /v1/me')).status).toBe(401));
  expect((JSON.parse(await run(cluster, 'compare', '--json')) as Comparison).differences).toEqual([]);
  expect(await cluster.cli('resume')).toMatchObject(refused('--accept 0'));
  await run(cluster, 'resume', '--accept', '0');
  const again = await signInAfterResume(cluster, payer);
  expect((await again.confirm(await again.pay(600))).status).toBe('executed');
});
