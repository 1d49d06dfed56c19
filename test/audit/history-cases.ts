import type { UserState } from '#oversight/replay';
import type { CommitView } from '#oversight/trail';
import type { PaymentView } from '#spending/payments';
import { DAY_MS, toIso } from '#core/time';
import { Payer, PIN } from '../support/payer.js';
import type { Service } from '../support/service.js';
import { staffOf } from './staff.js';

export function historyCases(serviceOf: () => Service) {
  const { auditor, codeOf, explain } = staffOf(serviceOf);
  let service: Service;
  let payer: Payer;
  let first: PaymentView;
  let renewal: PaymentView;

  beforeAll(async () => {
    service = serviceOf();
    payer = await Payer.create(service);
    await payer.enrolPin();
    await payer.useMethod('succeed');
    first = await payer.confirm(await payer.pay(100));
    const parties = { userId: payer.userId, currency: 'CNY' };
    const mandate = await service.call<{ id: string }>(service.keys.orchestrator, 'POST /v1/mandates', {
      ...{ ...parties, agentId: 'assistant', merchantIds: ['video'], maxPerPaymentMinor: 19_900, budgetMinor: 30_000 },
      ...{ period: 'month', maxCount: 6, expiresAt: toIso(Date.now() + 90 * DAY_MS), description: '每月续费' },
    });
    await payer.call(`POST /v1/mandates/${mandate.id}/confirm`, { factor: PIN });
    const price = { merchantId: 'video', amountMinor: 19_900, items: [{ name: '会员' }] };
    const quote = await service.call<{ id: string }>(service.keys.app, 'POST /v1/quotes', { ...parties, ...price });
    renewal = await payer.pay(19_900, {
      utterance: '帮我续费会员，别超过200元',
      quoteId: quote.id,
      mandateId: mandate.id,
    });
    await payer.refund(renewal, 900);
  });

  it('says why it paid: the words, the quote, the mandate and the rules', async () => {
    const explanation = await explain(renewal);
    expect(explanation).toMatchObject({
      status: 'executed',
      replayed: true,
      steps: ['ProposePayment', 'RecordCharge', 'RequestRefund', 'RecordRefund'].map((command) => ({ command })),
      judgements: [
        {
          ...{ outcome: 'authorized', tier: 'auto', policyVersion: 1, amountVerifiedBy: 'quote' },
          reasons: [{ code: 'within_mandate' }],
          words: { ceiling: { minor: 20_000 } },
          quote: { id: renewal.quoteId, amountMinor: 19_900 },
          mandate: { id: renewal.mandateId, status: 'active', budgetLeftMinor: 30_000, usedCount: 0 },
          remaining: { dailyMinor: 999_900 },
        },
      ],
    });
    expect(explanation.summary.join('\n')).toMatch(
      /ceiling of CNY 200[^]*quote[^]*CNY 300.00 left[^]*go through alone[^]*It was paid[^]*CNY 9.00 was later refunded/,
    );
    expect(JSON.stringify(explanation)).not.toContain('续费');
  });

  it('tells of the confirmation, also when it added the merchant and made a new payment', async () => {
    const rejected = await payer.pay(700, { merchantId: 'stall' });
    expect(await explain(await payer.confirm(rejected, PIN))).toMatchObject({
      follows: rejected.id,
      judgements: [
        { moment: 'proposal', outcome: 'rejected', words: { total: { minor: 700 } } },
        {
          moment: 'confirmation',
          outcome: 'authorized',
          factor: 'pin',
          shown: { amountMinor: 700 },
          actor: [{ role: 'user' }],
        },
      ],
    });
    expect((await explain(rejected)).summary.join(' ')).toContain('Nothing was paid');
    const unknown = `GET /v1/audit/payments/${rejected.id.slice(0, -8)}00000000/explanation`;
    expect(await codeOf(service.keys.auditor, unknown)).toBe('payment_not_found');
  });

  it("shows a user's state at any revision or moment, and no secret", async () => {
    const route = `GET /v1/audit/users/${payer.userId}/state`;
    const [proposed, , charged] = (await explain(first)).steps;
    await payer.call('POST /v1/me/freeze');
    const now = await auditor<UserState>(route);
    expect(now).toMatchObject({
      frozen: true,
      spent: [{ dayMinor: 20_700 }],
      factors: [{ type: 'pin' }],
      mandates: [{ usedCount: 1 }],
    });
    expect(await auditor(`${route}?revision=${proposed!.revision}`)).toMatchObject({
      ...{ frozen: false, spent: [], waitingPaymentIds: [first.id], mandates: [], hash: proposed!.hash },
    });
    expect(await auditor(`${route}?at=${charged!.at}`)).toMatchObject({
      spent: [{ dayMinor: 100 }],
      waitingPaymentIds: [],
    });
    expect(await auditor(`${route}?at=${toIso(Date.now() + 400 * DAY_MS)}`)).toMatchObject({
      spent: [],
      mandates: [{ status: 'expired' }],
    });
    expect(JSON.stringify(now)).not.toMatch(/digest|sealed|succeed|每月/i);
    expect(await codeOf(service.keys.auditor, `${route}?at=2020-01-01T00:00:00Z`)).toBe('user_not_found');
    expect(await codeOf(service.keys.auditor, `${route}?revision=${now.revision + 1}`)).toBe('revision_not_found');

    const commits = await service.all<CommitView>(service.keys.auditor, `/v1/audit/streams/${now.stream}?limit=3`);
    expect(commits.slice(1).map(({ previousHash }) => previousHash)).toEqual(
      commits.slice(0, -1).map(({ hash }) => hash),
    );
    expect([commits[0]!.command, commits.at(-1)!.hash]).toEqual(['SaveUser', now.hash]);
  });
}
