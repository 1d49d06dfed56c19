import { writeFileSync } from 'node:fs';
import type { DraftReview, VersionDetail, VersionView } from '#oversight/backtest';
import type { Allowance, PaymentPolicy } from '#spending/payments';
import { beside } from '../operations/support.js';
import { codesOf, Payer } from '../support/payer.js';
import { eventually, type Service, times } from '../support/service.js';
import { openTask } from '../support/tasks.js';
import { staffOf } from './staff.js';

export function paymentPolicyCases(serviceOf: () => Service) {
  const { admin, auditor, codeOf } = staffOf(serviceOf);
  let service: Service;
  let defaults: PaymentPolicy;
  let payer: Payer;

  const P = '/v1/policy/payments';
  const tierOf = async (payer: Payer, agentId = 'assistant') => (await payer.pay(800, { agentId })).tier;
  const inYuan = (limits: object) => ({
    currencies: { ...defaults.currencies, CNY: { ...defaults.currencies.CNY, ...limits } },
  });

  beforeAll(async () => {
    service = serviceOf();
    await admin('PUT /v1/agents/pilot', { name: 'Pilot', roles: [] });
    defaults = await admin<PaymentPolicy>(`GET ${P}`);
  });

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
    const [good, bad] = [beside(service, 'velocity.yaml'), beside(service, 'twice.json')];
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
}
