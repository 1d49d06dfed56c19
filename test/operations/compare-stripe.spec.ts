import type { Comparison } from '#oversight/operations';
import { StripeDouble } from '../../libs/spending/providers/test/stripe-double.js';
import { stripePayer } from '../providers/payers.js';
import { changePolicy, NO_VELOCITY_LIMIT, stockDirectory } from '../support/payer.js';
import { Service, times } from '../support/service.js';
import { beside, refused, run } from './support.js';

jest.setTimeout(120_000);

const stripe = new StripeDouble();
let old: Service;

beforeAll(async () => {
  await stripe.start();
  old = await Service.create({ env: stripe.environment() });
  await stockDirectory(old);
  await changePolicy(old, NO_VELOCITY_LIMIT, { autoDailyMinor: 100_000 });
});
afterAll(async () => {
  await old.destroy();
  await stripe.stop();
});

it('finds every lost charge at a provider that lists them in pages, and does not resume without its answer', async () => {
  const payer = await stripePayer(old, 'pm_card', 'CNY');
  await payer.confirm(await payer.pay(500));
  await run(old, 'backup', '--out', beside(old, 'backup'), '--include-key');
  const lost = await times(105, (index) => payer.pay(400 + index));
  const charged = stripe.books().slice(1);
  expect(charged).toHaveLength(lost.length);

  const restored = new Service(beside(old, 'restored'), old.keys, old.env);
  await run(restored, 'restore', beside(old, 'backup'));
  const { differences, uncompared } = JSON.parse(await run(restored, 'compare', '--json')) as Comparison;
  expect(differences.map(({ paymentId }) => paymentId).sort()).toEqual(lost.map(({ id }) => id).sort());
  expect(uncompared).toEqual([]);

  await stripe.stop();
  expect(await restored.cli('resume', '--accept', '105')).toMatchObject(refused('provider'));
  await stripe.start();
});
