import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import Sqlite from 'better-sqlite3';
import {
  type CommitView,
  type DraftReview,
  type PaymentExplanation,
  type PolicyStatus,
  type ReplayReport,
  type SealedItem,
  type UnsealingView,
  type UserState,
  type VersionDetail,
  type VersionView,
} from '#audit';
import type { AccessPolicy } from '#consent';
import type { Page } from '#database';
import { headAfter, nextCommit, SqliteLog } from '#event-log';
import type { IssuedKey } from '#identity';
import type { Allowance, PaymentPolicy, PaymentView } from '#payments';
import { DAY_MS, toIso } from '#time';
import type { NamedReport } from '../../apps/cli/src/policy-reports.js';
import { Errand, MEDICATION, REASON, saveAgent, startService, STEPS, WEIGHT } from '../consent/errand.js';
import { codesOf, Payer, PIN, stockDirectory } from '../support/payer.js';
import { countersign, eventually, type Service, times } from '../support/service.js';
import { openTask } from '../support/tasks.js';
import { unseal } from '../support/unsealing.js';

// The last tests replay the log that all the others have made.

let service: Service;
let defaults: PaymentPolicy;

const admin = <Body = PolicyStatus>(route: string, body?: object) =>
  service.call<Body>(service.keys.admin, route, body);
const auditor = <Body = object>(route: string, body?: object) => service.call<Body>(service.keys.auditor, route, body);
const codeOf = async (token: string, route: string, body?: object) =>
  (await service.request(token, route, body)).body.code;
const inYuan = (limits: object) => ({
  currencies: { ...defaults.currencies, CNY: { ...defaults.currencies.CNY, ...limits } },
});
const explain = ({ id }: PaymentView) => auditor<PaymentExplanation>(`GET /v1/audit/payments/${id}/explanation`);

function scratch(name: string) {
  return join(service.data, '..', name);
}

beforeAll(async () => {
  service = await startService();
  await stockDirectory(service);
  await admin('PUT /v1/agents/pilot', { name: 'Pilot', roles: [] });
  defaults = await admin<PaymentPolicy>('GET /v1/policy/payments');
});
afterAll(() => service.destroy());

