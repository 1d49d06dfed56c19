import { rmSync } from 'node:fs';
import type { CheckpointView, VerificationStatus } from '#oversight/notary';
import type { Comparison, HealthReport } from '#oversight/operations';
import type { PaymentView } from '#spending/payments';
import { newMasterKey } from '#core/vault';
import { StripeDouble } from '../../libs/spending/providers/test/stripe-double.js';
import { erase, erasureOf } from '../erasure/subject.js';
import { stripePayer } from '../providers/payers.js';
import { changePolicy, codesOf, NO_VELOCITY_LIMIT, Payer, stockDirectory } from '../support/payer.js';
import { type PrivatePostgres, queryOnce, startPostgres } from '../support/postgres.js';
import { eventually, Service } from '../support/service.js';
import { beside, refused, run, scrape, signIn } from './support.js';

jest.setTimeout(180_000);

const stripe = new StripeDouble();

beforeAll(() => stripe.start());
afterAll(() => stripe.stop());

async function deploy(EVENT_LOG_URL: string, DATABASE_URL: string) {
  const env = { EVENT_LOG_URL, DATABASE_URL, MASTER_KEY: newMasterKey(), CHECKPOINT_SECONDS: '1' };
  const service = await Service.create({ env: { ...env, ...stripe.environment() } });
  await stockDirectory(service);
  const limits = { autoMaxMinor: 5_000, autoDailyMinor: 5_000, singleMinor: 5_000, dailyMinor: 5_000 };
  await changePolicy(service, NO_VELOCITY_LIMIT, { ...limits, strongFromMinor: 5_001 });
  return service;
}

async function regular(service: Service) {
  const payer = await stripePayer(service);
  await payer.confirm(await payer.pay(500));
  return payer;
}

const readiness = (service: Service) => service.request(undefined, 'GET /readyz');
const untilReady = (service: Service) => eventually(() => service.call(undefined, 'GET /readyz'));
const untilStopped = (service: Service) =>
  eventually(async () => expect((await readiness(service)).body.detail).toContain('countersign compare'));
const statusOfUser = async (service: Service, { userId }: Payer) =>
  (await service.request(service.keys.app, `GET /v1/users/${userId}`)).status;
const chargedTo = ({ id }: PaymentView) =>
  stripe.books().reduce((sum, { paymentId, amount }) => sum + (paymentId?.startsWith(id.slice(0, 28)) ? amount : 0), 0);

async function compareAndResume(service: Service) {
  const { differences } = JSON.parse(await run(service, 'compare', '--json')) as Comparison;
  await run(service, 'resume', '--accept', String(differences.length));
  await untilReady(service);
  return differences;
}

