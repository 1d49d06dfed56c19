import { readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import BetterSqlite from 'better-sqlite3';
import type { ErasureView, HoldView } from '#oversight/erasure';
import type { CommitView } from '#oversight/trail';
import type { SealedItem } from '#oversight/unsealing';
import type { Page } from '#core/database';
import type { PaymentView } from '#spending/payments';
import { beside, refused, run } from '../operations/support.js';
import { REASON, startService, STEPS } from '../support/errand.js';
import { Payer, PIN, stockDirectory } from '../support/payer.js';
import { countersign, eventually, Service } from '../support/service.js';
import { busyUser, erase, erasureOf, WORDS } from './subject.js';

jest.setTimeout(120_000);

let service: Service;

beforeAll(async () => {
  service = await startService();
  await stockDirectory(service);
});
afterAll(() => service.destroy());

function inVault(data: string, query: string, ...values: string[]) {
  const db = new BetterSqlite(join(data, 'vault.db'), { readonly: true });
  try {
    return db
      .prepare<string[], string>(query)
      .pluck()
      .all(...values);
  } finally {
    db.close();
  }
}

const wrappedKeyOf = (pseudonym: string) =>
  inVault(service.data, 'select wrapped from vault_keys where subject = ?', pseudonym)[0]!;

const filesHolding = (text: string, folder = service.data) =>
  readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile() && readFileSync(join(entry.parentPath, entry.name)).includes(text))
    .map(({ name }) => name);

const untilErased = (payer: Payer) =>
  eventually(async () => {
    expect(await erasureOf(payer)).toMatchObject({ status: 'erased', reasons: [] });
  });

