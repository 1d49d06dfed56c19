import { cpSync, existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import BetterSqlite from 'better-sqlite3';
import type { IssuedKey } from '#context/identity';
import type { Comparison } from '#oversight/operations';
import type { Allowance, PaymentView } from '#spending/payments';
import { pause } from '#core/time';
import { newMasterKey } from '#core/vault';
import { codesOf, Payer, stockDirectory } from '../support/payer.js';
import { countersign, eventually, Service } from '../support/service.js';
import { beside, grantMandate, refused, run, signIn } from './support.js';

jest.setTimeout(120_000);

describe('a backup that is restored after more has happened', () => {
  let old: Service, restored: Service;
  let spender: Payer, freezer: Payer, newcomer: Payer, stranded: Payer;
  let kept: PaymentView, lost: PaymentView, open: PaymentView;
  let lostBody: object, mandateId: string, leaked: IssuedKey;

  beforeAll(async () => {
    old = await Service.create({ flags: ['--no-jobs'] });
    await stockDirectory(old);
    [spender, freezer, stranded] = [await Payer.regular(old), await Payer.regular(old), await Payer.regular(old)];
    kept = await spender.pay(300, { utterance: '帮我买个U盘，3元' });
    await spender.enrolPin();
    mandateId = await grantMandate(spender);
    await stranded.useMethod('timeout_before_charge');
    open = await stranded.pay(200);
    leaked = await old.call<IssuedKey>(old.keys.admin, 'POST /v1/keys', { role: 'finance', name: 'leaked' });
    await run(old, 'backup', '--out', beside(old, 'backup'), '--key-file', beside(old, 'keys'));

    lostBody = spender.body(700);
    lost = (await spender.send(lostBody, { key: 'lost' })).body;
    await spender.refund(kept, 50);
    await freezer.call('POST /v1/me/freeze');
    newcomer = await Payer.regular(old);
    await old.call(old.keys.admin, `DELETE /v1/keys/${leaked.id}`);
    await old.stop();

    restored = new Service(beside(old, 'restored'), old.keys);
    const flags = ['--key-file', beside(old, 'keys'), '--sandbox', join(old.data, 'sandbox.db')];
    await run(restored, 'restore', beside(old, 'backup'), ...flags);
    await restored.start();
  });
  afterAll(async () => {
    await restored.destroy();
    await old.destroy();
  });

  it('starts paused, with its sessions void and its keys suspended, and recovery calls no provider', async () => {
    const fresh = async (role: string) =>
      (JSON.parse(await run(restored, 'keys', 'create', '--role', role, '--name', 'new', '--json')) as IssuedKey).key;
    const [orchestrator, app] = [await fresh('orchestrator'), await fresh('app')];
    await eventually(() => restored.call(app, `GET /v1/users/${spender.userId}`));

    const paused = { status: 503, body: { code: 'service_paused' } };
    expect(await restored.request(orchestrator, 'POST /v1/payments', lostBody, { key: 'lost' })).toMatchObject(paused);
    expect(await restored.request(leaked.key, `GET /v1/payments/${kept.id}`)).toMatchObject(paused);
    expect((await restored.request(spender.token, 'GET /v1/me')).status).toBe(401);
    expect((await restored.request(undefined, 'GET /readyz')).status).toBe(200);
    await pause(1_500);
    expect(await restored.call(orchestrator, `GET /v1/payments/${open.id}`)).toMatchObject({ status: 'processing' });
  });

  it('lists what the provider did that the log does not know', async () => {
    const { differences } = JSON.parse(await run(restored, 'compare', '--json')) as Comparison;
    expect(differences).toMatchObject([
      { kind: 'charge', paymentId: lost.id, amountMinor: 700, userId: spender.userId, inLog: 'absent' },
      { kind: 'refund', paymentId: kept.id, amountMinor: 50, inLog: 'absent' },
      { kind: 'charge', amountMinor: 100, userId: null, inLog: 'absent' },
    ]);
    expect(await run(restored, 'compare')).toMatch(new RegExp(`${lost.id}[^]*${leaked.id}[^]*--accept 3`));
  });

  it('resumes only when the operator accepts exactly those differences', async () => {
    expect(await restored.cli('resume')).toMatchObject(refused('--accept 3'));
    expect(await restored.cli('resume', '--accept', '2')).toMatchObject(refused('--accept 3'));
    await run(restored, 'keys', 'revoke', leaked.id);
    await run(restored, 'resume', '--accept', '3');
    await eventually(() => restored.call(restored.keys.finance, `GET /v1/payments/${kept.id}`));
    expect((await restored.request(leaked.key, `GET /v1/payments/${kept.id}`)).status).toBe(401);
    expect((await restored.request(spender.token, 'GET /v1/me')).status).toBe(401);
  });

  it('counts the lost charges against the limits, and never makes one again', async () => {
    const spentToday = async (payer: Payer) => {
      const [yuan] = (await payer.call<Allowance>('GET /v1/me/limits')).currencies;
      return yuan!.limits.dailyMinor - yuan!.remaining.dailyMinor;
    };
    const payer = await signIn(restored, spender);
    expect(await payer.get(kept)).toMatchObject({ utterance: '帮我买个U盘，3元' });
    expect(await spentToday(payer)).toBe(100 + 300 + 700);
    expect((await payer.send(lostBody, { key: 'lost' })).body.code).toBe('payment_already_charged');
    await restored.call(restored.keys.app, `PUT /v1/users/${newcomer.userId}`, { currencies: ['CNY'] });
    expect(await spentToday(await signIn(restored, newcomer))).toBe(100);
  });

  it('cancels what was authorized before the backup instead of charging it', async () => {
    const payer = await signIn(restored, stranded);
    await eventually(async () => expect((await payer.get(open)).status).toBe('cancelled'));
    expect(await payer.charges()).toHaveLength(1);
  });

  it('asks each user once before paying alone again, since a freeze may have been lost', async () => {
    const payer = await signIn(restored, freezer);
    const first = await payer.pay(200);
    expect([first.status, codesOf(first)]).toEqual(['needs_confirmation', ['first_payment_after_restore']]);
    await payer.confirm(first);
    expect((await payer.pay(210)).status).toBe('executed');
  });

  it('keeps the old mandate void, and honours a new one', async () => {
    const payer = await signIn(restored, spender);
    expect(codesOf(await payer.pay(400, { mandateId }))).toContain('mandate_void');
    expect(await payer.call(`GET /v1/mandates/${mandateId}`)).toMatchObject({ status: 'void' });
    expect((await payer.pay(410, { mandateId: await grantMandate(payer) })).status).toBe('executed');
  });
});

describe('on a running service', () => {
  let service: Service, backup: string;
  const restoreTo = (name: string, from: string, ...flags: string[]) =>
    countersign(['restore', from, '--data', beside(service, name), ...flags]);

  beforeAll(async () => {
    service = await Service.create();
    backup = beside(service, 'backup');
    await stockDirectory(service);
  });
  afterAll(() => service.destroy());

  it('backs up while users are being created, without the master key', async () => {
    const working = new AbortController();
    const load = (async () => {
      while (!working.signal.aborted) await Payer.regular(service);
    })();
    const output = await run(service, 'backup', '--out', backup, '--key-file', beside(service, 'keys')).finally(() =>
      working.abort(),
    );
    await load;

    expect(output).toMatch(/verified \d+ commits and [1-9]\d* users[^]*cannot be restored without master key/);
    const key = readFileSync(join(service.data, 'master.key'), 'utf8').trim();
    expect(readdirSync(backup).sort()).toEqual(['log.backup', 'manifest.json', 'sandbox.backup', 'vault.backup']);
    for (const name of readdirSync(backup)) expect(readFileSync(join(backup, name)).includes(key)).toBe(false);
  });

  it('takes no backup that only the data folder could open, and none over another', async () => {
    const out = beside(service, 'other');
    expect(await service.cli('backup', '--out', out)).toMatchObject(refused('--key-file'));
    const inData = join(service.data, 'master.key');
    expect(await service.cli('backup', '--out', out, '--key-file', inData)).toMatchObject(refused('outside'));
    expect(existsSync(out)).toBe(false);
    expect(await service.cli('backup', '--out', backup, '--include-key')).toMatchObject(refused('not empty'));
  });

  it('restores neither over data, nor without the right key, nor from changed files', async () => {
    const keys = ['--key-file', beside(service, 'keys')];
    expect(await restoreTo('data', backup, ...keys)).toMatchObject(refused('not empty'));
    writeFileSync(beside(service, 'wrong'), newMasterKey());
    expect(await restoreTo('new', backup, '--key-file', beside(service, 'wrong'))).toMatchObject(
      refused('needs master'),
    );
    const changed = beside(service, 'changed');
    cpSync(backup, changed, { recursive: true });
    writeFileSync(join(changed, 'vault.backup'), readFileSync(join(changed, 'vault.backup')).subarray(0, 4096));
    expect(await restoreTo('new', changed, ...keys)).toMatchObject(refused('vault.backup has changed'));
    expect(readdirSync(beside(service, 'new'))).toEqual([]);
  });

  it('refuses to call a vault that lacks a key a backup', async () => {
    const [copy, out] = [beside(service, 'copy'), beside(service, 'whole')];
    await run(service, 'backup', '--out', out, '--include-key');
    expect((await restoreTo('copy', out)).code).toBe(0);
    rmSync(out, { recursive: true });
    const vault = new BetterSqlite(join(copy, 'vault.db'));
    vault.exec(
      `delete from vault_keys where subject = (select min(subject) from vault_keys where length(subject) = 24)`,
    );
    vault.close();
    expect(await countersign(['backup', '--data', copy, '--out', out, '--include-key'])).toMatchObject(
      refused('lacks 1'),
    );
    expect(readdirSync(out)).toEqual([]);
  });

  it('pauses payments, confirmations and refunds, but not freezing, and voids nothing', async () => {
    const [payer, other] = [await Payer.regular(service), await Payer.regular(service)];
    const [paid, waiting] = [await payer.pay(200), await payer.pay(300, { merchantId: 'books' })];
    await run(service, 'pause');
    await eventually(async () => expect((await other.send(other.body(1))).status).toBe(503));

    const body = payer.body(400);
    for (const reply of [
      await payer.send(body, { key: 'k' }),
      await payer.tryConfirm(waiting),
      await payer.refund(paid, 1),
    ])
      expect([reply.body.code, reply.headers.get('retry-after')]).toEqual(['service_paused', '30']);
    await other.call('POST /v1/me/freeze');

    await run(service, 'resume');
    await eventually(async () => expect((await payer.send(body, { key: 'k' })).body.status).toBe('executed'));
    expect((await payer.confirm(waiting)).status).toBe('executed');
    expect(codesOf(await other.pay(500))).toContain('user_frozen');
  });
});
