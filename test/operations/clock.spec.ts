import type { MandateView, PaymentView } from '#spending/payments';
import type { TaskWithToken } from '#context/tasks';
import { DAY_MS, HOUR_MS } from '#core/time';
import { Errand, saveAgent, STEPS } from '../support/errand.js';
import { MovableClock } from '../support/movable-clock.js';
import { changePolicy, codesOf, NO_VELOCITY_LIMIT, Payer, stockDirectory } from '../support/payer.js';
import { eventually, Service } from '../support/service.js';
import { grantMandate, run, scrape, signIn } from './support.js';

const DAILY_MINOR = 5_000;

let clock: MovableClock;
let service: Service;

beforeAll(async () => {
  clock = new MovableClock();
  service = await Service.create({ env: clock.env });
  await stockDirectory(service);
  await saveAgent(service, 'coach');
  await changePolicy(service, NO_VELOCITY_LIMIT, { dailyMinor: DAILY_MINOR, autoMaxMinor: 2_000 });
});
afterEach(() => clock.move(service, 0));
afterAll(async () => {
  await service.destroy();
  clock.remove();
});

const outcomeOf = (payment: PaymentView) => (payment.status === 'rejected' ? codesOf(payment)[0] : payment.status);

async function payInNewTask({ userId }: Payer, amountMinor: number) {
  const { utterance, reference } = new Payer(service, userId, '').body(amountMinor);
  const opening = { userId, agentId: 'assistant', purpose: 'shopping', utterance };
  const { token } = await service.call<TaskWithToken>(service.keys.orchestrator, 'POST /v1/tasks', opening);
  const order = { merchantId: 'video', amountMinor, currency: 'CNY', reference };
  return outcomeOf(await service.call<PaymentView>(token, 'POST /v1/payments', order));
}

it.each([
  ['8 hours', 8 * HOUR_MS],
  ['400 days', 400 * DAY_MS],
])('recovers from a clock that was %s ahead, and counts what was spent meanwhile', async (_, aheadMs) => {
  const payer = await Payer.regular(service);
  await payer.pay(1_900);
  await clock.move(service, aheadMs);
  expect(outcomeOf(await payer.pay(2_000))).toBe('executed');

  await clock.move(service, 0);
  expect(await payInNewTask(payer, 1_000)).toBe('executed');
  expect(await payInNewTask(payer, 1)).toBe('daily_limit_exceeded');
  await clock.move(service, DAY_MS);
  expect(await payInNewTask(payer, 2_000)).toBe('executed');
});

it('recovers when the process was started with the wrong clock', async () => {
  const payer = await Payer.regular(service);
  const restartAt = async (offsetMs: number) => {
    await service.stop();
    clock.set(offsetMs);
    await service.start();
  };
  await restartAt(400 * DAY_MS);
  await payer.pay(2_000);
  await restartAt(0);

  expect([await payInNewTask(payer, 2_000), await payInNewTask(payer, 901)]).toEqual([
    'executed',
    'daily_limit_exceeded',
  ]);
});

it('ends what was opened while the clock was ahead, and keeps what was opened before', async () => {
  const before = await Errand.open(service, {}, await Payer.regular(service));
  await clock.move(service, 400 * DAY_MS);
  const ahead = await Errand.open(service, {}, await signIn(service, before.user));
  await ahead.grant([STEPS]);
  const waiting = await ahead.user.pay(300, { merchantId: 'books' });
  await clock.move(service, 0);

  const payer = await signIn(service, before.user);
  expect((await ahead.user.request('GET /v1/grants')).status).toBe(401);
  expect((await ahead.tryRead([STEPS])).body.code).toBe('task_expired');
  expect((await payer.tryConfirm(waiting)).status).toBe(409);
  expect((await new Errand(payer, before.task).read([STEPS])).status).toBe('needs_consent');
  await eventually(async () => expect(await payer.eventTypes(waiting)).toContain('ConfirmationExpired'));
});

it('keeps a mandate revoked that only seemed to have expired', async () => {
  const payer = await Payer.regular(service);
  await payer.enrolPin();
  const [kept, revoked] = [await grantMandate(payer), await grantMandate(payer)];
  await clock.move(service, 400 * DAY_MS);
  await (await signIn(service, payer)).call(`POST /v1/mandates/${revoked}/revoke`);
  await clock.move(service, 0);

  const user = await signIn(service, payer);
  const statusOf = async (id: string) => (await user.call<MandateView>(`GET /v1/mandates/${id}`)).status;
  expect([await statusOf(kept), await statusOf(revoked)]).toEqual(['active', 'revoked']);
});

it('settles a payment that was left open while the clock was ahead', async () => {
  const payer = await Payer.regular(service);
  await payer.useMethod('timeout_before_charge');
  await clock.move(service, 400 * DAY_MS);
  expect((await payer.pay(300)).status).toBe('processing');
  await clock.move(service, 0);

  await eventually(async () => expect(await payer.charges()).toHaveLength(2), 15_000);
});

it('only stops things while its clock is earlier than the ledger itself, and says so', async () => {
  const payer = await Payer.regular(service);
  await clock.move(service, -DAY_MS);

  expect(await payer.send(payer.body(100))).toMatchObject({ status: 503, body: { code: 'clock_out_of_step' } });
  expect((await service.request(undefined, 'GET /readyz')).body.detail).toContain('clock');
  await (await signIn(service, payer)).call('POST /v1/me/freeze');
  await run(service, 'pause');
  expect(await scrape(service)).toMatchObject({ countersign_ready: 0 });
  expect((await scrape(service)).countersign_clock_jumps).toBeGreaterThan(0);
  expect(service.log).toMatch(/The clock has jumped 8640\d seconds back/);

  await clock.move(service, 0);
  await run(service, 'resume');
  await eventually(async () => expect(codesOf(await payer.pay(100))).toEqual(['user_frozen']));
});

it("corrects the organisation's streams too, and leaves a log that replays and rebuilds", async () => {
  const configure = async (dailyMinor: number) => {
    await changePolicy(service, {}, { dailyMinor });
    await saveAgent(service, `agent-${dailyMinor}`);
    await service.call(service.keys.admin, 'PUT /v1/merchants/new', {
      name: `Shop ${dailyMinor}`,
      category: 'retail',
      trusted: true,
    });
  };
  await clock.move(service, 400 * DAY_MS);
  await configure(6_000);
  await clock.move(service, 0);
  await configure(DAILY_MINOR);

  expect(JSON.parse(await run(service, 'audit', 'replay', '--json'))).toMatchObject({
    faults: 0,
    commands: { CorrectClock: expect.any(Number) },
  });
  await run(service, 'projections', 'rebuild');
});