describe('a user who exports their data and then erases themselves', () => {
  let user: Awaited<ReturnType<typeof busyUser>>, neighbour: Payer, balances: object;

  beforeAll(async () => {
    user = await busyUser(service);
    neighbour = await Payer.regular(service);
    balances = await service.call(service.keys.finance, 'GET /v1/journal/balances?book=sandbox');
  });

  it('needs their factor for either', async () => {
    for (const route of ['POST /v1/me/export', 'POST /v1/me/erasure']) {
      expect((await user.payer.request(route)).body.code).toBe('factor_required');
      expect((await user.payer.request(route, { factor: { ...PIN, pin: '0000' } })).body.code).toBe('factor_invalid');
    }
    expect(await user.payer.call('GET /v1/me/erasure')).toMatchObject({ status: 'none' });
  });

  it('gets every event, with nothing left sealed', async () => {
    const { payer, pseudonym } = user;
    const exported = await payer.call<{ user: object; events: object[] }>('POST /v1/me/export', { factor: PIN });
    const commits = await service.all<CommitView>(service.keys.auditor, `/v1/audit/trail?userId=${payer.userId}`);

    expect(exported.user).toMatchObject({ id: payer.userId, pseudonym, currencies: ['CNY'] });
    expect(exported.events).toMatchObject(
      commits.reverse().flatMap(({ events }) => events.map(({ type }) => ({ type }))),
    );
    expect(exported.events.at(-1)).toMatchObject({ type: 'UserDataExported', actor: [{ role: 'user' }] });
    const text = JSON.stringify(exported);
    for (const content of [WORDS, '不想要了', 'a diary', REASON, 'You walked a lot', 'a complaint'])
      expect(text).toContain(content);
    expect(text).not.toMatch(/"sealed\w*":/);
  });

  it('leaves neither their key nor their id in any byte of the data folder', async () => {
    const { payer, pseudonym } = user;
    const wrapped = wrappedKeyOf(pseudonym);
    const kept = () => [
      ...inVault(service.data, 'select name from vault_secrets where subject = ?', pseudonym),
      ...inVault(service.data, 'select name from vault_expiring where instr(scope, ?)', pseudonym),
    ];
    expect(filesHolding(wrapped)).toContain('vault.db-wal');
    // A factor's secret, and a batch of a task's fingerprints.
    expect(kept()).toEqual([expect.stringMatching(/^fac_/), expect.stringMatching(/^[\w-]{12}$/)]);

    expect(await payer.call('POST /v1/me/erasure', { factor: PIN })).toMatchObject({ status: 'erased' });

    for (const text of [wrapped.slice(0, 24), wrapped.slice(-24), payer.userId, WORDS])
      expect(filesHolding(text)).toEqual([]);
    expect(kept()).toEqual([]);
    expect(filesHolding(wrappedKeyOf((await erasureOf(neighbour)).pseudonym))).toEqual(['vault.db']);
    expect(await erase(payer)).toMatchObject({ pseudonym, status: 'erased' });
  });

  it('opens none of their sealed content', async () => {
    const { auditor, app, finance } = service.keys;
    const reading = await service.request(auditor, `POST /v1/trace-steps/${user.step.id}/read`, { reason: 'again' });
    expect([reading.status, reading.body.code]).toEqual([404, 'user_erased']);
    const { items } = await service.call<Page<SealedItem>>(
      auditor,
      `POST /v1/audit/unsealings/${user.unsealing.id}/read`,
    );
    expect(new Set(items.map(({ withheld }) => withheld))).toEqual(new Set(['erased']));
    expect(await service.call(finance, `POST /v1/refunds/${user.refund.id}/read-reason`)).not.toHaveProperty('reason');
    for (const route of ['GET /v1/users/ID', 'POST /v1/users/ID/export', 'POST /v1/users/ID/sessions'])
      expect((await service.request(app, route.replace('ID', user.payer.userId))).body.code).toBe('user_not_found');
  });

  it('ends all that they had under way', async () => {
    const { payer, errand, waiting, mandateId, pseudonym } = user;
    const { orchestrator, auditor } = service.keys;
    expect((await payer.request('GET /v1/me')).status).toBe(401);
    expect((await errand.tryRead([STEPS])).body.code).toBe('user_erased');
    expect((await payer.send(payer.body(100))).body.code).toBe('user_not_found');
    expect(await service.call(orchestrator, `GET /v1/payments/${waiting.id}`)).toMatchObject({ status: 'cancelled' });
    expect(await service.call(orchestrator, `GET /v1/mandates/${mandateId}`)).toMatchObject({ status: 'revoked' });
    const notices = await service.call<Page<object>>(orchestrator, 'GET /v1/feed?kind=user_erased');
    expect(notices.items).toMatchObject([{ subjectId: pseudonym, userId: null }]);
    const commits = await service.all<CommitView>(auditor, `/v1/audit/trail?stream=user-${pseudonym}`);
    const erasing = commits.find(({ command }) => command === 'RequestErasure');
    expect(erasing!.events.map(({ type }) => type)).toEqual([
      ...['ErasureRequested', 'UserFrozen', 'SessionClosed', 'FactorRemoved'],
      ...['PaymentCancelled', 'MandateRevoked', 'PaymentMethodDetached', 'UserErased'],
    ]);
  });

  it('keeps their amounts, which finance can still refund once', async () => {
    const { payer, paid, refund } = user;
    const { finance } = service.keys;
    expect(await service.call(finance, 'GET /v1/journal/balances?book=sandbox')).toEqual(balances);
    expect(await payer.refund(paid, 50, { key: 'before' })).toMatchObject({ status: 200, body: { id: refund.id } });
    expect((await payer.refund(paid, 60, { key: 'before' })).body.code).toBe('idempotency_key_reused');
    for (const status of [201, 200])
      expect(await payer.refund(paid, 70, { key: 'after' })).toMatchObject({ status, body: { status: 'refunded' } });
    const payment = await service.call<PaymentView>(finance, `GET /v1/payments/${paid.id}`);
    expect(payment).toMatchObject({ userId: null, amountMinor: 300, refundedMinor: 120 });
  });

  it('breaks no list or look-up, and none of them names the user', async () => {
    const { payer, paid, refund, mandateId, errand, grant, pseudonym } = user;
    type Paths = Record<string, { get?: { 'x-roles'?: string[]; responses: object } }>;
    const { paths } = await service.call<{ paths: Paths }>(undefined, 'GET /openapi.json');
    const requestId = grant.id.replace('grt', 'req');
    const ids = [paid.id, refund.id, mandateId, errand.task.id, errand.task.traceId, grant.id, requestId];
    const tokens: Partial<Record<string, string>> = { ...service.keys, agent: errand.task.token };
    let answered = 0;
    for (const [path, { get }] of Object.entries(paths)) {
      if (!get || JSON.stringify(get.responses).includes('text/event-stream')) continue;
      const urls = path.includes('{')
        ? [...ids, `user-${pseudonym}`].map((id) => path.replace(/\{\w+\}/g, id))
        : [path, `${path}?book=sandbox`, `${path}?book=sandbox&by=user`];
      const callers = (get['x-roles'] ?? []).flatMap((role) => tokens[role] ?? []);
      for (const token of callers) {
        for (const url of urls) {
          const { status, body } = await service.request(token, `GET ${url}`);
          expect([url, status >= 500, JSON.stringify(body).includes(payer.userId)]).toEqual([url, false, false]);
          if (status === 200 && JSON.stringify(body).includes(pseudonym)) answered++;
        }
      }
    }
    expect(answered).toBeGreaterThan(15);
  });

  it('leaves a log that still proves and replays', async () => {
    const { auditor } = service.keys;
    const [bundle, stream] = [beside(service, 'bundle'), `user-${user.pseudonym}`];
    const [key] = await Promise.all([
      run(service, 'audit', 'key'),
      run(service, 'audit', 'export', '--out', bundle, '--user', user.payer.userId),
      run(service, 'audit', 'replay', '--stream', stream),
    ]);
    expect(await countersign(['audit', 'verify', bundle, '--key', key.trim()])).toMatchObject({ code: 0 });
    const explained = await service.call(auditor, `GET /v1/audit/payments/${user.waiting.id}/explanation`);
    expect(explained).toMatchObject({ status: 'cancelled', replayed: true });
  });

  it('makes a stranger of the same id', async () => {
    const { payer, pseudonym } = user;
    const { app, finance } = service.keys;
    const saved = await service.call(app, `PUT /v1/users/${payer.userId}`, { currencies: ['CNY'] });
    expect(saved).toMatchObject({ timeZone: 'UTC', paymentsEnabled: false });
    const { id, status } = await payer.pay(100);

    expect([status, id.includes(pseudonym)]).toEqual(['rejected', false]);
    expect(await service.all(finance, `/v1/payments?userId=${payer.userId}`)).toMatchObject([{ id }]);
    expect(await erasureOf(payer)).toMatchObject({ status: 'none' });
    expect(await erase(payer)).toMatchObject({ status: 'erased', pseudonym: id.split('_')[1] });
  });
});

