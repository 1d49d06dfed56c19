import { join } from 'node:path';
import { connectSqlite } from '#core/database';
import type { PaymentView, SpendingView } from '#spending/payments';
import { changePolicy, type Charge, NO_VELOCITY_LIMIT, Payer, stockDirectory } from '../support/payer.js';
import { eventually, NEW_PROCESS, Service, times } from '../support/service.js';

let service: Service;

async function start(flags: string[], env = {}) {
  service = await Service.create({ env, flags });
  await stockDirectory(service);
  await changePolicy(service, NO_VELOCITY_LIMIT, { autoDailyMinor: 1e9 });
}

const count = (payments: PaymentView[], wanted: string) => payments.filter(({ status }) => status === wanted).length;

describe.each([
  ['running', []],
  ['paused', ['--no-projections']],
])('with projections %s', (_, flags) => {
  beforeAll(() => start(flags));
  afterAll(() => service.destroy());

  it.each([
    ['one key', 'one'],
    ['fresh keys', undefined],
  ])('200 retries at once under %s charge once', async (__, key) => {
    const payer = await Payer.regular(service);
    const body = payer.body(900);
    const replies = await times(200, () => payer.send(body, { key }));
    expect(new Set(replies.map((reply) => reply.body.id)).size).toBe(1);
    expect(replies.map(({ status }) => status).sort()).toEqual([...Array<number>(199).fill(200), 201]);
    expect(await payer.charges()).toHaveLength(2);
  });

  it.each([['dailyMinor'], ['monthlyMinor']])('200 payments at once never pass %s', async (limit) => {
    const payer = await Payer.regular(service);
    await payer.call('PUT /v1/me/limits/CNY', { limits: { [limit]: 100 + 57 * 900 + 899 } });
    const payments = await times(200, () => payer.pay(900));
    expect([count(payments, 'executed'), count(payments, 'rejected')]).toEqual([57, 143]);
    expect(await payer.charges()).toHaveLength(58);
  });

  it('two 60% refunds at once pay out one', async () => {
    const payer = await Payer.regular(service);
    const payment = await payer.pay(1_000);
    const replies = await times(2, () => payer.refund(payment, 600));
    expect(replies.map(({ body }) => body.code ?? body.status).sort()).toEqual(['refund_exceeds_payment', 'refunded']);
    expect(await payer.charges()).toContainEqual(
      expect.objectContaining({ paymentId: payment.id, refundedMinor: 600 }),
    );
  });

  it('a confirmation racing a decline has one winner', async () => {
    const payer = await Payer.create(service);
    const held = await payer.pay(2_000);
    await times(20, (index) =>
      index % 2 ? payer.request(`POST /v1/payments/${held.id}/decline`) : payer.tryConfirm(held),
    );
    expect(['declined 0', 'executed 1']).toContain(
      `${(await payer.get(held)).status} ${(await payer.charges()).length}`,
    );
  });
});

