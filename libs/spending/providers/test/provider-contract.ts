import { inspect } from 'node:util';
import type { Eligibility } from '../src/eligibility.js';
import { MAX_NEWS_BYTES, type NewsSource } from '../src/news.js';
import type { ChargeOrder, Provider } from '../src/provider.js';
import type { Records } from '../src/records.js';
import type { Booked, Delivery, HttpDouble } from './http-double.js';
import { DAY, Executor, MINUTE, refundOrder } from './orders.js';

export interface Subject {
  provider: Provider;
  order: (changes?: Partial<ChargeOrder>) => ChargeOrder;
  decliningMethod: string;
  books: () => Booked[] | Promise<Booked[]>;
}

export interface RemoteSubject extends Subject {
  provider: Provider & NewsSource & Records & Eligibility;
  double: HttpDouble;
}

/** Moves the time of the adapter, its SDK and the double alike, until the test ends. */
export function movableTime() {
  afterEach(() => jest.restoreAllMocks());
  return (ms: number) => void jest.spyOn(Date, 'now').mockReturnValue(Date.now() + ms);
}

export async function readAll(source: NewsSource, deliveries: Delivery[]) {
  return (await Promise.all(deliveries.map(({ body, headers }) => source.readNews(body, headers)))).flat();
}

const booked = ({ paymentId, amountMinor }: ChargeOrder, refunded = 0) => [
  { paymentId, amount: amountMinor, refunded },
];
const succeeded = { status: 'succeeded', providerRef: expect.any(String) };
const times = <T>(count: number, work: () => Promise<T>) => Promise.all(Array.from({ length: count }, work));

/** What the executor relies on from every provider. */
export function providerContract(subject: () => Subject) {
  describe('the provider contract', () => {
    const pass = movableTime();
    let s: Subject, executor: Executor, order: ChargeOrder;
    beforeEach(() => {
      s = subject();
      executor = new Executor(s.provider);
      order = s.order();
    });

    it('charges once, however often and however late it is asked', async () => {
      const first = await executor.charge(order);
      expect(first).toEqual(succeeded);
      expect(await executor.charge(order)).toEqual(first);
      pass(3 * DAY);
      expect(await executor.charge(order)).toEqual(first);
      expect(await s.books()).toEqual(booked(order));
    });

    it('charges once when several instances ask at once', async () => {
      const outcomes = await times(5, () => executor.charge(order));
      expect(outcomes).toEqual(Array(5).fill(await executor.charge(order)));
      expect(await s.books()).toEqual(booked(order));
    });

    it('keeps a decline final, even if the method would now pay', async () => {
      const declined = { ...order, route: { ...order.route, method: s.decliningMethod } };
      const outcome = await executor.charge(declined);
      expect(outcome).toEqual({ status: 'failed', code: expect.stringMatching(/^[a-z_]+$/) });
      expect((await executor.charge(order)).status).toMatch(/failed|cancelled/);
      pass(3 * DAY);
      expect((await executor.charge(order)).status).toMatch(/failed|cancelled/);
      expect(await s.books()).toEqual([]);
    });

    it('cancels an authorization that went stale in an outage, and never charges it afterwards', async () => {
      pass(60 * MINUTE);
      expect(await executor.cancel(order)).toEqual({ status: 'cancelled' });
      expect(await executor.cancel(order)).toEqual({ status: 'cancelled' });
      expect(await executor.charge(order)).toEqual({ status: 'cancelled' });
      expect(await s.books()).toEqual([]);
    });

    it.each([0, 3 * DAY])('answers a cancellation %d ms after the charge with the charge', async (ms) => {
      const { providerRef } = await executor.paid(order);
      pass(ms);
      expect(await executor.cancel(order)).toEqual({ status: 'succeeded', providerRef });
      expect(await s.provider.cancel(order)).toEqual({ status: 'succeeded', providerRef });
      expect(await s.books()).toEqual(booked(order));
    });

    it('agrees with its books when a charge and a cancellation race', async () => {
      const [charged, cancelled] = await Promise.all([executor.charge(order), executor.cancel(order)]);
      const paid = (await s.books()).length === 1;
      for (const { status } of [charged, cancelled])
        expect([paid ? 'succeeded' : 'cancelled', 'unknown']).toContain(status);
    });

    it('refunds once per id, however often and however late it is asked', async () => {
      const refund = refundOrder(await executor.paid(order), 500);
      const outcomes = await times(4, () => s.provider.refund(refund));
      pass(40 * DAY);
      const late = await s.provider.refund(refund);
      expect(late).toEqual(succeeded);
      expect(outcomes).toEqual(Array(4).fill(late));
      expect(await s.books()).toEqual(booked(order, 500));
    });

    it('answers the cancellation of a refund that was made with the refund, and of any other by making none', async () => {
      const charge = await executor.paid(order);
      const [made, unsent] = [refundOrder(charge, 500), refundOrder(charge, 300)];
      const outcome = await s.provider.refund(made);
      const stoppedAt = Date.now();
      pass(2 * DAY);
      expect(await s.provider.cancelRefund(made, stoppedAt)).toEqual(outcome);
      expect(await s.provider.cancelRefund(unsent, stoppedAt)).toEqual({ status: 'cancelled' });
      expect(await s.books()).toEqual(booked(order, 500));
    });

    it('refunds in equal parts up to the whole, and no further', async () => {
      const charge = await executor.paid(order);
      const last = refundOrder(charge, 995);
      expect(await s.provider.refund(refundOrder(charge, 995))).toEqual(succeeded);
      expect((await s.provider.refund(refundOrder(charge, 996))).status).toBe('failed');
      expect(await s.provider.refund(last)).toEqual(succeeded);
      expect((await s.provider.refund(refundOrder(charge, 1))).status).toBe('failed');
      pass(2 * DAY);
      expect(await s.provider.refund(last)).toEqual(succeeded);
      expect(await executor.cancel(order)).toEqual(succeeded);
      expect(await s.books()).toEqual(booked(order, 1990));
    });
  });
}

