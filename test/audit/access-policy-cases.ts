import type { CommitView } from '#oversight/trail';
import type { AccessPolicy } from '#access/consent';
import type { NamedReport } from '../../apps/cli/src/policy-reports.js';
import { Errand, saveAgent, STEPS, WEIGHT } from '../support/errand.js';
import { PIN } from '../support/payer.js';
import type { Service } from '../support/service.js';
import { staffOf } from './staff.js';

export function accessPolicyCases(serviceOf: () => Service) {
  const { admin, codeOf } = staffOf(serviceOf);
  let service: Service;

  beforeAll(() => void (service = serviceOf()));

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
}