describe('across restarts', () => {
  beforeAll(() => start([], NEW_PROCESS));
  afterAll(() => service.destroy());

  /** Keeps 32 payments in flight, and stops the service once `acknowledgements` have come back. */
  async function loadUntilStopped(payers: Payer[], acknowledgements: number, signal: NodeJS.Signals) {
    const sent = new Map<string, { body: object; reply?: PaymentView }>();
    let [answered, stopped] = [0, Promise.resolve<number | null | undefined>(undefined)];
    await times(32, async (lane) => {
      for (let turn = 0; turn < acknowledgements; turn++) {
        const payer = payers[(lane + turn) % payers.length]!;
        const body = payer.body(1 + ((lane * 31 + turn) % 1_000));
        const reply = await payer.send(body, { key: body.reference }).catch(() => undefined);
        sent.set(body.reference, { body, reply: reply?.body });
        if (!reply) return;
        if (++answered === acknowledgements) stopped = service.stop(signal);
      }
    });
    return { sent, exitCode: await stopped };
  }

  async function expectBooksToAgree() {
    const payments = await eventually(async () => {
      const all = await service.all<PaymentView>(service.keys.finance, '/v1/payments?limit=1000');
      expect(count(all, 'processing')).toBe(0);
      return all.filter(({ status }) => status === 'executed');
    });
    const charges = await service.all<Charge>(service.keys.finance, '/v1/sandbox/charges?limit=1000');
    expect(charges.map(({ paymentId, amountMinor }) => `${paymentId} ${amountMinor}`).sort()).toEqual(
      payments.map(({ id, amountMinor }) => `${id} ${amountMinor}`).sort(),
    );
    const spending = await service.all<SpendingView>(service.keys.finance, '/v1/spending');
    const total = (rows: { amountMinor: number }[]) => rows.reduce((sum, { amountMinor }) => sum + amountMinor, 0);
    expect(total(spending)).toBe(total(charges));
    return new Set(payments.map(({ id }) => id));
  }

  it("kill -9 under load loses no acknowledged payment, and the sandbox's books equal the ledger", async () => {
    const payers = await times(8, () => Payer.regular(service));
    await payers[0]!.useMethod('timeout_after_charge');
    await payers[1]!.useMethod('timeout_before_charge');
    for (const acknowledgements of [150, 333]) {
      const { sent } = await loadUntilStopped(payers, acknowledgements, 'SIGKILL');
      await service.start();

      const executed = await expectBooksToAgree();
      const acknowledged = [...sent.values()].flatMap(({ reply }) => reply?.id ?? []);
      expect(acknowledged.length).toBeGreaterThanOrEqual(acknowledgements);
      expect(acknowledged.filter((id) => !executed.has(id))).toEqual([]);
      for (const [key, { body, reply }] of sent) {
        const retried = await payers[0]!.send(body, { key });
        expect(reply ? [retried.status, retried.body.id] : retried.status < 300).toEqual(
          reply ? [200, reply.id] : true,
        );
      }
    }
    await expectBooksToAgree();
  }, 120_000);

  it('SIGTERM under load answers what has arrived and exits cleanly', async () => {
    const { sent, exitCode } = await loadUntilStopped(await times(4, () => Payer.regular(service)), 100, 'SIGTERM');
    expect(exitCode).toBe(0);
    expect(new Set([...sent.values()].flatMap(({ reply }) => reply?.status ?? []))).toEqual(new Set(['executed']));
    await service.start(['--no-jobs']);
    expect(await service.all(service.keys.finance, '/v1/payments?status=processing')).toEqual([]);
  });

  it('a rebuild, with the service up, gives identical read models', async () => {
    const payer = await Payer.regular(service);
    await payer.refund(await payer.pay(900), 400);
    await payer.pay(20_000);
    await payer.pay(100, { merchantId: 'casino' });
    const dump = async () => {
      await eventually(async () =>
        expect((await service.cli('projections', 'status')).stdout).toMatch(/^(\S+ +at (\d+) of \2\n)+$/),
      );
      const db = connectSqlite(join(service.data, 'read-models.db'), 'rebuildable');
      const names = db
        .prepare("select name from sqlite_master where type = 'table' and name not like '%migration%'")
        .pluck()
        .all() as string[];
      // Checkpoints hold leases, and a snapshot's bytes depend on whether it was offered or folded.
      const tables = names.filter((name) => !['checkpoints', 'snapshots'].includes(name));
      const rows = Object.fromEntries(
        tables.map((name) => [
          name,
          db
            .prepare(`select * from ${name}`)
            .all()
            .map((row) => JSON.stringify(row))
            .sort(),
        ]),
      );
      return { rows, db };
    };
    const before = await dump();
    for (const table of ['payments', 'refunds', 'spending', 'open_work', 'key_index', 'trail', 'feed'])
      expect(before.rows[table]).not.toEqual([]);
    before.db.exec('update payments set amount_minor = 1; delete from key_index').close();

    expect(await service.cli('projections', 'rebuild')).toMatchObject({ code: 0 });

    const after = await dump();
    after.db.close();
    expect(after.rows).toEqual(before.rows);
  });
});
