import type { CommitView } from '#oversight/trail';
import type { SealedItem, UnsealingView } from '#oversight/unsealing';
import type { Page } from '#core/database';
import type { IssuedKey } from '#context/identity';
import { Errand, MEDICATION, REASON, STEPS } from '../support/errand.js';
import { Payer } from '../support/payer.js';
import type { Service } from '../support/service.js';
import { unseal } from '../support/unsealing.js';
import { staffOf } from './staff.js';

export function unsealingCases(serviceOf: () => Service) {
  const { admin, auditor, codeOf } = staffOf(serviceOf);
  let service: Service;

  beforeAll(() => void (service = serviceOf()));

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
    expect(await codeOf(asker, `POST /v1/trace-steps/${elsewhere.id}/read`, { reason: 'a' })).toBe(
      'unsealing_required',
    );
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
}