describe('a failover of the one database', () => {
  let postgres: PrivatePostgres, url: string, one: Service, other: Service;
  let spender: Payer, freezer: Payer, erased: Payer, newcomer: Payer, bystander: Payer;
  let lost: PaymentView, erasedKey: string;

  beforeAll(async () => {
    postgres = await startPostgres();
    url = await postgres.newDatabase();
    one = await deploy(url, url);
    other = await new Service(beside(one, 'other'), one.keys, one.env).start([], 'api');
    [spender, freezer, bystander] = [await regular(one), await regular(one), await regular(one)];
    erased = await Payer.create(one);
  });
  afterAll(async () => {
    await other.stop('SIGKILL');
    await one.destroy();
    await postgres.stop();
  });

  it('goes on by itself when the standby had everything', async () => {
    const standby = await postgres.newStandby();
    await standby.disconnect();
    await standby.takeOver();
    await Promise.all([one, other].map(untilReady));
    expect((await eventually(() => bystander.pay(400))).status).toBe('executed');
    expect(await one.cli('compare')).toMatchObject(refused('No restore or failover'));
  });

  it('charges nothing more once the standby was behind, and stops every instance', async () => {
    const standby = await postgres.newStandby();
    await standby.disconnect();
    lost = await spender.pay(4_400, { reference: 'order-1' });
    await freezer.call('POST /v1/me/freeze');
    erasedKey = (await erase(erased)).pseudonym;
    newcomer = await stripePayer(one);
    await statusOfUser(other, newcomer);

    await standby.takeOver();
    const overLimit = await Promise.all([spender.send(spender.body(4_300)), freezer.send(freezer.body(400))]);
    expect(overLimit.map(({ status }) => status)).toEqual([503, 503]);
    await Promise.all([one, other].map(untilStopped));
    expect((await new Payer(other, spender.userId, '').send(spender.body(4_200))).body.code).toBe('service_paused');
    expect(chargedTo(lost)).toBe(500 + 4_400);
    // An instance stops before it has recorded the loss.
    await eventually(async () => {
      const health = await one.call<HealthReport>(one.keys.admin, 'GET /v1/health');
      expect(health).toMatchObject({ restoreUnchecked: true, verification: { status: 'diverged' } });
    });
    const restores = await queryOnce(url, `select from event_log.commits where body like '%"ServiceRestored"%'`);
    expect(restores).toHaveLength(1);
  });

  it('still lets a user freeze, an admin stop an agent, and an operator pause', async () => {
    await bystander.call('POST /v1/me/freeze');
    expect((await bystander.request('GET /v1/me')).status).toBe(401);
    await other.call(other.keys.admin, 'POST /v1/agents/assistant/disable');
    await run(one, 'pause');
    expect(await one.cli('resume')).toMatchObject(refused('--accept 1'));
  });

  it('brings the lost payment back through compare and resume, with its limit and its order', async () => {
    expect(await compareAndResume(one)).toMatchObject([{ paymentId: lost.id, reference: 'order-1', inLog: 'absent' }]);
    await untilReady(other);
    await one.call(one.keys.admin, 'POST /v1/agents/assistant/enable');
    const payer = await signIn(one, spender);
    expect(codesOf(await payer.pay(4_300))).toContain('daily_limit_exceeded');
    expect((await payer.pay(4_400, { reference: 'order-1' })).id).toBe(lost.id);
    expect((await payer.refund(lost, 4_400)).body.status).toBe('refunded');
    expect(chargedTo(lost)).toBe(500 + 4_400);
  });

  it('asks the user whose freeze was lost, and keeps the freeze that was made meanwhile', async () => {
    expect(codesOf(await freezer.pay(410))).toContain('first_payment_after_restore');
    expect(codesOf(await bystander.pay(410))).toContain('user_frozen');
  });

  it('has erased the erased user again', async () => {
    await eventually(async () => expect(await erasureOf(erased)).toMatchObject({ status: 'erased' }));
    expect([await statusOfUser(one, erased), await statusOfUser(other, erased)]).toEqual([404, 404]);
    expect(
      await queryOnce(url, `select from vault_keys where subject = $1 and wrapped !~ '^-+$'`, [erasedKey]),
    ).toEqual([]);
  });

  it('seals a user who is made again under a key that outlives the instances, and signs again', async () => {
    const { app, auditor } = one.keys;
    await one.call(app, `PUT /v1/users/${newcomer.userId}`, { currencies: ['CNY'], paymentsEnabled: true });
    const references = { provider: 'stripe', method: 'pm_card', customer: 'cus_payer' };
    await one.call(app, `PUT /v1/users/${newcomer.userId}/payment-method`, references);
    const payer = await signIn(one, newcomer);
    const paid = await payer.confirm(await payer.pay(600));
    await one.stop();
    await one.start();
    expect(await payer.get(paid)).toMatchObject({ status: 'executed', utterance: '付6.00元' });
    const latest = await eventually(() => one.call<CheckpointView>(auditor, 'GET /v1/audit/checkpoints/latest'));
    expect(latest.origin).toContain('/restored-');
    await run(one, 'audit', 'replay');
  });

  it('is noticed by an instance that was down during the failover', async () => {
    await other.stop();
    const [payer, gone] = [await regular(one), await Payer.create(one)];
    const standby = await postgres.newStandby();
    await standby.disconnect();
    const paid = await payer.pay(700);
    await erase(gone);
    await one.stop();
    await standby.takeOver();
    await one.start();
    expect((await readiness(one)).body.detail).toContain('countersign compare');
    expect(await compareAndResume(one)).toMatchObject([{ paymentId: paid.id }]);
    expect(await statusOfUser(one, gone)).toBe(404);
  });

  it('waits for an operator when every instance was replaced during the failover', async () => {
    const standby = await postgres.newStandby();
    await one.stop();
    rmSync(one.data, { recursive: true });
    await standby.disconnect();
    await standby.takeOver();
    await one.start();
    expect((await readiness(one)).body.detail).toContain('no instance was watching');
    expect((await spender.send(spender.body(1))).body.code).toBe('service_paused');
    await run(one, 'resume');
    await untilReady(one);
  });
});

describe('with the log and the vault on two servers', () => {
  let logServer: PrivatePostgres, vaultServer: PrivatePostgres, service: Service;

  beforeAll(async () => {
    [logServer, vaultServer] = await Promise.all([startPostgres(), startPostgres()]);
    service = await deploy(await logServer.newDatabase(), await vaultServer.newDatabase());
  });
  afterAll(async () => {
    await service.destroy();
    await Promise.all([logServer.stop(), vaultServer.stop()]);
  });

  it('puts back the keys and the erasures that only the vault lost', async () => {
    const erased = await Payer.create(service);
    const standby = await vaultServer.newStandby();
    await standby.disconnect();
    const newcomer = await regular(service);
    const paid = await newcomer.pay(400);
    await erase(erased);
    await standby.takeOver();
    await untilStopped(service);
    // The same account holds the other deployment's charges, which are no difference.
    expect(await compareAndResume(service)).toEqual([]);
    await service.stop();
    await service.start();
    expect(await (await signIn(service, newcomer)).get(paid)).toMatchObject({ utterance: '付4.00元' });
    expect(await statusOfUser(service, erased)).toBe(404);
  });

  it('goes by the checkpoints when no instance remembers the log', async () => {
    const payer = await regular(service);
    const standby = await logServer.newStandby();
    await standby.disconnect();
    const paid = await payer.pay(400);
    await service.call(service.keys.auditor, 'POST /v1/audit/verification');
    await service.stop();
    rmSync(service.data, { recursive: true });
    await standby.takeOver();
    await service.start();
    await untilStopped(service);
    expect(await compareAndResume(service)).toMatchObject([{ paymentId: paid.id }]);
  });

  it('stops while the log contradicts a checkpoint, and goes on once that is repaired', async () => {
    const payer = await regular(service);
    const verify = () => service.call<VerificationStatus>(service.keys.auditor, 'POST /v1/audit/verification');
    const alterFirstCommit = (body: string) =>
      queryOnce(
        service.env.EVENT_LOG_URL!,
        `alter table event_log.commits disable trigger commits_refuse_change;
         update event_log.commits set body = ${body} where position = 1`,
      );
    await alterFirstCommit(`body || ' '`);
    expect((await verify()).status).toBe('diverged');
    await eventually(async () => expect((await readiness(service)).body.detail).toContain('contradicts'));
    expect((await payer.send(payer.body(400))).body.code).toBe('service_paused');
    expect(await scrape(service)).toMatchObject({ countersign_ready: 0 });
    await alterFirstCommit('rtrim(body)');
    await untilReady(service);
    expect((await payer.pay(400)).status).toBe('executed');
  });
});
