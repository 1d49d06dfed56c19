import type { CommitView } from '#oversight/trail';
import type { Page } from '#core/database';
import type { RunView, StatementView } from '#books/reconciliation';
import type { PaymentView } from '#spending/payments';
import { pause, toIso } from '#core/time';
import { ensure, type DemoClient, yuan } from '../demo-client.js';

const USER = 'demo-traveller';
const AMOUNT_MINOR = 4_500;
const POLL_MS = 100;
const MAX_POLLS = 600;

export async function finished(demo: DemoClient, runId: string | undefined): Promise<NonNullable<RunView['report']>> {
  for (let poll = 0; ; poll++) {
    const { status, report } = await demo.call<RunView>(demo.keys.finance, `GET /v1/reconciliations/${runId}`);
    if (report) return report;
    ensure(status === 'running' && poll < MAX_POLLS, 'reconciliation would finish');
    await pause(POLL_MS);
  }
}

/** The sandbox never answers this user's charges, so that retrying, which is all that recovery does, cannot settle one. */
async function payIntoSilence(demo: DemoClient): Promise<PaymentView> {
  const { app } = demo.keys;
  const profile = { timeZone: 'Asia/Shanghai', currencies: ['CNY'], paymentsEnabled: true, language: 'en' };
  await demo.call(app, `PUT /v1/users/${USER}`, profile);
  await demo.call(app, `PUT /v1/users/${USER}/payment-method`, {
    provider: 'sandbox',
    method: 'charge_never_answers',
  });
  const { token } = await demo.call<{ token: string }>(app, `POST /v1/users/${USER}/sessions`);
  const terms = { merchantId: 'video', amountMinor: AMOUNT_MINOR, currency: 'CNY' };
  const held = await demo.propose({ userId: USER, ...terms, utterance: '买个季卡，45元', reference: 'SEASON-1' });
  return demo.call(token, `POST /v1/payments/${held.id}/confirm`, terms);
}

export async function timeoutAfterCharging(demo: DemoClient): Promise<void> {
  const { finance, auditor } = demo.keys;
  demo.scenario('The provider charges and then times out. Reconciliation settles it');
  const { id, status, createdAt } = await payIntoSilence(demo);
  ensure(status === 'processing', `the outcome would be unknown, but the payment was ${status}`);
  demo.say('User', `confirms ${yuan(AMOUNT_MINOR)}`);
  demo.say('Provider', 'takes the money, and times out on this and every retry');
  demo.say('Countersign', 'records the outcome as unknown, and keeps the amount counted against the limits');

  const run = await demo.call<RunView>(finance, 'POST /v1/reconciliations', { provider: 'sandbox' });
  await finished(demo, run.id);
  const trail = await demo.call<Page<CommitView>>(auditor, `GET /v1/audit/trail?userId=${USER}`);
  const settler = trail.items.find(({ events }) => events.some(({ type }) => type === 'Executed'))?.actor[0]?.id;
  ensure(settler === 'reconciliation', `reconciliation would settle it, but ${settler ?? 'nothing'} did`);
  demo.say('Finance', 'runs reconciliation, which looks the charge up and moves no money');
  demo.show(await demo.call<PaymentView>(finance, `GET /v1/payments/${id}`), 'executed');
  const charges = await demo.call<Page<unknown>>(finance, `GET /v1/sandbox/charges?userId=${USER}`);
  ensure(charges.items.length === 1, 'the provider would have charged once');
  demo.say('Provider', 'has charged once');

  const day = toIso(Date.parse(createdAt)).slice(0, 10);
  const bill = await demo.call<StatementView>(finance, 'POST /v1/statements/fetch', { provider: 'sandbox', day });
  const { matched, breaks } = await finished(demo, bill.reconciliationId);
  ensure(Object.keys(breaks).length === 0, 'there would be no breaks');
  const agreed = matched.reduce((sum, { count }) => sum + count, 0);
  demo.say('Finance', `imports the provider's statement of ${bill.rowCount} rows`);
  demo.say('Countersign', `ledger, provider and statement agree on ${agreed} payments and refunds, with no breaks`);
}
