import { Logger } from '@nestjs/common';
import { AccessExpiry, PaymentExpiry } from '#oversight/retention';
import type { AccessView } from '#access/consent';
import type { Job } from '#core/jobs';
import { Settings } from '#core/settings';
import { closeStores, openStores } from '#core/stores';
import { createServices } from '#server';
import { Clock, DAY_MS } from '#core/time';
import { Jobs } from '#oversight/operations';
import { signIn } from '../operations/support.js';
import { Errand, STEPS } from '../support/errand.js';
import { Payer } from '../support/payer.js';
import { eventually, type Service } from '../support/service.js';
import type { History } from './history.js';

const FIVE_YEARS_DAYS = 5 * 365 + 1;
const PAYMENTS = { KEEP_PAYMENT_RECORDS_YEARS: '5' };
const ACCESSES = { KEEP_ACCESS_RECORDS_DAYS: '30' };

Logger.overrideLogger(['error']);

/** Runs one of a worker's jobs as it would some days from now. `meanwhile` comes between finding work and doing it. */
async function sweep(
  { data, env }: Service,
  kind: typeof AccessExpiry | typeof PaymentExpiry,
  periods: Record<string, string>,
  days: number,
  meanwhile?: () => Promise<unknown>,
) {
  const settings = new Settings({ ...env, ...periods, DATA_DIR: data, CLOCK_CHECK: 'off' });
  const stores = await openStores(settings);
  const clock = new Clock();
  clock.now = () => Date.now() + days * DAY_MS;
  const services = await createServices(stores, settings, { clock });
  try {
    const job: Job = services.get(Jobs).all.find((each) => each instanceof kind)!;
    const due = [];
    for await (const userKey of job.due(clock.now())) due.push(userKey);
    await meanwhile?.();
    for (const userKey of [...due, ...due]) await job.run(userKey);
    return due.sort();
  } finally {
    await services.close();
    await closeStores(stores);
  }
}

async function readSteps(service: Service, payer: Payer) {
  const errand = await Errand.open(service, {}, payer);
  await errand.grant([STEPS]);
  await errand.read([STEPS]);
  await errand.end();
}

/** It ends with the history's user erased. */
export async function expectExpiry(history: History, service: Service) {
  const { app, admin, auditor, finance } = service.keys;
  const [payer, held, quiet] = [
    await signIn(service, history.payer),
    await Payer.create(service),
    await Payer.regular(service),
  ];
  await Promise.all([readSteps(service, payer), readSteps(service, held)]);
  const hold = () =>
    service.call<{ id: string }>(admin, 'POST /v1/legal-holds', { userId: quiet.userId, reason: 'A court order' });
  await service.call(admin, 'POST /v1/legal-holds', { userId: held.userId, reason: 'A court order' });
  const accessesOf = ({ userId }: Payer) => service.all<AccessView>(auditor, `/v1/audit/accesses?userId=${userId}`);
  const erasureOf = ({ userId }: Payer) =>
    service.call<{ pseudonym: string; status: string }>(app, `GET /v1/users/${userId}/erasure`);
  const [payerKey, quietKey] = [(await erasureOf(payer)).pseudonym, (await erasureOf(quiet)).pseudonym];
  const [recent, old] = await accessesOf(payer);
  expect(old).toBeDefined();

  for (const kind of [AccessExpiry, PaymentExpiry]) expect(await sweep(service, kind, {}, 50 * 365)).toEqual([]);

  expect(await sweep(service, AccessExpiry, ACCESSES, 0)).toEqual([payerKey]);
  expect(await accessesOf(payer)).toEqual([recent]);

  // An access record that is still kept keeps its user too, and so does a hold that comes at the last moment.
  expect(await sweep(service, PaymentExpiry, PAYMENTS, FIVE_YEARS_DAYS - 1)).toEqual([]);
  expect(await sweep(service, PaymentExpiry, PAYMENTS, FIVE_YEARS_DAYS + 3, hold)).toEqual([quietKey]);
  expect((await erasureOf(quiet)).status).toBe('none');

  expect(await sweep(service, AccessExpiry, ACCESSES, FIVE_YEARS_DAYS + 3)).toEqual([payerKey]);
  expect(await accessesOf(payer)).toEqual([]);
  expect(await accessesOf(held)).toHaveLength(1);
  expect(await sweep(service, PaymentExpiry, PAYMENTS, FIVE_YEARS_DAYS + 3)).toEqual([payerKey]);
  await eventually(async () => expect((await erasureOf(payer)).status).toBe('erased'));
  const payment = await service.call(finance, `GET /v1/payments/${history.payment.id}`);
  expect(payment).toMatchObject({ amountMinor: 1_500, refundedMinor: 1_500, userId: null });
  expect((await erasureOf(held)).status).toBe('none');
}
