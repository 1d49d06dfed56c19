import { Payer, stockDirectory } from '../support/payer.js';
import { eventually, Service } from '../support/service.js';

let service: Service;

beforeAll(async () => {
  service = await Service.create();
  await stockDirectory(service);
});
afterAll(() => service.destroy());

async function challenged() {
  const payer = await Payer.create(service);
  await payer.useMethod('authenticate');
  const payment = await payer.confirm(await payer.pay(5_000));
  const answer = (word: string) => fetch(`${payment.actionUrl!}?answer=${word}`, { redirect: 'manual' });
  const reaches = (status: string) => eventually(async () => expect((await payer.get(payment)).status).toBe(status));
  return { payer, payment, answer, reaches };
}

it('gives the user alone a page that stands in for 3-D Secure, and charges once when they pass', async () => {
  const { payer, payment, answer, reaches } = await challenged();
  expect(await service.call(service.keys.orchestrator, `GET /v1/payments/${payment.id}`)).not.toHaveProperty(
    'actionUrl',
  );
  expect(await (await fetch(payment.actionUrl!)).text()).toContain('50.00');
  expect((await fetch(`${service.url}/v1/sandbox/challenges/${payment.id}?answer=pass`)).status).toBe(404);
  expect((await answer('maybe')).status).toBe(400);
  expect(await payer.charges()).toEqual([]);

  for (const word of ['pass', 'pass', 'fail'])
    expect((await answer(word)).headers.get('location')).toBe(payment.approvalUrl);
  await reaches('executed');
  expect(await payer.charges()).toHaveLength(1);
  expect((await payer.refund(payment, 100)).body.status).toBe('refunded');
});

it('fails the payment when the user fails the check', async () => {
  const { payer, answer, reaches } = await challenged();
  await answer('fail');
  await answer('pass');
  await reaches('failed');
  expect(await payer.charges()).toEqual([]);
});

it('charges nothing through the link of a payment that a freeze has cancelled', async () => {
  const { payer, answer, reaches } = await challenged();
  await payer.call('POST /v1/me/freeze');
  await reaches('cancelled');
  await answer('pass');
  expect(await payer.charges()).toEqual([]);
});
