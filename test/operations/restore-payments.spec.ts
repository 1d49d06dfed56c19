import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Comparison } from '#oversight/operations';
import type { Allowance, AuthorizationView, PaymentView } from '#spending/payments';
import { AGREEMENTS, AlipayDouble } from '../../libs/spending/providers/test/alipay-double.js';
import { StripeDouble } from '../../libs/spending/providers/test/stripe-double.js';
import { alipayPayer, stripePayer } from '../providers/payers.js';
import { projecting, totals } from '../support/books.js';
import { changePolicy, codesOf, NO_VELOCITY_LIMIT, Payer, stockDirectory } from '../support/payer.js';
import { eventually, Service } from '../support/service.js';
import { openTask } from '../support/tasks.js';
import { beside, refused, run, signIn, signInAfterResume } from './support.js';

jest.setTimeout(180_000);

const PROVIDERS = ['sandbox', 'stripe', 'alipay', 'external'] as const;

interface Case {
  payer: Payer;
  /** Paid before the backup, and partly refunded both before and after it. */
  kept: PaymentView;
  /** Paid after the backup, and partly refunded. */
  lost: PaymentView;
  /** Waiting at the backup, and confirmed after it. */
  confirmed: PaymentView;
}

const [stripe, alipay] = [new StripeDouble(), new AlipayDouble()];
const cases = {} as Record<(typeof PROVIDERS)[number], Case>;
const hostRecords: object[] = [];
let old: Service, restored: Service, records: string;
let open: PaymentView[];
let unmarked: Payer, unmarkedPayment: PaymentView, newcomersPayment: PaymentView;

/** Plays the host's checkout, where that is the payment's provider. */
async function charged(payment: PaymentView) {
  if (payment.provider !== 'external') return payment;
  const { app } = old.keys;
  const signed = await old.call<AuthorizationView>(app, `GET /v1/payments/${payment.id}/authorization`);
  const { authorization, paymentId, merchantId, amountMinor, currency, reference } = signed;
  await old.call(app, 'POST /v1/authorizations/redeem', { authorization, merchantId, amountMinor, currency });
  const providerRef = `charge-${hostRecords.length}`;
  hostRecords.push({ paymentId, merchantId, amountMinor, currency, reference, providerRef, at: new Date() });
  return old.call<PaymentView>(app, `POST /v1/payments/${paymentId}/outcome`, { status: 'succeeded', providerRef });
}

async function refund(payer: Payer, payment: PaymentView, amountMinor: number, key?: string) {
  const { service } = payer;
  const { id, status } = (await payer.refund(payment, amountMinor, { key })).body;
  if (payment.provider !== 'external' || status !== 'processing') return status;
  const providerRef = `refund-${hostRecords.length}`;
  hostRecords.push({ paymentId: payment.id, refundId: id, amountMinor, currency: 'CNY', providerRef, at: new Date() });
  const outcome = { status: 'succeeded', providerRef };
  return (await service.call<{ status: string }>(service.keys.app, `POST /v1/refunds/${id}/outcome`, outcome)).status;
}

async function payerAt(provider: string) {
  if (provider === 'stripe') return stripePayer(old, 'pm_card', 'CNY');
  if (provider === 'alipay') return alipayPayer(old, AGREEMENTS.succeeds);
  const payer = await Payer.create(old);
  if (provider === 'external') await payer.useMethod(undefined, provider);
  return payer;
}

async function payInTask(payer: Payer, amountMinor: number, reference: string) {
  const { token } = await openTask(payer, { utterance: `付${amountMinor / 100}元` });
  const body = { merchantId: 'video', amountMinor, currency: 'CNY', reference };
  return payer.service.request<PaymentView>(token, 'POST /v1/payments', body);
}

const compare = async (...flags: string[]) =>
  JSON.parse(await run(restored, 'compare', '--json', ...flags)) as Comparison;

