import type { Comparison } from '#oversight/operations';
import type { PaymentView } from '#spending/payments';
import { StripeDouble } from '../../libs/spending/providers/test/stripe-double.js';
import { stripePayer } from '../providers/payers.js';
import { type Payer, stockDirectory } from '../support/payer.js';
import { eventually, Service } from '../support/service.js';
import { beside, refused, run } from './support.js';

// Two charges are open at the backup, and are paid and partly refunded after it.

jest.setTimeout(120_000);

const stripe = new StripeDouble();
let old: Service, restored: Service;
let recent: PaymentView, early: PaymentView;

async function openCharge(): Promise<[Payer, PaymentView]> {
  const payer = await stripePayer(old, 'pm_authenticate', 'CNY');
  return [payer, await payer.confirm(await payer.pay(1_000))];
}

async function compare() {
  const { differences } = JSON.parse(await run(restored, 'compare', '--json')) as Comparison;
  return differences.map(({ kind, paymentId, inLog }) => `${kind} ${paymentId} ${inLog}`).sort();
}

beforeAll(async () => {
  await stripe.start();
  old = await Service.create({ env: stripe.environment() });
  await stockDirectory(old);
  const open = [await openCharge(), await openCharge()] as const;
  [[, recent], [, early]] = open;
  await run(old, 'backup', '--out', beside(old, 'backup'), '--include-key');
  for (const [payer, payment] of open) {
    await fetch(payment.actionUrl!, { redirect: 'manual' });
    await eventually(async () => expect(await payer.get(payment)).toMatchObject({ status: 'executed' }));
    expect((await payer.refund(payment, 400)).body).toMatchObject({ status: 'refunded' });
  }
  await old.stop();
  // As a bank debit that was begun days ago, which Stripe's list of the lost time leaves out.
  for (const made of [...stripe.account.intents, ...stripe.account.charges])
    if (made.metadata.paymentId === early.id) made.created -= 3 * 86_400;
  restored = new Service(beside(old, 'restored'), old.keys, old.env);
  await run(restored, 'restore', beside(old, 'backup'));
});
afterAll(async () => {
  await restored.destroy();
  await old.destroy();
  await stripe.stop();
});

it('lists an open charge that has a lost refund, since the refund cannot be recorded without it', async () => {
  expect(await compare()).toEqual(
    [`charge ${recent.id} processing`, `refund ${recent.id} absent`, `refund ${early.id} absent`].sort(),
  );
});

it('does not resume until the provider has said how an unlisted charge ended', async () => {
  const intent = stripe.account.intents.find(({ metadata }) => metadata.paymentId === early.id)!;
  intent.status = 'processing';
  expect(await restored.cli('resume', '--accept', '3')).toMatchObject(refused(`${early.id} has a refund`));
  intent.status = 'succeeded';
});

it('records both refunds, so that their money cannot be paid back again', async () => {
  await run(restored, 'resume', '--accept', String((await compare()).length));
  await restored.start();
  for (const { id } of [recent, early]) {
    const payment = await restored.call<PaymentView>(restored.keys.finance, `GET /v1/payments/${id}`);
    expect(payment).toMatchObject({ status: 'executed', refundedMinor: 400 });
  }
});
