import { join } from 'node:path';
import type { Comparison } from '#oversight/operations';
import type { MandateView, PaymentView } from '#spending/payments';
import { HOUR_MS } from '#core/time';
import { MovableClock } from '../support/movable-clock.js';
import { codesOf, Payer, stockDirectory } from '../support/payer.js';
import { eventually, Service } from '../support/service.js';
import { openTask } from '../support/tasks.js';
import { beside, grantMandate, run, signIn } from './support.js';

// The backup is taken while the clock is 8 hours ahead, and is restored after the clock has been corrected.

jest.setTimeout(120_000);

const clock = new MovableClock();
let old: Service, restored: Service;
let payer: Payer, idle: Payer, challenged: Payer, mandateId: string;
let ahead: PaymentView, corrected: PaymentView, waiting: PaymentView;

beforeAll(async () => {
  old = await Service.create({ env: clock.env });
  await stockDirectory(old);
  [payer, idle, challenged] = [await Payer.regular(old), await Payer.regular(old), await Payer.regular(old)];
  await idle.enrolPin();
  await challenged.useMethod('authenticate');
  await clock.move(old, 8 * HOUR_MS);
  idle = await signIn(old, idle);
  mandateId = await grantMandate(idle);
  await idle.confirm(await idle.pay(300, { merchantId: 'books' }));
  await payer.pay(300);
  await run(old, 'backup', '--out', beside(old, 'backup'), '--include-key');
  ahead = await payer.pay(400);
  await clock.move(old, 0);
  corrected = await payer.pay(500);
  waiting = await challenged.get(await challenged.pay(600));
  await old.stop();
  restored = new Service(beside(old, 'restored'), old.keys, old.env);
  await run(restored, 'restore', beside(old, 'backup'), '--sandbox', join(old.data, 'sandbox.db'));
});
afterAll(async () => {
  await restored.destroy();
  await old.destroy();
  clock.remove();
});

it('lists the lost charges however they are dated, and one that awaits 3-D Secure', async () => {
  const { differences } = JSON.parse(await run(restored, 'compare', '--json')) as Comparison;
  expect(differences.map(({ paymentId }) => paymentId)).toEqual([corrected.id, waiting.id, ahead.id]);
});

it('lets the suspended app key open a session that can only stop things, and that ends with the pause', async () => {
  await restored.start();
  const { token } = await signIn(restored, challenged);
  const status = async (route: string) => (await restored.request(token, route)).status;
  expect([await status('GET /v1/me'), await status('POST /v1/me/freeze')]).toEqual([401, 204]);
  await run(restored, 'resume', '--accept', '3');
  await eventually(() => restored.call(restored.keys.app, `GET /v1/users/${payer.userId}`));
  expect([await status('GET /v1/me'), await status('POST /v1/me/freeze')]).toEqual([401, 401]);
});

it('accepts new sessions and tasks at once', async () => {
  const user = await signIn(restored, payer);
  expect(await user.get(ahead)).toMatchObject({ status: 'executed' });
  const { token } = await openTask(user, { utterance: '付7元' });
  const order = { merchantId: 'video', amountMinor: 700, currency: 'CNY' };
  expect(codesOf(await restored.call(token, 'POST /v1/payments', order))).toContain('first_payment_after_restore');
});

it('cancels the charge that awaited 3-D Secure, so that its old link takes no money', async () => {
  const user = await signIn(restored, challenged);
  await eventually(async () => expect((await user.get(waiting)).status).toBe('cancelled'), 15_000);
  await restored.request(undefined, `GET ${new URL(waiting.actionUrl!).pathname}?answer=pass`);
  expect(await user.charges()).toHaveLength(1);
});

it('keeps void what was granted while the clock was ahead, also once that time has come', async () => {
  await clock.move(restored, 8 * HOUR_MS + 60_000);
  expect((await restored.request(idle.token, 'GET /v1/me')).status).toBe(401);
  const user = await signIn(restored, idle);
  expect((await user.call<MandateView>(`GET /v1/mandates/${mandateId}`)).status).toBe('void');
  expect(codesOf(await user.pay(200))).toContain('first_payment_after_restore');
});