beforeAll(async () => {
  await Promise.all([stripe.start(), alipay.start()]);
  const env = { ...stripe.environment(), ...alipay.environment(), DEFAULT_PROVIDER: 'sandbox' };
  old = await Service.create({ env });
  await stockDirectory(old);
  await changePolicy(old, NO_VELOCITY_LIMIT, { autoDailyMinor: 100_000 });
  await old.call(old.keys.admin, 'PUT /v1/merchants/video', {
    name: 'The video',
    category: 'digital',
    trusted: true,
    accounts: { stripe: 'acct_video' },
  });
  for (const provider of PROVIDERS) {
    const payer = await payerAt(provider);
    const kept = await charged(await payer.confirm(await payer.pay(1_000)));
    await refund(payer, kept, 450);
    cases[provider] = { payer, kept, lost: kept, confirmed: await payer.pay(600, { merchantId: 'books' }) };
  }
  unmarked = await payerAt('stripe');
  await unmarked.confirm(await unmarked.pay(500));
  await run(old, 'backup', '--out', beside(old, 'backup'), '--include-key');

  for (const each of Object.values(cases)) {
    each.lost = await charged((await payInTask(each.payer, 900, 'order-1')).body);
    each.confirmed = await charged(await each.payer.confirm(each.confirmed));
    await refund(each.payer, each.kept, 450, 'second');
    await refund(each.payer, each.lost, 400);
  }
  unmarkedPayment = await unmarked.pay(800, { reference: 'order-1' });
  // As an earlier release would have sent it.
  stripe.account.charges.at(-1)!.metadata = { ledger: 'countersign', paymentId: unmarkedPayment.id };
  newcomersPayment = await Payer.create(old).then(async (payer) => payer.confirm(await payer.pay(700)));
  const slowPayers = [
    await stripePayer(old, 'pm_authenticate', 'CNY'),
    await alipayPayer(old, AGREEMENTS.asynchronous),
  ];
  open = await Promise.all(slowPayers.map(async (payer) => payer.confirm(await payer.pay(650))));
  expect(open.map(({ status }) => status)).toEqual(['processing', 'processing']);
  await old.stop();

  records = beside(old, 'host.jsonl');
  writeFileSync(records, hostRecords.map((record) => `${JSON.stringify(record)}\n`).join(''));
  restored = new Service(beside(old, 'restored'), old.keys, env);
  await run(restored, 'restore', beside(old, 'backup'), '--sandbox', join(old.data, 'sandbox.db'));
  await restored.start();
});
afterAll(async () => {
  await restored.destroy();
  await old.destroy();
  await Promise.all([stripe.stop(), alipay.stop()]);
});

it("does not resume while the host's records are unread, or Alipay will not list its own", async () => {
  alipay.refusesLists = true;
  const { differences, uncompared } = await compare();
  expect(uncompared).toEqual(['alipay', 'external']);
  const accept = ['resume', '--accept', String(differences.length)];
  expect(await restored.cli(...accept, '--without-records', 'alipay')).toMatchObject(
    refused('--records external=FILE'),
  );
  alipay.refusesLists = false;
});

it('names the line of a record that it cannot use', async () => {
  const bad = beside(old, 'bad.jsonl');
  writeFileSync(bad, `\n${JSON.stringify({ ...hostRecords[0], amountMinor: 1.5 })}\n`);
  expect(await restored.cli('compare', '--records', `external=${bad}`)).toMatchObject(refused('Line 2'));
});

it('lists two charges and two refunds for each provider, and resumes', async () => {
  const { differences, uncompared } = await compare('--records', `external=${records}`);
  expect(uncompared).toEqual([]);
  for (const { payer } of Object.values(cases)) {
    const own = differences.filter(({ userId }) => userId === payer.userId);
    expect(own.map(({ kind, amountMinor, inLog }) => `${kind} ${amountMinor} ${inLog}`).sort()).toEqual([
      'charge 600 needs_confirmation',
      'charge 900 absent',
      'refund 400 absent',
      'refund 450 absent',
    ]);
  }
  await run(restored, 'resume', '--accept', '20', '--records', `external=${records}`);
  await projecting(restored);
});

