import type { AccessView, GrantView, RawRecord, RequestView, Resource } from '#access/consent';
import type { NoticeView } from '#oversight/webhooks';
import { DAY_MS, pause, toIso } from '#core/time';
import {
  Errand,
  GENES,
  MEDICATION,
  REASON,
  saveAgent,
  startService,
  STEPS,
  WEIGHT,
  whyWithheld,
} from '../support/errand.js';
import { Payer, PIN } from '../support/payer.js';
import { eventually, Service, times } from '../support/service.js';
import { unseal } from '../support/unsealing.js';

let service: Service;
const open = (fields?: object) => Errand.open(service, fields);
const TODAY = { days: 1 };
const daysAgo = (days: number) => toIso(Date.now() - days * DAY_MS).slice(0, 10);
const atLeast = (threshold: number) => ({ ...TODAY, question: { comparison: '>=', threshold } });

beforeAll(async () => {
  service = await startService();
});
afterAll(() => service.destroy());

describe('a read', () => {
  it('asks, is served, is refused medication, and stops when revoked', async () => {
    const errand = await open();
    const asked = await errand.read([STEPS]);
    expect(asked).toMatchObject({ status: 'needs_consent', approvalUrl: expect.stringContaining(asked.requestId!) });
    expect(asked.data).toBeUndefined();
    expect(await errand.user.call(`GET /v1/consent-requests/${asked.requestId!}`)).toMatchObject({
      status: 'pending',
      reason: REASON,
      statement:
        'Coach asks, for fitness coaching: steps (read the raw values). Dates: all. ' +
        'Raw values go to a cloud model whose vendor is unnamed.',
    });

    const { grantId } = (await errand.approve(asked.requestId, { fields: [STEPS] })).body;
    const served = await errand.read([STEPS]);
    expect(served).toMatchObject({ status: 'ok', released: [{ field: STEPS, grantId, sample: true }] });
    expect(served.data![STEPS]).toContainEqual(expect.objectContaining({ value: expect.any(Number), unit: 'steps' }));

    const refused = await errand.read([MEDICATION]);
    expect([refused.status, whyWithheld(refused)]).toEqual(['rejected', { [MEDICATION]: 'outside_purpose' }]);

    expect((await errand.user.request(`DELETE /v1/grants/${grantId}`)).status).toBe(204);
    expect(await errand.read([STEPS])).not.toHaveProperty('data');
    expect((await errand.approve(asked.requestId, { fields: [STEPS] })).body).toMatchObject({
      grantId,
      status: 'revoked',
    });
    expect(await errand.read([STEPS])).not.toHaveProperty('data');

    const { items: notices } = await eventually(() =>
      service.call<{ items: NoticeView[] }>(service.keys.app, `GET /v1/feed?userId=${errand.user.userId}`),
    );
    expect(notices.slice(0, 3).map(({ kind, subjectId }) => [kind, subjectId])).toEqual([
      ['consent_needed', asked.requestId],
      ['consent_granted', asked.requestId],
      ['grant_revoked', grantId],
    ]);
  });

  it('raises one request however often it is repeated', async () => {
    const errand = await open();
    const replies = await times(8, () => errand.read([STEPS]));
    expect(new Set(replies.map(({ requestId }) => requestId)).size).toBe(1);
  });

  it('cannot bury the user in requests', async () => {
    const errand = await open();
    const replies = await times(12, (index) => errand.read([STEPS], { from: daysAgo(index), to: daysAgo(index) }));
    expect(replies.filter((reply) => whyWithheld(reply)[STEPS] === 'too_many_requests')).toHaveLength(2);
  });

  it('names what it withholds, and serves the subset that was approved', async () => {
    const errand = await open();
    const fields = [STEPS, WEIGHT, MEDICATION, 'health.vitals.stepz'];
    const { requestId, requests } = await errand.read(fields, TODAY);
    expect(requests![0]!.fields).toEqual([STEPS, WEIGHT]);
    expect((await errand.approve(requestId, { fields: [STEPS, MEDICATION] })).body.code).toBe('field_not_requested');
    await errand.approve(requestId, { fields: [STEPS] });
    expect((await errand.approve(requestId, { fields: [WEIGHT] })).body.code).toBe('request_not_pending');

    const served = await errand.read(fields, TODAY);
    expect(Object.keys(served.data!)).toEqual([STEPS]);
    expect(whyWithheld(served)).toEqual({
      [WEIGHT]: 'consent_declined',
      [MEDICATION]: 'outside_purpose',
      'health.vitals.stepz': 'unknown_node',
    });
  });

  it('takes a node for the fields under it', async () => {
    const errand = await open();
    await errand.grant(['health.activity'], TODAY);
    expect(Object.keys((await errand.read(['health.activity'], TODAY)).data!)).toHaveLength(2);
  });

  it.each([
    [{ purpose: 'curiosity' }, 'unknown_purpose'],
    [{ userId: undefined, organisation: true }, 'no_data_subject'],
    [{ fields: [WEIGHT] }, 'outside_task'],
  ])('in the task %j is refused as %s', async (fields, code) => {
    expect(whyWithheld(await (await open(fields)).read([STEPS]))).toEqual({ [STEPS]: code });
  });

  it.each([
    [{ userId: 'someone' }, 'userId is not a known field'],
    [{ reason: ' ' }, 'reason must not be blank'],
    [{ days: 1, from: '2026-01-01' }, 'either `days`'],
    [{ from: '2026-02-01', to: '2026-01-01' }, '`from` is after `to`'],
    [{ aggregate: 'sum' }, 'needs `days`'],
    [{ ...atLeast(1), generalise: true }, 'at most one'],
  ])('refuses %j', async (options, detail) => {
    const { status, body } = await (await open()).tryRead([STEPS], options);
    expect([status, body.detail]).toEqual([400, expect.stringContaining(detail)]);
  });
});