it('says what it waits for, and finishes by itself', async () => {
  const { admin, auditor, finance } = service.keys;
  const payer = await Payer.create(service, { language: 'zh' });
  const paid = await payer.confirm(await payer.pay(100));
  const asked = { amountMinor: 50, reason: '坏了' };
  const refund = await payer.call<{ id: string }>(`POST /v1/payments/${paid.id}/refund-requests`, asked);
  const hold = await service.call<HoldView>(admin, 'POST /v1/legal-holds', { userId: payer.userId, reason: 'Case 17' });

  const deferred = await payer.call<ErasureView>('POST /v1/me/erasure');
  expect(deferred).toMatchObject({
    status: 'deferred',
    reasons: [{ code: 'legal_hold' }, { code: 'unsettled_refund', id: refund.id, message: '有一笔退款尚未完成。' }],
  });
  expect(JSON.stringify(await payer.call('POST /v1/me/export'))).not.toMatch(/Case 17|LegalHold/);
  expect(await service.all(auditor, '/v1/erasures?status=deferred')).toEqual([{ ...deferred, userId: payer.userId }]);
  expect(await service.all(auditor, `/v1/legal-holds?status=active&userId=${payer.userId}`)).toEqual([
    { ...hold, reason: undefined },
  ]);
  expect(await service.all(admin, `/v1/legal-holds?userId=${payer.userId}`)).toEqual([hold]);

  await service.call(admin, `DELETE /v1/legal-holds/${hold.id}`);
  expect((await erasureOf(payer)).reasons).toHaveLength(1);
  await service.call(finance, `POST /v1/refunds/${refund.id}/approve`);
  await untilErased(payer);
  expect((await service.all<HoldView>(admin, '/v1/legal-holds')).map(({ userId, reason }) => [userId, reason])).toEqual(
    [[null, undefined]],
  );
});