describe.each(PROVIDERS)('what was lost of the payments through %s', (provider) => {
  let payer: Payer;
  beforeAll(async () => {
    payer = await signInAfterResume(restored, cases[provider].payer);
  });

  it('is back as payments that count against the limits', async () => {
    const { lost, confirmed } = cases[provider];
    const { merchantId, reference, providerRef } = lost;
    const back = await payer.get(lost);
    expect(back).toMatchObject({ status: 'executed', amountMinor: 900, merchantId, reference, provider, providerRef });
    expect(codesOf(back)).toEqual(['recovered_after_restore']);
    expect(await payer.get(confirmed)).toMatchObject({ status: 'executed', merchantId: 'books' });
    const [yuan] = (await payer.call<Allowance>('GET /v1/me/limits')).currencies;
    expect(yuan!.limits.dailyMinor - yuan!.remaining.dailyMinor).toBe(1_000 + 900 + 600);
    const listed = await restored.all<PaymentView>(restored.keys.finance, `/v1/payments?userId=${payer.userId}`);
    expect(listed.map(({ status }) => status)).toEqual(['executed', 'executed', 'executed']);
  });

  it('holds its order against a new task and a new key, after the user has confirmed something else', async () => {
    await payer.confirm(await payer.pay(550));
    expect(await payInTask(payer, 900, 'order-1')).toMatchObject({ status: 409, body: { code: 'reference_conflict' } });
    expect((await payer.pay(900, { reference: 'order-1' })).id).toBe(cases[provider].lost.id);
    expect(codesOf(await payer.pay(900, { reference: undefined }))).toContain('possible_duplicate');
  });

  it('can be refunded, but not beyond what the lost refunds have left', async () => {
    const { lost, kept } = cases[provider];
    expect((await payer.refund(kept, 101)).body.code).toBe('refund_exceeds_payment');
    expect((await payer.refund(lost, 501)).body.code).toBe('refund_exceeds_payment');
    expect(await refund(payer, lost, 500)).toBe('refunded');
    expect((await payer.request('POST /v1/me/export')).status).toBe(200);
  });
});

it("has charged each order once, and takes a refund back from the merchant's Stripe account", () => {
  const ofLost = (books: { paymentId?: string; amount: number }[]) => books.filter(({ amount }) => amount === 900);
  expect(ofLost(stripe.books())).toMatchObject([{ paymentId: cases.stripe.lost.id, refunded: 900 }]);
  expect(ofLost(alipay.books())).toMatchObject([{ paymentId: cases.alipay.lost.id, refunded: 900 }]);
  expect(stripe.account.refunds.at(-1)!.transfer_reversal).not.toBeNull();
});

it('answers the retry of a lost refund with that refund', async () => {
  const { payer, kept } = cases.stripe;
  const retry = await (await signIn(restored, payer)).refund(kept, 450, { key: 'second' });
  expect([retry.body.status, retry.headers.get('idempotent-replayed')]).toEqual(['refunded', 'true']);
});

it('asks before paying the same amount again when the provider does not know the order', async () => {
  const payer = await signIn(restored, unmarked);
  expect(await payer.get(unmarkedPayment)).toMatchObject({ status: 'executed', merchantId: 'unknown' });
  await payer.confirm(await payer.pay(510));
  const retry = (await payInTask(payer, 800, 'order-1')).body;
  expect([retry.status, codesOf(retry)]).toEqual(['needs_confirmation', ['possible_duplicate']]);
  expect((await payer.pay(810)).status).toBe('executed');
});

it('cancels the lost charges that were still open, so that they cannot be paid unseen', async () => {
  for (const { id } of open) {
    const statusOf = async () =>
      (await restored.call<PaymentView>(restored.keys.finance, `GET /v1/payments/${id}`)).status;
    await eventually(async () => expect(await statusOf()).toBe('cancelled'));
  }
  expect(() => alipay.settle(open[1]!.id)).toThrow('TRADE_STATUS_ERROR');
});

it('refunds the payment of a user whom the backup lacks', async () => {
  const { body } = await new Payer(restored, '', '').refund(newcomersPayment, 700);
  expect(body.status).toBe('refunded');
});

it('books what came back, and replays it', async () => {
  for (const book of ['live', 'sandbox'])
    expect((await totals(restored, `book=${book}&by=merchant`)).books).toMatchObject([{ paidMinor: 2 * 600 }]);
  await run(restored, 'audit', 'replay');
});