describe('a grant', () => {
  it("is one user's, for one task", async () => {
    const [errand, stranger] = await Promise.all([open(), open()]);
    const { requestId } = await errand.read([STEPS], TODAY);
    expect((await stranger.approve(requestId, { fields: [STEPS] })).status).toBe(404);
    expect((await stranger.user.request(`GET /v1/consent-requests/${requestId!}`)).status).toBe(404);
    const approve = `POST /v1/consent-requests/${requestId!}/approve`;
    expect((await service.request(service.keys.reviewer, approve, { fields: [STEPS] })).status).toBe(404);

    const { grantId } = (await errand.approve(requestId, { fields: [STEPS] })).body;
    expect((await stranger.user.request(`DELETE /v1/grants/${grantId}`)).status).toBe(404);
    expect((await stranger.read([STEPS], TODAY)).status).toBe('needs_consent');
    expect((await (await errand.next()).read([STEPS], TODAY)).status).toBe('needs_consent');
    expect((await errand.read([STEPS], TODAY)).status).toBe('ok');
    expect(await service.all(stranger.user.token, '/v1/me/accesses')).toEqual([]);
    expect(await service.all(stranger.user.token, '/v1/grants')).toEqual([]);
  });

  it('opens nothing to a forged token, nor to one whose task has ended', async () => {
    const [errand, other] = await Promise.all([open(), open()]);
    await errand.grant([STEPS]);
    const { requestId } = await errand.read([WEIGHT]);
    const token = errand.task.token.replace(/[^.]+$/, other.task.token.split('.')[2]!);
    expect((await new Errand(errand.user, { ...errand.task, token }).tryRead([STEPS])).status).toBe(401);

    await errand.end();
    expect(await errand.tryRead([STEPS])).toMatchObject({ status: 401, body: { code: 'task_ended' } });
    expect(await service.all<GrantView>(errand.user.token, '/v1/grants')).toMatchObject([{ status: 'ended' }]);
    expect((await errand.approve(requestId, { fields: [WEIGHT] })).body.code).toBe('request_not_pending');
  });

  it('can be given after the token that asked for it has expired', async () => {
    const errand = await open({ tokenSeconds: 2 });
    const { requestId } = await errand.read([STEPS], TODAY);
    await eventually(async () => expect((await errand.tryRead([STEPS], TODAY)).status).toBe(401));
    await errand.approve(requestId, { fields: [STEPS] });
    const renewal = `POST /v1/tasks/${errand.task.id}/token`;
    const renewed = new Errand(errand.user, await service.call(service.keys.orchestrator, renewal));
    expect((await renewed.read([STEPS], TODAY)).status).toBe('ok');
  });

  it('serves a sub-task only within its fields, and not its other agent', async () => {
    await saveAgent(service, 'helper');
    const errand = await open();
    await errand.grant([STEPS, WEIGHT], TODAY);
    const narrow = await errand.subTask({ fields: [STEPS] });
    const served = await narrow.read([STEPS, WEIGHT], TODAY);
    expect([Object.keys(served.data!), whyWithheld(served)]).toEqual([[STEPS], { [WEIGHT]: 'outside_task' }]);
    await expect(narrow.subTask({ fields: [WEIGHT] })).rejects.toThrow('task_widened');
    expect((await (await errand.subTask({ agentId: 'helper' })).read([STEPS], TODAY)).status).toBe('needs_consent');
  });

  it('needs a factor from level 2, and gives one read at level 4', async () => {
    const errand = await open({ purpose: 'genetic_counselling' });
    await errand.user.enrolPin();
    const { requestId } = await errand.read([GENES]);
    expect((await errand.approve(requestId, { fields: [GENES] })).body.code).toBe('factor_required');
    const wrong = { ...PIN, pin: '000000' };
    expect((await errand.approve(requestId, { fields: [GENES], factor: wrong })).body.code).toBe('factor_invalid');
    await errand.approve(requestId, { fields: [GENES], factor: PIN });
    expect((await times(6, () => errand.read([GENES]))).filter(({ status }) => status === 'ok')).toHaveLength(1);

    const pills = await errand.next({ purpose: 'medication_management' });
    const asked = await pills.read([MEDICATION]);
    expect((await pills.approve(asked.requestId, { fields: [MEDICATION] })).body.code).toBe('factor_required');
  });

  it('can be limited by uses and by dates', async () => {
    const errand = await open();
    const range = { from: daysAgo(9), to: daysAgo(7) };
    await errand.grant([STEPS], {}, { uses: 2, ...range });
    expect((await errand.read([STEPS], TODAY)).status).toBe('needs_consent');
    const served = (await times(5, () => errand.read([STEPS]))).filter(({ status }) => status === 'ok');
    expect(served).toHaveLength(2);
    expect(served[0]).toMatchObject({ released: [range], data: { [STEPS]: { length: 3 } } });
  });

  it('outlasts its task only with a factor', async () => {
    const errand = await open();
    await errand.user.enrolPin();
    const { requestId } = await errand.read([STEPS]);
    const standing = { fields: [STEPS], until: toIso(Date.now() + DAY_MS) };
    expect((await errand.approve(requestId, standing)).body.code).toBe('factor_required');
    await errand.approve(requestId, { ...standing, factor: PIN });
    await errand.end();
    expect((await (await errand.next()).read([STEPS], TODAY)).status).toBe('ok');
    expect((await (await errand.next({ purpose: 'medical_consultation' })).read([STEPS])).status).toBe('needs_consent');
  });

  it('names the vendor, and does not follow the agent to another', async () => {
    await saveAgent(service, 'mover', { vendor: 'First Cloud' });
    const errand = await open({ agentId: 'mover' });
    expect((await errand.grant([STEPS], TODAY)).statement).toContain(
      'Raw values go to a cloud model run by First Cloud.',
    );
    await saveAgent(service, 'mover', { vendor: 'Second Cloud' });
    expect((await errand.read([STEPS], TODAY)).requests![0]!.statement).toContain('Second Cloud');
  });

  it('is voided by a freeze, for good', async () => {
    const errand = await open();
    await errand.user.enrolPin();
    await errand.grant([STEPS], TODAY);
    await errand.user.call('POST /v1/me/freeze');
    expect(whyWithheld(await errand.read([STEPS], TODAY))).toEqual({ [STEPS]: 'user_frozen' });
    await errand.user.call('POST /v1/me/unfreeze', { factor: PIN });
    expect((await errand.read([STEPS], TODAY)).status).toBe('needs_consent');
  });

  it('once revoked on one instance, stops the reads that race it on another', async () => {
    const second = await new Service(service.data, service.keys).start([], 'api');
    try {
      for (let round = 0; round < 5; round++) {
        const errand = await open();
        const { grantId } = await errand.grant([STEPS], TODAY);
        expect((await errand.read([STEPS], TODAY, second)).status).toBe('ok');
        const racing = times(12, (index) => pause(index * 2).then(() => errand.read([STEPS], TODAY, second)));
        await pause(round * 3);
        await errand.user.call(`DELETE /v1/grants/${grantId}`);
        expect((await errand.read([STEPS], TODAY, second)).status).toBe('needs_consent');

        const served = (await racing).filter(({ status }) => status === 'ok').length + 1;
        const accesses = (await errand.commits()).filter(({ events }) => events.at(-1)!.type === 'DataAccessed');
        const trail = `/v1/audit/trail?userId=${errand.user.userId}`;
        const all = await service.all<{ command: string; revision: number }>(service.keys.auditor, trail);
        expect(accesses).toHaveLength(served);
        expect(accesses.at(-1)!.revision).toBeLessThan(all.find(({ command }) => command === 'RevokeGrant')!.revision);
      }
    } finally {
      await second.stop();
    }
  });
});