it('is finished by the job when it stops between the event and the key', async () => {
  const payer = await Payer.regular(service);
  const wrapped = wrappedKeyOf((await erasureOf(payer)).pseudonym);
  const vault = new BetterSqlite(join(service.data, 'vault.db'));
  vault.exec(`create trigger fail before update on vault_keys begin select raise(abort, 'disk full'); end`);

  expect(await erase(payer)).toMatchObject({ status: 'erasing' });
  const saving = await service.request(service.keys.app, `PUT /v1/users/${payer.userId}`, {});
  expect([saving.body.code, filesHolding(wrapped).length > 0]).toEqual(['erasure_in_progress', true]);
  await service.stop('SIGKILL');
  vault.exec('drop trigger fail').close();
  await service.start();

  await untilErased(payer);
  expect(filesHolding(wrapped)).toEqual([]);
});

it('is not undone by restoring an older backup', async () => {
  const [before, spared] = [await Payer.regular(service), await Payer.regular(service)];
  const { pseudonym } = await erasureOf(before);
  const wrapped = wrappedKeyOf(pseudonym);
  const backup = beside(service, 'backup');
  await run(service, 'backup', '--out', backup, '--include-key');
  const after = await Payer.regular(service);
  expect(await run(service, 'erasure', 'request', before.userId, '--yes')).toBe(`${pseudonym}  erased\n`);
  await erase(after);
  // Another process erased them, and the service had their key in memory.
  await eventually(async () => {
    expect((await service.request(service.keys.app, `GET /v1/users/${before.userId}`)).status).toBe(404);
  });
  expect([filesHolding(wrapped), filesHolding(wrapped, backup)]).toEqual([[], ['vault.backup']]);

  const [list, copy] = [join(service.data, 'erasures.list'), beside(service, 'saved.list')];
  const lines = readFileSync(list, 'utf8').trim().split('\n');
  const { erasureCopy } = JSON.parse(readFileSync(join(backup, 'manifest.json'), 'utf8')) as { erasureCopy: string };
  for (const file of [list, erasureCopy]) rmSync(file);
  const restored = new Service(beside(service, 'restored'), service.keys);
  expect(await restored.cli('restore', backup)).toMatchObject(refused('--without-erasures'));
  writeFileSync(copy, `\ufeff${lines.join('\r\n')}`);
  expect(await run(restored, 'restore', backup, '--erasures', copy)).toContain('Erased 2 users again');

  expect(filesHolding(wrapped, restored.data)).toEqual([]);
  expect(filesHolding(wrappedKeyOf((await erasureOf(spared)).pseudonym), restored.data)).toEqual(['vault.db']);
  const relisted = readFileSync(join(restored.data, 'erasures.list'), 'utf8').trim().split('\n');
  expect(new Set(relisted)).toEqual(new Set(lines));

  // The backup still names the first folder's list, which the restored deployment's erasures never reach.
  writeFileSync(list, lines.join('\n'));
  const later = lines[0]!.replace(/ \w+ /, ` ${(await erasureOf(spared)).pseudonym} `);
  writeFileSync(join(restored.data, 'erasures.list'), [...lines, later].join('\n'));
  const again = new Service(beside(service, 'again'), service.keys);
  expect(await again.cli('restore', backup)).toMatchObject(refused(join(restored.data, 'erasures.list')));
});