/** The rest of the contract, for a provider that is reached over a network. */
export function remoteProviderContract(subject: () => RemoteSubject) {
  providerContract(subject);

  describe('the contract of a remote provider', () => {
    const pass = movableTime();
    let s: RemoteSubject, executor: Executor, order: ChargeOrder;
    beforeEach(() => {
      s = subject();
      executor = new Executor(s.provider);
      order = s.order();
    });
    const faults = ['lose_request', 'lose_reply', 'rate_limit', 'server_error'] as const;
    const news = () => readAll(s.provider, s.double.takeDeliveries());

    it.each(faults)('takes %s on a charge as unknown, and then charges once', async (fault) => {
      s.double.break('charge', fault);
      expect((await executor.charge(order)).status).toBe('unknown');
      s.double.heal();
      expect(await executor.charge(order)).toEqual(succeeded);
      expect(await s.books()).toEqual(booked(order));
    });

    it.each(faults)('takes %s on a refund as unknown, and refunds once days later', async (fault) => {
      const refund = refundOrder(await executor.paid(order), 500);
      s.double.break('refund', fault);
      expect((await s.provider.refund(refund)).status).toBe('unknown');
      s.double.heal();
      pass(3 * DAY);
      expect(await s.provider.refund(refund)).toEqual(succeeded);
      expect(await s.books()).toEqual(booked(order, 500));
    });

    it.each(faults)('promises no cancellation through %s', async (fault) => {
      await executor.paid(order);
      pass(60 * MINUTE);
      s.double.break('read', fault);
      s.double.break('cancel', fault);
      expect((await executor.cancel(order)).status).toBe('unknown');
      expect((await s.provider.cancel(order)).status).toBe('unknown');
    });

    it('does not call a refund cancelled while a stalled request could still make it', async () => {
      const refund = refundOrder(await executor.paid(order), 500);
      const hold = s.double.hold('refund');
      const stalled = s.provider.refund(refund);
      await hold.reached;
      const stoppedAt = Date.now();
      pass(9 * MINUTE);
      expect((await s.provider.cancelRefund(refund, stoppedAt)).status).toBe('unknown');
      hold.release();
      await stalled;
      expect(await s.provider.cancelRefund(refund, stoppedAt)).toEqual(succeeded);
    });

    it('sends no refund long after the log was read, which may have stopped it since', async () => {
      const refund = { ...refundOrder(await executor.paid(order), 500), checkedAt: Date.now() };
      pass(11 * MINUTE);
      expect(await s.provider.refund(refund)).toEqual({ status: 'unknown', code: 'stalled' });
      expect(await s.books()).toEqual(booked(order));
    });

    it('names a rate limit', async () => {
      s.double.break('charge', 'rate_limit');
      expect(await executor.charge(order)).toEqual({ status: 'unknown', code: 'rate_limited' });
    });

    it('does not let a stalled request charge after a cancellation', async () => {
      const hold = s.double.hold('charge');
      const stalled = executor.charge(order);
      await hold.reached;
      pass(30 * MINUTE);
      expect(await executor.cancel(order)).toEqual({ status: 'cancelled' });
      hold.release();
      expect((await stalled).status).toMatch(/unknown|cancelled/);
      expect(await s.books()).toEqual([]);
    });

    it.each([MINUTE, 2 * DAY])('does not let a request stalled for %d ms charge after recovery has', async (ms) => {
      const hold = s.double.hold('charge');
      const stalled = executor.charge(order);
      await hold.reached;
      await executor.paid(order);
      pass(ms);
      hold.release();
      expect((await stalled).status).toMatch(/unknown|succeeded/);
      expect(await s.books()).toEqual(booked(order));
    });

    it('refuses an order that it cannot charge, without a call', async () => {
      const orders = [
        s.order({ currency: 'UGX' }),
        s.order({ amountMinor: 1_000_000_000_000 }),
        s.order({ route: { ...order.route, method: '4242424242424242' } }),
      ];
      expect(await Promise.all(orders.map((each) => s.provider.charge(each)))).toEqual(
        ['currency_not_supported', 'amount_too_large', 'card_number_refused'].map((code) => ({
          status: 'failed',
          code,
        })),
      );
      expect(await s.provider.cancel(orders[2]!)).toEqual({ status: 'cancelled' });
      expect(s.double.calls).toEqual([]);
    });

    it.each([
      '4242424242424242',
      '4242 4242 4242 4242',
      '3782-822463-10005',
      '6222021234567890123',
      'pm_4242424242424242',
      'pm_4242_4242_4242_4242',
      '４２４２４２４２４２４２４２４２',
      '4242424242424242 12/29 123',
    ])('refuses %s as a card number in any reference, and does not repeat it', (card) => {
      expect(s.provider.checkReferences(order.route)).toBeUndefined();
      for (const field of ['method', 'customer', 'destination']) {
        const refusal = s.provider.checkReferences({ ...order.route, [field]: card });
        expect(refusal).toMatchObject({ kind: 'invalid', code: 'card_number_refused', details: { field } });
        expect(refusal!.message).not.toMatch(/\d/);
      }
    });

    it.each(['', 'my card', 'pm_1/../refunds'])('refuses "%s" as a method', (method) => {
      expect(s.provider.checkReferences({ ...order.route, method })?.code).toBe('invalid_reference');
    });

    it('shows no key when it is logged', async () => {
      await executor.paid(order);
      expect(inspect(s.provider, { depth: 9 }) + JSON.stringify(s.provider)).not.toMatch(/sk_|whsec_|PRIVATE/);
    });

    it('looks up without moving money, and tells absence from an outage', async () => {
      expect(await s.provider.lookUp(order)).toBeUndefined();
      expect(await s.provider.lookUp(refundOrder(order, 500))).toBeUndefined();
      expect(s.double.calls.filter(({ operation }) => operation !== 'read')).toEqual([]);

      const charge = await executor.paid(order);
      const { paymentId, providerRef, currency } = charge;
      const refund = refundOrder(charge, 500);
      expect(await s.provider.lookUp(refund)).toBeUndefined();
      const outcome = await s.provider.refund(refund);
      expect(await s.provider.lookUp({ ...refund, amountMinor: 1 })).toEqual({
        ...{ kind: 'refund', paymentId, refundId: refund.refundId, providerRef: expect.any(String) },
        ...{ amountMinor: 500, currency, outcome },
      });
      for (const known of [charge, { ...order, amountMinor: 1 }]) {
        expect(await s.provider.lookUp(known)).toEqual({
          ...{ kind: 'charge', paymentId, providerRef, amountMinor: 1990, currency },
          outcome: { status: 'succeeded', providerRef },
        });
      }
      for (const fault of faults) {
        s.double.break('read', fault);
        await expect(s.provider.lookUp(order)).rejects.toMatchObject({ kind: 'unavailable' });
      }
    });

    it('tells of a charge whose reply was lost', async () => {
      s.double.break('charge', 'lose_reply');
      await executor.charge(order);
      const { paymentId, amountMinor, currency } = order;
      expect(await news()).toEqual([
        { kind: 'charge', paymentId, amountMinor, currency, providerRef: expect.any(String), outcome: succeeded },
      ]);
    });

    it('tells the same of duplicated and reordered deliveries, after a full refund too', async () => {
      const charge = await executor.paid(order);
      const refunds = [refundOrder(charge, 490), refundOrder(charge, 1500)];
      for (const refund of refunds) await s.provider.refund(refund);
      const deliveries = s.double.takeDeliveries();
      const told = await readAll(s.provider, [...deliveries.toReversed(), ...deliveries]);
      const facts = new Map(told.map((each) => [JSON.stringify(each), each]));
      expect([...facts.values()].sort((a, b) => a.amountMinor - b.amountMinor)).toMatchObject([
        ...refunds.map(({ refundId, amountMinor }) => ({ kind: 'refund', refundId, amountMinor, outcome: succeeded })),
        { kind: 'charge', paymentId: order.paymentId, outcome: succeeded },
      ]);
    });

    it("tells nothing of the host's other sales", async () => {
      s.double.refundInDashboard(s.double.sellElsewhere(5000), 100);
      const deliveries = s.double.takeDeliveries();
      expect(deliveries.length).toBeGreaterThan(1);
      expect(await readAll(s.provider, deliveries)).toEqual([]);
    });

    it('tells of a refund of our payment that was made in the dashboard', async () => {
      s.double.refundInDashboard((await executor.paid(order)).providerRef, 300);
      expect((await news()).filter(({ kind }) => kind === 'refund')).toMatchObject([
        { paymentId: order.paymentId, amountMinor: 300, outcome: succeeded },
      ]);
    });

    it('refuses a delivery that is altered, unsigned or too large, without a call', async () => {
      await executor.paid(order);
      const { body, headers } = s.double.takeDeliveries().at(-1)!;
      const calls = s.double.calls.length;
      const altered = Buffer.from(body.toString().replace('pay_0', 'pay_1'));
      for (const bad of [altered, Buffer.alloc(0), Buffer.from('{"type":"%"}')]) {
        for (const sent of [headers, {}]) {
          await expect(s.provider.readNews(bad, sent)).rejects.toMatchObject({ code: 'invalid_signature' });
        }
      }
      const large = Buffer.alloc(MAX_NEWS_BYTES + 1);
      await expect(s.provider.readNews(large, headers)).rejects.toMatchObject({ kind: 'too_large' });
      expect(s.double.calls).toHaveLength(calls);
    });

    it('asks for a delivery again when the provider cannot be read', async () => {
      await executor.paid(order);
      s.double.break('read', 'rate_limit');
      await expect(news()).rejects.toMatchObject({ kind: 'unavailable', code: 'rate_limited' });
    });
  });
}
