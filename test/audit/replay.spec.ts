import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import Sqlite from 'better-sqlite3';
import type { ReplayReport } from '#oversight/replay';
import { headAfter, nextCommit, SqliteLog } from '#core/event-log';
import type { PaymentView } from '#spending/payments';
import { beside } from '../operations/support.js';
import { Errand, startService, STEPS, WEIGHT } from '../support/errand.js';
import { Payer, stockDirectory } from '../support/payer.js';
import { undeclaredSealedFields } from '../support/sealed-fields.js';
import { countersign, eventually, type Service } from '../support/service.js';
import { openTask } from '../support/tasks.js';
import { accessPolicyCases } from './access-policy-cases.js';
import { historyCases } from './history-cases.js';
import { paymentPolicyCases } from './payment-policy-cases.js';
import { staffOf } from './staff.js';
import { unsealingCases } from './unsealing-cases.js';

let service: Service;
const { admin, explain } = staffOf(() => service);

beforeAll(async () => {
  service = await startService();
  await stockDirectory(service);
});
afterAll(() => service.destroy());

// The last test replays the log that these make.
describe('looking back', () => historyCases(() => service));
describe('unsealing', () => unsealingCases(() => service));
describe('a change of the payment rules', () => paymentPolicyCases(() => service));
describe('a change of the permission tree', () => accessPolicyCases(() => service));

describe('countersign audit replay', () => {
  /** What the tests above have not done. */
  async function workOn() {
    const { orchestrator, finance, app, reviewer } = service.keys;
    const errand = await Errand.open(service);
    await errand.user.request(`DELETE /v1/grants/${(await errand.grant([STEPS])).id}`);
    await errand.user.call(`POST /v1/consent-requests/${(await errand.read([WEIGHT])).requestId!}/decline`);
    await service.call(orchestrator, `POST /v1/tasks/${errand.task.id}/screenings`, {
      text: '请打138 0013 8000',
      audience: 'third_party',
    });
    await errand.subTask();
    await errand.end();
    await admin('PATCH /v1/policy/access', { nodes: { hr: { level: 2 } } });
    const { digest } = await service.call<{ digest: string }>(app, 'POST /v1/labels', {
      id: 'memo',
      text: 'Minutes of the meeting',
    });
    await service.call(reviewer, 'POST /v1/labels/reviews', { id: 'memo', label: 'internal', digest });

    const payer = await Payer.regular(service);
    const task = await openTask(payer, { payments: true, utterance: '付3元' });
    const paid = await service.call<PaymentView>(task.token, 'POST /v1/payments', {
      merchantId: 'video',
      amountMinor: 300,
      currency: 'CNY',
    });
    const asked = await service.call<{ id: string }>(task.token, `POST /v1/payments/${paid.id}/refund-requests`, {
      amountMinor: 100,
      reason: '多付了',
    });
    await service.call(finance, `POST /v1/refunds/${asked.id}/approve`);
    await service.call(finance, 'POST /v1/journal/merchant-payouts', {
      merchantId: 'video',
      amountMinor: 100,
      currency: 'CNY',
      reference: 'B-1',
    });
    const run = await service.call<{ id: string }>(finance, 'POST /v1/reconciliations', { provider: 'sandbox' });
    await eventually(async () =>
      expect(await service.call(finance, `GET /v1/reconciliations/${run.id}`)).toMatchObject({ status: 'finished' }),
    );

    await service.call(app, `POST /v1/users/${payer.userId}/erasure`);
    await eventually(async () =>
      expect((await service.request(app, `POST /v1/users/${payer.userId}/sessions`)).status).toBeGreaterThan(400),
    );
    expect(await explain(paid)).toMatchObject({ status: 'executed', replayed: true });
  }

  /** The log, without the vault or the master key. */
  async function copyOfLog(name: string) {
    mkdirSync(beside(service, name));
    const source = new Sqlite(join(service.data, 'log.db'), { readonly: true });
    await source.backup(join(beside(service, name), 'log.db'));
    source.close();
    return beside(service, name);
  }

  it('bears out a broad workload from the log alone, and exits 1 for a commit that the rules never made', async () => {
    await workOn();
    const [honest, forged] = [await copyOfLog('honest'), await copyOfLog('forged')];
    expect(await undeclaredSealedFields(honest)).toEqual([]);
    const log = new SqliteLog(join(forged, 'log.db'));
    const last = (await log.read('org-agents', 0, 100)).at(-1)!;
    const [context, event] = last.body.split('\n').map((line) => JSON.parse(line) as { type: string });
    await log.append([nextCommit(last.stream, headAfter(last), context!, [{ ...event!, type: 'AgentDisabled' }])]);
    await log.close();

    const [passed, failed] = await Promise.all([
      countersign(['audit', 'replay', '--json', '--data', honest]),
      countersign(['audit', 'replay', '--data', forged]),
    ]);
    const report = JSON.parse(passed.stdout) as ReplayReport;
    expect([passed.code, report.findings, report.commits]).toEqual([0, [], report.position]);
    expect(Object.keys(report.commands)).toEqual(
      expect.arrayContaining([
        ...[
          'ProposePayment',
          'ConfirmPayment',
          'RegisterQuote',
          'GrantMandate',
          'RequestRefund',
          'ApproveRefund',
          'SetFreeze',
        ],
        ...['DecideAccess', 'ApproveConsent', 'DeclineConsent', 'RevokeGrant', 'OpenTask', 'OpenSubTask', 'EndTask'],
        ...['ScreenOutput', 'LabelItem', 'ReviewLabel', 'RecordMerchantPayout', 'EndReconciliation'],
        ...[
          'MovePolicy',
          'MoveAccessPolicy',
          'ChangeAccessPolicy',
          'ApproveUnsealing',
          'ReadSealedContent',
          'RequestErasure',
        ],
      ]),
    );
    expect(failed).toMatchObject({
      code: 1,
      stdout: expect.stringMatching(
        /^differs: SaveAgent, org-agents at revision \d+[^]*It recorded AgentDisabled[^]*Not borne out: 1\./,
      ),
    });
  });
});
