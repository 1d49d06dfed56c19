import fc from 'fast-check';
import { type CurrencyPolicy, type Payment, type PaymentPolicy } from '#spending/payments';
import { confirmPayment, withdrawPayment } from '../../../spending/payments/src/domain/confirm.js';
import { requestRefund } from '../../../spending/payments/src/domain/refunds.js';
import { DECLINED, FACTOR, Wallet, yuan } from '../../../spending/payments/test/wallet.js';
import { Journal, PAYING, STREAM } from '../../replay/test/journal.js';
import { backtest, type BacktestPlan } from '../src/backtest.js';

const draftOf = (limits: Partial<CurrencyPolicy>, sections?: Partial<PaymentPolicy>) =>
  new Wallet().limit(limits, sections).policy;

async function changesUnder(journal: Journal, document: PaymentPolicy, scope: Partial<BacktestPlan> = {}) {
  const report = await journal.inLog((log) =>
    backtest(log, PAYING.slices, { kind: 'payments', document, stream: STREAM, ...scope }),
  );
  expect(report.undecided).toBe(0);
  return report.users[0]?.changes ?? [];
}

async function linesUnder(...args: Parameters<typeof changesUnder>) {
  return (await changesUnder(...args)).map(
    ({ money, decision, was, would }) => `${money!.amountMinor / 100} ${decision}: ${was} > ${would}`,
  );
}

function regular() {
  const journal = new Journal();
  journal.spend(yuan(1));
  return journal.after(86_400);
}