describe('minimisation', () => {
  it('answers the one question that was approved, truly, and gives no more', async () => {
    const errand = await open();
    const { statement } = await errand.grant([STEPS], atLeast(8_000));
    expect(statement).toContain('only a yes or no, to whether the total is at least 8000');
    const { data } = await errand.read([STEPS], atLeast(8_000));
    for (const more of [atLeast(9_000), { ...atLeast(8_000), days: 2 }, { ...TODAY, aggregate: 'sum' }, TODAY])
      expect((await errand.read([STEPS], more)).status).toBe('needs_consent');

    await errand.grant([STEPS], TODAY);
    const [today] = (await errand.read([STEPS], TODAY)).data![STEPS] as RawRecord[];
    const steps = today!.value as number;
    expect(data).toEqual({ [STEPS]: steps >= 8_000 });
    const from = steps - (steps % 500);
    expect((await errand.read([STEPS], { ...TODAY, aggregate: 'sum' })).data).toEqual({
      [STEPS]: { from, to: from + 500, unit: 'steps' },
    });
  });

  it('counts different questions across tasks', async () => {
    let errand = await open();
    for (const threshold of [8_000, 4_000, 6_000, 7_000]) {
      await errand.grant([STEPS], atLeast(threshold));
      expect((await errand.read([STEPS], atLeast(threshold))).status).toBe('ok');
      errand = await errand.next();
    }
    expect(whyWithheld(await errand.read([STEPS], atLeast(7_500)))).toEqual({ [STEPS]: 'too_many_questions' });
    expect((await errand.read([STEPS], atLeast(8_000))).status).toBe('needs_consent');
  });

  it('generalises', async () => {
    await saveAgent(service, 'courier', { roles: ['personal_assistant'] });
    const errand = await open({ agentId: 'courier', purpose: 'delivery' });
    const fields = ['profile.contact.phone', 'profile.contact.address'];
    await errand.grant(fields, { generalise: true });
    const served = await errand.read([...fields, 'profile.identity.name'], { generalise: true });
    expect(Object.values(served.data!)).toEqual(['****0143', 'Shanghai']);
    expect(whyWithheld(served)).toEqual({ 'profile.identity.name': 'form_not_offered' });
  });

  it('lets a task that was refused raw values ask for less, once', async () => {
    const errand = await open();
    const decline = async (options: object) => {
      const { requestId } = await errand.read([STEPS], options);
      const route = `POST /v1/consent-requests/${requestId!}/decline`;
      expect((await errand.user.call<RequestView>(route)).status).toBe('declined');
    };
    await decline(TODAY);
    expect((await errand.read([STEPS], { days: 2 })).status).toBe('rejected');
    await decline(atLeast(8_000));
    expect((await errand.read([STEPS], atLeast(9_000))).status).toBe('rejected');
  });
});

