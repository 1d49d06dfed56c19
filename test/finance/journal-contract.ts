import { CommandBus } from '@nestjs/cqrs';
import { parse } from 'csv-parse/sync';
import fc from 'fast-check';
import { CHART, type Dimension, JournalExport, type Selection } from '#books/journal';
import { PublishPolicy } from '#context/policy';
import { ReadModels } from '#core/projections';
import { DAY_MS, HOUR_MS } from '#core/time';
import { calendarSlice } from '../../libs/books/journal/src/domain/calendar.js';
import type { JournalTables } from '../../libs/books/journal/src/read-models/tables.js';
import { PeriodCloseJob } from '../../libs/books/periods/src/jobs.js';
import { closingOf } from '../support/books.js';
import { JournalRig, ORIGIN } from './journal-rig.js';

const SEED = 20_260_101;

export function journalContract(newEnvironment: () => Promise<Record<string, string>>) {
  let rig: JournalRig;
  beforeEach(async () => {
    rig = await JournalRig.start(await newEnvironment());
  }, 60_000);
  afterEach(() => rig.stop());

  async function totals(by: Dimension, selection: Selection = {}) {
    const items = [];
    for (let cursor: string | null | undefined; cursor !== null;) {
      const page = await rig.journal.totals({ by, ...selection, cursor, limit: 2 });
      items.push(...page.items);
      cursor = page.nextCursor;
    }
    return items;
  }

  const days = async () =>
    (await totals('day')).map(({ id, currencies }) => [id, currencies[0]?.paidMinor, currencies[0]?.feesMinor]);

  describe('the journal', () => {
    it("ends with the provider's balance that its statement has, and nothing left in clearing", async () => {
      const plain = await rig.pay(10_000);
      const passedOn = await rig.pay(4_000, { merchantId: 'shop', destination: 'acct_shop' });
      await rig.closing();
      await rig.follow(plain, { type: 'Refunded', amountMinor: 1_000 });
      await rig.follow(passedOn, { type: 'Refunded', amountMinor: 500 });
      await rig.follow(plain, { type: 'DisputeFundsWithdrawn', amountMinor: 2_000, feeMinor: 150 });
      await rig.follow(plain, { type: 'OutsideRefundRecorded', amountMinor: 300 });
      await rig.adjust(-300, { against: 'merchant_payable', concerns: plain });
      const rows = [
        { kind: 'payment', grossMinor: 14_000, feeMinor: 400, deductionMinor: 20 },
        { kind: 'payment', grossMinor: 9_000, feeMinor: 90, otherSales: true },
        { kind: 'refund', grossMinor: -1_800, feeMinor: -10 },
        { kind: 'transfer', grossMinor: -4_000 },
        { kind: 'transfer_reversal', grossMinor: 500 },
        { kind: 'dispute', grossMinor: -2_000, feeMinor: 150 },
        { kind: 'fee', grossMinor: -60 },
        { kind: 'payout', grossMinor: -7_000, feeMinor: 5 },
        { kind: 'other', grossMinor: 7 },
      ] as const;
      await rig.statement('2026-01-01T00:00Z', ...rows);

      expect(await rig.closing()).toEqual({
        'provider_balance:stripe CNY': 13_580 + 8_910 - 1_790 - 4_000 + 500 - 2_150 - 60 - 7_005 + 7,
        'bank CNY': 7_000,
        'merchant_payable CNY': -6_700,
        'other_sales CNY': -8_910,
        'provider_fees CNY': 455,
        'dispute_fees CNY': 150,
        'deductions CNY': 20,
        'suspense CNY': -7,
      });
      expect(await totals('merchant')).toMatchObject([
        { id: 'shop', currencies: [{ paidMinor: 4_000, refundedMinor: 500, paidOutMinor: 3_500, owedMinor: 0 }] },
        {
          id: 'video',
          currencies: [{ refundedMinor: 1_000, disputedMinor: 2_000, adjustedMinor: -300, owedMinor: 6_700 }],
        },
      ]);
    });

    it.each(['before', 'after'])('books once what was adjusted for %s the provider reported it', async (when) => {
      const idOf = (kind: string, digit: string) => `${kind}_${'1'.padStart(24, '0')}_${digit.repeat(24)}`;
      const [paymentId, refundId] = [idOf('pay', 'a'), idOf('ref', 'b')];
      const alert = { type: 'AlertRaised', code: 'late_refund_failure' };
      const steps = [
        [400, 'payment', paymentId, () => rig.pay(400, { paymentId }), 400],
        [-150, 'refund', refundId, () => rig.follow(paymentId, { type: 'Refunded', refundId, amountMinor: 150 }), 250],
        [
          150,
          'refund_failure',
          refundId,
          () => rig.follow(paymentId, { type: 'RefundFailed', refundId, amountMinor: 150 }, alert),
          400,
        ],
      ] as const;
      const owing = (minor: number) => ({ 'provider_balance:stripe CNY': minor, 'merchant_payable CNY': -minor });
      for (const [amountMinor, kind, id, report, owedMinor] of steps) {
        const about = { against: 'merchant_payable', concerns: paymentId, merchantId: 'video' };
        const adjust = () => rig.adjust(amountMinor, { ...about, standsInFor: { kind, id } });
        for (const step of when === 'before' ? [adjust, report] : [report, adjust]) {
          await step();
          expect(await rig.closing()).toEqual(owing(owedMinor));
        }
      }
      await rig.rebuild();
      expect(await rig.closing()).toEqual(owing(400));
    });

    it('owes no merchant for an adjustment that names none', async () => {
      await rig.adjust(50, { against: 'merchant_payable', concerns: 'host_1' });
      expect(await rig.closing()).toEqual({ 'provider_balance:stripe CNY': 50, 'suspense CNY': -50 });
    });

    it(`agrees with plain sums of random payments, also after a rebuild (seed ${SEED})`, async () => {
      const payment = fc.record({
        amountMinor: fc.integer({ min: 2, max: 999_999_999_999 }),
        currency: fc.constantFrom('CNY', 'JPY'),
        sandbox: fc.boolean(),
        merchantId: fc.constantFrom('a', 'B', '店'),
        agentId: fc.constantFrom('x', 'y', 'z'),
        user: fc.integer({ min: 1, max: 5 }),
        refunded: fc.boolean(),
      });
      const start = Date.parse('2026-01-02T00:00Z');
      const made = fc
        .sample(payment, { seed: SEED, numRuns: 80 })
        .map((one, index) => ({ ...one, at: start + index * HOUR_MS }));
      for (const { amountMinor, refunded, at, ...fields } of made) {
        await rig.at(at);
        const id = await rig.pay(amountMinor, fields);
        if (refunded) await rig.follow(id, { type: 'Refunded', amountMinor: 1, currency: fields.currency });
      }

      for (const [book, currency] of [
        ['live', 'CNY'],
        ['sandbox', 'JPY'],
      ] as const) {
        const selection = { book, toDate: '2026-01-04' };
        const own = made.filter(
          (one) => one.sandbox === (book === 'sandbox') && one.currency === currency && one.at < start + 3 * DAY_MS,
        );
        const keys = {
          day: own.map(({ at }) => Math.floor(at / DAY_MS)),
          merchant: own.map((one) => one.merchantId),
          agent: own.map((one) => one.agentId),
          user: own.map((one) => one.user),
        };
        const owed = own.map(({ amountMinor, refunded }) => amountMinor - Number(refunded));
        const sum = (amounts: number[]) => amounts.reduce((a, b) => a + b, 0);
        for (const [by, values] of Object.entries<(string | number)[]>(keys)) {
          const expected = [...new Set(values)]
            .sort()
            .map((key) => sum(owed.filter((_, index) => values[index] === key)));
          const found = (await totals(by as Dimension, selection)).flatMap(({ currencies }) =>
            currencies.filter((one) => one.currency === currency),
          );
          expect([by, found.map(({ owedMinor }) => owedMinor)]).toEqual([by, expected]);
        }
        expect(await rig.closing(selection)).toMatchObject({
          [`merchant_payable ${currency}`]: -sum(owed),
          [`provider_balance:stripe ${currency}`]: sum(owed),
        });
      }
      const before = await rig.export('csv');
      await rig.rebuild();
      expect(await rig.export('csv')).toBe(before);
    }, 60_000);

    it('exports every entry by date across pages, and none that came after it began', async () => {
      await rig.at('2026-01-09T00:00Z');
      const fees = Array.from({ length: 1_500 }, () => ({ kind: 'fee' as const, grossMinor: -1 }));
      await rig.statement('2026-01-03T00:00Z', ...fees);
      await rig.statement('2026-01-02T00:00Z', ...fees);
      const { content } = await rig.app.get(JournalExport).open('csv', {});
      await rig.statement('2026-01-02T00:00Z', { kind: 'fee', grossMinor: -1 });
      await rig.closing();
      const rows = parse<Record<string, string>>(Buffer.concat(await content.toArray()), { bom: true, columns: true });
      const ids = Array.from({ length: 3_000 }, (_, index) => String(((index + 1_500) % 3_000) + 1));
      expect(rows.filter(({ debit }) => debit).map(({ entry }) => entry)).toEqual(ids);
    });
  });

  it('fails an export rather than ending it early when the journal is emptied for a rebuild', async () => {
    await rig.pay(100);
    const { content } = await rig.app.get(JournalExport).open('csv', {});
    await rig.app.get(ReadModels).db.tables<JournalTables>().deleteFrom('journal_entries').execute();
    await expect(content.toArray()).rejects.toMatchObject({ code: 'export_interrupted' });
  });

  describe('closing a period', () => {
    beforeEach(async () => {
      await rig.setCalendar({ timeZone: 'Asia/Shanghai' });
      for (const [time, amountMinor] of [
        ['01-30T23:59', 100],
        ['01-31T00:00', 20],
        ['02-01T00:00', 3],
      ] as const) {
        await rig.at(`2026-${time}+08:00`);
        await rig.pay(amountMinor);
      }
      await rig.statement('2026-01-31T12:00+08:00', { kind: 'payment', grossMinor: 20, feeMinor: 2 });
    });

    it('reports opening, movements, fees and closing in its time zone', async () => {
      expect(await rig.close('2026-01-31')).toMatchObject({
        timeZone: 'Asia/Shanghai',
        live: {
          accounts: [
            { account: 'merchant_payable', openingMinor: -100, creditMinor: 20, closingMinor: -120 },
            {
              account: 'provider_balance:stripe',
              openingMinor: 100,
              debitMinor: 20,
              creditMinor: 2,
              closingMinor: 118,
            },
            { account: 'provider_fees', openingMinor: 0, closingMinor: 2 },
          ],
          movements: [
            { kind: 'fee', amountMinor: 2 },
            { kind: 'payment', entries: 1, amountMinor: 20 },
          ],
          fees: [{ currency: 'CNY', amountMinor: 2 }],
        },
        sandbox: { accounts: [] },
      });
    });

    it.each(['2026-02-01', '2026-02'])('refuses %s, which has not ended', async (period) => {
      await expect(rig.close(period)).rejects.toMatchObject({ code: 'period_not_over' });
      expect(await rig.periods.calendar()).toMatchObject({ openFrom: null });
    });

    it('posts late items to the open day, and keeps the report through a new zone, a new chart and a rebuild', async () => {
      const [report, twin] = await Promise.all([rig.close('2026-01'), rig.close('2026-01')]);
      expect(twin).toEqual(report);
      // Closing an earlier day unlocks nothing.
      await rig.close('2026-01-30');
      await rig.statement('2026-01-31T12:00+08:00', { kind: 'fee', grossMinor: -7 });
      // There it is still January.
      await rig.setCalendar({ timeZone: 'America/Los_Angeles' });
      await rig.pay(4);
      await rig.app
        .get(CommandBus)
        .execute(
          new PublishPolicy(
            { kind: CHART, sections: { merchant_payable: { code: '2202', name: '应付账款' } } },
            ORIGIN,
          ),
        );
      const posted = [
        ['2026-01-30', 100, 0],
        ['2026-01-31', 20, 2],
        ['2026-02-01', 7, 7],
      ];
      expect(await days()).toEqual(posted);

      await rig.rebuild();
      expect(await days()).toEqual(posted);
      expect(await rig.close('2026-01')).toEqual(report);
      expect((await rig.journal.periodReports({})).items[1]).toEqual(report);
      expect(await rig.closing({ toDate: '2026-01-31' })).toEqual(closingOf(report.live.accounts));
    });

    it('finishes the report of a period that was locked just before a crash', async () => {
      await rig.record(calendarSlice.streams, {
        type: 'PeriodClosed',
        period: '2026-01-31',
        timeZone: 'Asia/Shanghai',
      });
      await rig.statement('2026-01-31T12:00+08:00', { kind: 'fee', grossMinor: -7 });
      await rig.app.get(PeriodCloseJob).run();
      expect((await rig.periods.report('2026-01-31')).live.fees).toEqual([{ currency: 'CNY', amountMinor: 2 }]);
    });

    const closedBy = async (time: string | number) => {
      await rig.at(time);
      await rig.closing();
      await rig.app.get(PeriodCloseJob).run();
      return (await rig.journal.periodReports({})).items.map(({ period }) => period);
    };

    it('closes days and months by itself only when told to, and only once their time is up', async () => {
      expect(await closedBy('2026-02-02T23:00+08:00')).toEqual([]);
      await rig.setCalendar({ timeZone: 'Asia/Shanghai', closeAfterDays: 2 });
      expect(await closedBy('2026-02-02T23:59+08:00')).toEqual(['2026-01-30']);
      expect(await closedBy('2026-02-03T00:00+08:00')).toEqual(['2026-01-31', '2026-01-30', '2026-01']);
    });

    it.each([4, 30, 400])('closes nothing that has not ended when the clock starts %i days ahead', async (days) => {
      await rig.setCalendar({ timeZone: 'Asia/Shanghai', closeAfterDays: 3 });
      const now = Date.parse('2026-02-01T01:00+08:00');
      for (let day = 0; day < 6; day++) {
        const wrongTime = now + (days + day) * DAY_MS;
        await rig.at(wrongTime);
        await rig.pay(5);
        await rig.requestReconciliation();
        expect(await closedBy(wrongTime)).toEqual(['2026-01-31', '2026-01-30', '2026-01']);
      }

      await rig.at(now + 6 * DAY_MS);
      await rig.pay(700, { user: 2, sandbox: true });
      expect((await totals('day', { book: 'sandbox' })).map(({ id }) => id)).toEqual(['2026-02-07']);
    });

    it('closes the days of a deployment without payments on the evidence of its daily reconciliation', async () => {
      await rig.setCalendar({ timeZone: 'Asia/Shanghai', closeAfterDays: 3 });
      for (const day of ['02', '03', '04', '05', '06', '07']) {
        await rig.at(`2026-02-${day}T09:00+08:00`);
        await rig.requestReconciliation();
      }
      expect((await closedBy('2026-02-07T09:00+08:00'))[0]).toBe('2026-02-03');
    });

    it('stops at an outage, and goes on once finance has closed the silent days by hand', async () => {
      await rig.setCalendar({ timeZone: 'Asia/Shanghai', closeAfterDays: 3 });
      for (const day of ['10', '11', '12']) {
        await rig.at(`2026-02-${day}T09:00+08:00`);
        await rig.pay(5);
      }
      expect((await closedBy('2026-02-15T09:00+08:00'))[0]).toBe('2026-01-31');

      await rig.close('2026-02-09');
      expect((await closedBy('2026-02-15T09:01+08:00')).slice(0, 3)).toEqual([
        '2026-02-11',
        '2026-02-10',
        '2026-02-09',
      ]);
    });
  });
}