describe('looking back', () => {
  let payer: Payer;
  let first: PaymentView;
  let renewal: PaymentView;

  beforeAll(async () => {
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
});

it("opens a trace's sealed content only to whoever asked, while another's approval lasts, and logs it all", async () => {
  const { auditor: asker, reviewer, orchestrator } = service.keys;
  const other = await admin<IssuedKey>('POST /v1/keys', { role: 'auditor', name: 'a colleague' });
  const errand = await Errand.open(service);
  const { id: taskId, traceId } = errand.task;
  const addStep = (task: string) =>
    service.call<{ id: string }>(orchestrator, `POST /v1/tasks/${task}/steps`, { kind: 'query', text: '步数' });
  const [step, elsewhere] = [await addStep(taskId), await addStep((await errand.next()).task.id)];
  await errand.read([STEPS, MEDICATION]);
  const { id, extent } = await auditor<UnsealingView>('POST /v1/audit/unsealings', {
    traceId,
    reason: 'complaint 4711',
  });
  const route = `POST /v1/audit/unsealings/${id}`;
  const attempts = (token: string) =>
    Promise.all([
      codeOf(token, `${route}/read`),
      codeOf(token, `POST /v1/trace-steps/${step.id}/read`, { reason: 'a' }),
    ]);
  const shut = ['unsealing_required', 'unsealing_required'];

  expect(extent).toEqual({ commits: 3, streams: 1 });
  expect(await attempts(asker)).toEqual(shut);
  expect(await codeOf(asker, `${route}/approve`)).toBe('second_principal_required');
  expect(await service.all(reviewer, '/v1/audit/unsealings?status=pending')).toMatchObject([
    { id, reason: 'complaint 4711' },
  ]);
  await service.call(reviewer, `${route}/approve`);
  expect(await attempts(other.key)).toEqual(shut);
  expect(await codeOf(asker, `POST /v1/trace-steps/${elsewhere.id}/read`, { reason: 'a' })).toBe('unsealing_required');
  expect(await attempts(asker)).toEqual([undefined, undefined]);
  expect((await auditor<Page<SealedItem>>(`${route}/read`)).items).toMatchObject([
    { type: 'UtteranceRecorded', text: '我今天运动量够吗' },
    { type: 'TraceStepRecorded', json: { text: '步数' } },
    { type: 'AccessDenied', text: REASON },
    { type: 'AccessDenied', json: { request: { fields: [STEPS, MEDICATION] } } },
    { type: 'ConsentRequested', text: REASON },
  ]);
  expect(await service.call(other.key, `${route}/end`)).toMatchObject({
    status: 'revoked',
    reads: 3,
    approvedBy: { role: 'reviewer' },
  });
  expect(await attempts(asker)).toEqual(shut);

  const logged = await service.all<CommitView>(asker, '/v1/audit/streams/org-unsealings');
  expect(logged.map(({ events, actor }) => `${events[0]!.type} ${actor[0]!.role}`)).toEqual([
    ...['UnsealingRequested auditor', 'UnsealingApproved reviewer'],
    ...Array<string>(3).fill('SealedContentRead auditor'),
    'UnsealingRevoked auditor',
  ]);
  expect(JSON.stringify(logged)).not.toContain('complaint');
  expect(await codeOf(asker, 'POST /v1/audit/unsealings', { traceId: 'none', reason: 'a' })).toBe('trace_not_found');
});

it("unseals a payment's words and its refund's reason", async () => {
  const payer = await Payer.regular(service);
  const paid = await payer.pay(300);
  await payer.refund(paid, 100);
  const { id } = await unseal(service, paid.traceId);
  const { items } = await auditor<Page<SealedItem>>(`POST /v1/audit/unsealings/${id}/read`);
  expect(items.map(({ text }) => text)).toEqual(['付3.00元', '不想要了']);
});

describe('a change of the payment rules', () => {
  const P = '/v1/policy/payments';
  const tierOf = async (payer: Payer, agentId = 'assistant') => (await payer.pay(800, { agentId })).tier;
  let payer: Payer;

  it('is validated and compared', async () => {
    const review = (document: object) => admin<DraftReview>(`POST ${P}/diff`, { document });
    expect(await review({ currencies: { CNY: { ...defaults.currencies.CNY, autoMaxMinor: 5 } } })).toMatchObject({
      valid: true,
      changes: expect.arrayContaining([{ path: ['currencies', 'CNY', 'autoMaxMinor'], before: 1_000, after: 5 }]),
      warnings: expect.arrayContaining([
        expect.stringContaining('USD is left out'),
        expect.stringContaining('minor units'),
      ]),
    });
    expect(await review({ velocity: { perMinute: -1 } })).toMatchObject({
      valid: false,
      errors: [expect.stringContaining('velocity.perMinute')],
    });
    expect(await codeOf(service.keys.admin, `PUT ${P}/candidate`, { document: defaults })).toBe('policy_unchanged');
    expect(await codeOf(service.keys.admin, `PUT ${P}/candidate`, { rollout: { agents: ['pilto'] } })).toBe(
      'agent_unknown',
    );
  });

  it('decides nothing in shadow, and says whose decisions it would have changed since', async () => {
    payer = await Payer.regular(service);
    await payer.pay(900);
    const staged = await admin(`PUT ${P}/candidate`, { document: inYuan({ autoMaxMinor: 500 }) });
    expect(staged).toMatchObject({ inForce: { version: 1 }, candidate: { version: 2, status: 'shadow' } });
    const paid = await payer.pay(800);
    expect(paid.tier).toBe('auto');
    expect(await admin(`GET ${P}/candidate/shadow`)).toMatchObject({
      ...{ decisions: 1, changed: 1, agents: [{ agentId: 'assistant', changed: 1 }] },
      shifts: [{ was: 'auto', would: 'confirm', count: 1, totals: [{ amountMinor: 800, currency: 'CNY' }] }],
      users: [{ userId: payer.userId, changes: [{ id: paid.id, reasons: ['above_auto_limit'] }] }],
    });
  });

  it('is rolled out to an agent, then to a stable share of users', async () => {
    await admin(`PUT ${P}/candidate`, { rollout: { agents: ['pilot'] } });
    expect([await tierOf(payer), await tierOf(payer, 'pilot')]).toEqual(['auto', 'confirm']);
    const task = await openTask(payer, { agentId: 'pilot', payments: true });
    expect(await service.call(task.token, 'GET /v1/task/limits')).toMatchObject({
      currencies: [{ limits: { autoMaxMinor: 500 } }],
    });

    const payers = await times(8, () => Payer.regular(service));
    const autoMax = async (each: Payer) =>
      (await each.call<Allowance>('GET /v1/me/limits')).currencies[0]!.limits.autoMaxMinor;
    await admin(`PUT ${P}/candidate`, { rollout: { percent: 50 } });
    for (const each of payers) {
      const expected = (await autoMax(each)) === 500 ? 'confirm' : 'auto';
      expect([await tierOf(each), await tierOf(each, 'pilot')]).toEqual([expected, expected]);
    }
    expect(await admin(`PUT ${P}/candidate`, { rollout: { percent: 100 } })).toMatchObject({ rollbackVersion: 1 });
    expect(new Set(await Promise.all(payers.map(autoMax)))).toEqual(new Set([500]));
  });

  it('is promoted and rolled back in one step each, however often the step is sent', async () => {
    expect(await codeOf(service.keys.admin, `POST ${P}/promote`, { version: 3 })).toBe('candidate_changed');
    for (const status of await times(2, () => admin(`POST ${P}/promote`, { version: 2 })))
      expect(status).toMatchObject({ inForce: { version: 2 }, candidate: null, rollbackVersion: 1 });
    expect(await tierOf(payer)).toBe('confirm');
    for (const status of await times(2, () => admin(`POST ${P}/rollback`, { version: 1 })))
      expect(status).toMatchObject({ inForce: { version: 3, restores: 1 }, rollbackVersion: null });
    expect(await tierOf(payer)).toBe('auto');
  });

  it('gives way to an urgent change, which reaches those in its rollout too', async () => {
    await admin(`PUT ${P}/candidate`, { document: inYuan({ autoMaxMinor: 2_000 }), rollout: { percent: 100 } });
    await admin(`PUT ${P}`, { categories: { blocked: ['digital'], sensitive: [] } });
    expect(codesOf(await payer.pay(100))).toContain('category_blocked');
    expect(await codeOf(service.keys.admin, `POST ${P}/rollback`, { version: 4 })).toBe('never_in_force');
    await admin(`POST ${P}/rollback`, { version: 3 });

    const versions = await service.all<VersionView>(service.keys.auditor, `${P}/versions?limit=4`);
    expect(versions.map(({ version, status }) => `${version} ${status}`)).toEqual([
      ...['6 in_force', '5 superseded', '4 withdrawn', '3 superseded', '2 superseded', '1 superseded'],
    ]);
    const second = await auditor<VersionDetail>(`GET ${P}/versions/2`);
    expect(second.changes).toEqual([{ path: ['currencies', 'CNY', 'autoMaxMinor'], before: 1_000, after: 500 }]);
    expect(second.history.map(({ status }) => status).join(' ')).toBe(
      'shadow rollout rollout rollout in_force superseded',
    );
  });

  it('is made from a file', async () => {
    const [good, bad] = [scratch('velocity.yaml'), scratch('twice.json')];
    writeFileSync(good, '\uFEFF# 更严格\r\nvelocity:\r\n  perMinute: 10\r\n  perDay: 3\r\n');
    writeFileSync(bad, '{"velocity": {"perMinute": 1, "perDay": 3,\n "perMinute": 900}}');
    const [diff, refused, tried] = await Promise.all([
      service.cli('policy', 'diff', good),
      service.cli('policy', 'apply', bad),
      service.cli('policy', 'backtest', good, '--user', payer.userId),
    ]);
    expect(diff).toMatchObject({ code: 0, stdout: expect.stringContaining('~ velocity > perDay: 200 -> 3') });
    expect(refused).toMatchObject({
      code: 1,
      stderr: expect.stringMatching(/twice.json: perMinute is given twice, at line 2/),
    });
    expect(tried.stdout).toMatch(new RegExp(`${payer.userId}: 4\n.*auto -> rejected \\(day_velocity_exceeded\\)`));

    const applied = await service.cli('policy', 'apply', good, '--agents', 'pilot', '--if-version', '6');
    expect(applied.stdout).toContain('Version 7 is rolled out to the agents pilot.');
    await eventually(async () =>
      expect(codesOf(await payer.pay(100, { agentId: 'pilot' }))).toContain('day_velocity_exceeded'),
    );
    expect(await admin(`DELETE ${P}/candidate`)).toMatchObject({ inForce: { version: 6 }, candidate: null });
  });
});

describe('a change of the permission tree', () => {
  const A = '/v1/policy/access';

  it('is backtested with the uses of grants carried along, rolled out, promoted and rolled back', async () => {
    const { nodes } = await admin<AccessPolicy>(`GET ${A}`);
    await saveAgent(service, 'trainer');
    const errand = await Errand.open(service);
    await errand.user.enrolPin();
    await errand.grant([STEPS, WEIGHT], undefined, { factor: PIN });
    for (const fields of [[STEPS], [STEPS], [WEIGHT]]) expect((await errand.read(fields)).status).toBe('ok');

    // At level 4 a grant serves once.
    const document = {
      nodes: { ...nodes, [STEPS]: { ...nodes[STEPS], level: 4 }, [WEIGHT]: { rules: [{ effect: 'deny' }] } },
    };
    const { users, undecided } = await admin<NamedReport>(`POST ${A}/backtest`, {
      document,
      userId: errand.user.userId,
    });
    expect([undecided, ...users[0]!.changes.map(({ field, was, would }) => `${field!} ${was} > ${would}`)]).toEqual([
      0,
      ...[`${STEPS} needs_consent > needs_strong_consent`, `${WEIGHT} needs_consent > denied`],
      ...[`${STEPS} released > needs_strong_consent`, `${WEIGHT} released > denied`],
    ]);

    const orphan = { document: { nodes: { ...nodes, 'hr.pay': {} } } };
    expect(await admin(`POST ${A}/diff`, orphan)).toMatchObject({
      valid: false,
      errors: ['hr.pay has no parent: add hr'],
    });
    expect(await codeOf(service.keys.admin, `PUT ${A}/candidate`, orphan)).toBe('policy_invalid');
    await admin(`PUT ${A}/candidate`, { document, rollout: { agents: ['trainer'] } });
    const trainer = await errand.next({ agentId: 'trainer' });
    expect([(await errand.read([WEIGHT])).status, (await trainer.read([WEIGHT])).status]).toEqual(['ok', 'rejected']);
    const { requestId } = await trainer.read([STEPS]);
    expect((await trainer.approve(requestId, { fields: [STEPS] })).body.code).toBe('factor_required');
    expect((await trainer.approve(requestId, { fields: [STEPS], factor: PIN })).status).toBeLessThan(300);

    await admin(`POST ${A}/promote`, { version: 2 });
    expect((await errand.read([WEIGHT])).status).toBe('rejected');
    await admin(`POST ${A}/rollback`, { version: 1 });
    expect((await errand.read([WEIGHT])).status).toBe('ok');
    const changes = (await service.all<CommitView>(service.keys.auditor, '/v1/audit/streams/org-policy')).flatMap(
      ({ events }) => events,
    );
    expect(changes.filter(({ type }) => type === 'AccessPolicyChanged')).toMatchObject(
      [2, 3].map((version) => ({ version, nodes: [STEPS, WEIGHT] })),
    );
  });
});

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
    mkdirSync(scratch(name));
    const source = new Sqlite(join(service.data, 'log.db'), { readonly: true });
    await source.backup(join(scratch(name), 'log.db'));
    source.close();
    return scratch(name);
  }

  it('bears out a broad workload from the log alone, and exits 1 for a commit that the rules never made', async () => {
    await workOn();
    const [honest, forged] = [await copyOfLog('honest'), await copyOfLog('forged')];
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