describe('a backtest of the payment rules', () => {
  const policies = fc
    .record({
      autoMaxMinor: fc.constantFrom(300, 1_000, 3_000),
      autoDailyMinor: fc.constantFrom(1_000, 5_000),
      strongFromMinor: fc.constantFrom(2_000, 50_000),
      singleMinor: fc.constantFrom(2_500, 50_000),
      dailyMinor: fc.constantFrom(4_000, 9_000, 100_000),
      monthlyMinor: fc.constantFrom(12_000, 500_000),
      perMinute: fc.constantFrom(2, 10),
      perDay: fc.constantFrom(5, 200),
    })
    .map(({ perMinute, perDay, ...limits }) => draftOf(limits, { velocity: { perMinute, perDay } }));
  const purchases = fc.array(
    fc.record({
      afterSeconds: fc.constantFrom(1, 20, 900, 30_000),
      amountMinor: fc.constantFrom(200, 700, 900, 2_200, 3_000),
      merchantId: fc.constantFrom('video', 'books'),
      order: fc.option(fc.nat(5), { nil: undefined, freq: 2 }),
    }),
    { minLength: 10, maxLength: 25 },
  );
  type Purchases = typeof purchases extends fc.Arbitrary<infer Value> ? Value : never;

  /** What each purchase really meets under the policy, when the user always says yes and every charge succeeds. */
  function shop(wallet: Wallet, policy: PaymentPolicy, list: Purchases) {
    wallet.policy = policy;
    return list.map(({ afterSeconds, amountMinor, merchantId, order }, index) => {
      const reference = order === undefined ? undefined : `${order} of ${amountMinor}`;
      const payment = wallet.after(afterSeconds).pay(amountMinor, { merchantId, reference });
      if (payment.intent.paymentId !== `pay_${index + 1}`) return 'existing_payment';
      if (payment.status === 'rejected') return 'rejected';
      wallet.settle(payment.status === 'needs_confirmation' ? wallet.confirm(payment, FACTOR) : payment);
      return payment.tier;
    });
  }

  it('lists exactly what living under the draft would have decided otherwise', async () => {
    const seen = new Set<string>();
    await fc.assert(
      fc.asyncProperty(policies, policies, purchases, async (inForce, draft, list) => {
        const journal = new Journal();
        const [lived, wouldLive] = [shop(journal, inForce, list), shop(new Wallet(), draft, list)];
        const expected = lived.flatMap((was, index) =>
          was === wouldLive[index]
            ? []
            : [{ id: `pay_${index + 1}`, decision: 'proposal', was, would: wouldLive[index] }],
        );
        for (const { was, would } of expected) seen.add(`${was} ${would!}`);
        expect(await changesUnder(journal, draft)).toMatchObject(expected);
        expect(await changesUnder(journal, inForce)).toEqual([]);
      }),
      { seed: 8, numRuns: 60 },
    );
    expect([...seen]).toEqual(
      expect.arrayContaining([
        'auto confirm',
        'confirm auto',
        'auto rejected',
        'rejected auto',
        'rejected existing_payment',
        'confirm strong',
      ]),
    );
  });

  it('counts a payment that the draft would let in against those that follow', async () => {
    const journal = regular().limit({ singleMinor: yuan(50), dailyMinor: yuan(100) });
    journal.pay(yuan(95));
    journal.after(60).spend(yuan(8));
    expect(await linesUnder(journal, draftOf({ dailyMinor: yuan(100) }))).toEqual([
      '95 proposal: rejected > confirm',
      '8 proposal: auto > rejected',
    ]);
  });

  it('says when a payment that the user declined would have gone through alone, and counts it', async () => {
    const journal = regular();
    journal.run(withdrawPayment, { paymentId: journal.pay(yuan(95)).intent.paymentId, as: 'declined' });
    journal.after(60).spend(yuan(8));
    expect(await linesUnder(journal, draftOf({ autoMaxMinor: yuan(100) }))).toEqual([
      '95 proposal: confirm > auto',
      '95 confirmation: declined > authorized',
      '8 proposal: auto > confirm',
    ]);
  });

  it('gives back what the provider really declined', async () => {
    const journal = regular();
    journal.spend(yuan(9), {}, DECLINED);
    journal.after(60).spend(yuan(4));
    expect(await linesUnder(journal, draftOf({ autoMaxMinor: yuan(5), dailyMinor: yuan(10) }))).toEqual([
      '9 proposal: auto > confirm',
    ]);
  });

  it('judges again at the confirmation, which may come too late or after other spending', async () => {
    const journal = regular();
    const [first, second] = [journal.pay(yuan(60)), journal.pay(yuan(70))];
    journal.settle(journal.after(100).confirm(first));
    journal.settle(journal.after(100).confirm(second));
    expect(await linesUnder(journal, draftOf({ dailyMinor: yuan(100) }))).toEqual([
      '70 confirmation: authorized > rejected',
    ]);
    expect(await linesUnder(journal, draftOf({}, { confirmation: { openSeconds: 150, maxWaiting: 20 } }))).toEqual([
      '70 confirmation: authorized > expired',
    ]);
  });

  it('drops the payment that an offer led to, when the draft would make no offer', async () => {
    const journal = regular();
    journal.merchant = { ...journal.merchant!, trusted: false };
    const offered: Payment = journal.pay(yuan(60), { merchantId: 'stall' });
    journal.settle(journal.confirm(offered, FACTOR));
    expect(journal.last(confirmPayment.name).events.at(-1)!.type).toBe('PaymentAuthorized');
    expect(await linesUnder(journal, draftOf({ singleMinor: yuan(50) }))).toEqual([
      '60 confirmation: authorized > rejected',
    ]);
  });

  it('covers night alerts and the bar for a second approval of a refund', async () => {
    const journal = regular();
    const { paymentId } = journal.spend(yuan(9)).intent;
    const terms = {
      fingerprint: '',
      sealedReason: '',
      requestedBy: { role: 'finance', id: 'a' },
      policy: journal.facts.policy,
    };
    journal.run(requestRefund, { refundId: 'ref_1', paymentId, amountMinor: yuan(7), ...terms });
    const draft = draftOf(
      { nightAlertFromMinor: yuan(5), refundApprovalAboveMinor: yuan(5) },
      { night: { fromHour: 11, untilHour: 13 } },
    );
    expect(await linesUnder(journal, draft)).toEqual([
      '9 night_alert: no_alert > alert',
      '7 refund: one_approval > two_approvals',
    ]);
  });

  it('leaves what came before `from` as it happened, and still counts it', async () => {
    const journal = regular();
    journal.spend(yuan(9));
    const from = journal.after(60).now;
    journal.spend(yuan(2));
    const to = journal.after(60).now;
    journal.spend(yuan(3));
    expect(await linesUnder(journal, draftOf({ dailyMinor: yuan(8) }), { from, to })).toEqual([
      '2 proposal: auto > rejected',
    ]);
  });
});