describe('the record', () => {
  let errand: Errand;
  let grant: GrantView;
  let records: RawRecord[];

  beforeAll(async () => {
    const user = await Payer.create(service);
    await user.enrolPin();
    errand = await Errand.open(service, { purpose: 'medical_consultation' }, user);
    grant = await errand.grant([STEPS, MEDICATION], {}, { factor: PIN });
    records = (await errand.read([STEPS], { days: 2 })).data![STEPS] as RawRecord[];
    await errand.read([MEDICATION]);
    await errand.read([GENES]);
  });

  it('holds no value, token or unsealed reason', async () => {
    const log = JSON.stringify(await errand.commits());
    expect(log).toContain(records[0]!.id);
    for (const secret of ['Loratadine', '"value"', errand.task.token, REASON, '运动量'])
      expect(log).not.toContain(secret);
  });

  it('is deeper for sensitive access and for denials, and says who opened it', async () => {
    const [denied, sensitive, ordinary] = await errand.audited();
    expect([denied, sensitive, ordinary]).toMatchObject([
      { field: GENES, outcome: 'denied', code: 'outside_purpose', depth: 'full' },
      { field: MEDICATION, outcome: 'released', depth: 'full', grantId: grant.id },
      { field: STEPS, depth: 'metadata', agentId: 'coach', model: 'cloud', traceId: errand.task.traceId },
    ]);
    expect(ordinary).not.toHaveProperty('reason');
    const context = ({ accessId }: AccessView) =>
      service.request(service.keys.auditor, `POST /v1/audit/accesses/${accessId}/context`, { reason: 'a complaint' });
    expect((await context(ordinary!)).status).toBe(404);
    expect((await context(sensitive!)).body.code).toBe('unsealing_required');
    await unseal(service, errand.task.traceId);
    expect((await context(sensitive!)).body).toMatchObject({ utterance: '我今天运动量够吗' });
    expect((await context(denied!)).body).toMatchObject({
      request: { fields: [GENES], reason: REASON },
      decisions: [{ field: GENES, code: 'outside_purpose' }],
    });
    const trail = await service.all<{ command: string }>(
      service.keys.auditor,
      `/v1/audit/trail?userId=${errand.user.userId}`,
    );
    expect(trail.filter(({ command }) => command === 'ReadAccessContext')).toHaveLength(2);
  });

  it('is searched by field, node, record and date', async () => {
    const found = async (query: string) => (await errand.audited(query)).map(({ field }) => field);
    expect(await found(`&field=${STEPS}`)).toEqual([STEPS]);
    expect(await found('&field=health.medication')).toEqual([MEDICATION]);
    expect(await found('&field=health.med')).toEqual([]);
    expect(await found(`&record=${records[1]!.id}`)).toEqual([STEPS]);
    expect(await found('&outcome=denied&limit=1')).toEqual([GENES]);
    expect(await found(`&to=${toIso(Date.now() - DAY_MS)}`)).toEqual([]);
  });

  it('tells the user who read what and why', async () => {
    expect(await service.all(errand.user.token, `/v1/me/accesses?field=${STEPS}`)).toMatchObject([
      { agentName: 'Coach', purpose: 'medical_consultation', reason: REASON, records: records.map(({ id }) => id) },
    ]);
  });

  it('is exported as FHIR, page by page', async () => {
    type Bundle = { link: { relation: string; url: string }[]; entry: { resource: Resource }[] };
    const consents = await errand.user.request<Bundle>('GET /v1/me/fhir/Consent');
    expect(consents.headers.get('content-type')).toContain('application/fhir+json');
    expect(consents.body.entry).toMatchObject([
      {
        resource: {
          resourceType: 'Consent',
          id: expect.stringMatching(/^[A-Za-z0-9.-]{1,64}$/),
          status: 'active',
          patient: { identifier: { value: errand.user.userId } },
          provision: {
            provision: [STEPS, MEDICATION].map((code) => ({ type: 'permit', code: [{ coding: [{ code }] }] })),
          },
        },
      },
    ]);
    const first = await errand.user.call<Bundle>('GET /v1/me/fhir/AuditEvent?limit=2');
    const { pathname, search } = new URL(first.link.find(({ relation }) => relation === 'next')!.url);
    const second = await errand.user.call<Bundle>(`GET ${pathname}${search}`);
    expect([...first.entry, ...second.entry].map(({ resource }) => resource.outcome)).toEqual(['4', '0', '0']);
    expect(JSON.stringify([consents.body, first, second])).not.toMatch(/\[\]|""|null|\{\}/);
  });
});
