import type { CommitView } from '#oversight/trail';
import type { AccessPolicy, PendingConsent, CheckResult, FilterResult, RequestView } from '#access/consent';
import { Errand, saveAgent, startService, STEPS, whyWithheld } from '../support/errand.js';
import { PIN } from '../support/payer.js';
import type { Service } from '../support/service.js';
import { unseal } from '../support/unsealing.js';

let service: Service;

const SUPPORT = { effect: 'allow', roles: ['support'] };
const change = (body: object, headers?: Record<string, string>) =>
  service.request<AccessPolicy>(service.keys.admin, 'PATCH /v1/policy/access', body, { headers });
const open = (fields?: object) => Errand.open(service, { agentId: 'desk', purpose: 'support', ...fields });
const check = ({ task }: Errand, node: string, more: object = {}) =>
  service.call<CheckResult & PendingConsent>(task.token, 'POST /v1/access/check', { node, ...more });

beforeAll(async () => {
  service = await startService();
  await saveAgent(service, 'desk', { roles: ['support'], model: 'local' });
  await saveAgent(service, 'intern', { roles: ['support', 'trainee'], model: 'local' });
  const { status } = await change({
    nodes: {
      crm: { owner: 'organisation', level: 1, rules: [SUPPORT] },
      'crm.articles': { level: 0 },
      'crm.tickets': { rules: [{ effect: 'deny', roles: ['trainee'] }] },
      'crm.contracts': { owner: 'user' },
      'crm.notes': { owner: 'user', reversible: true },
      'crm.pricing': { level: 2 },
      'crm.costs': { level: 2 },
      'crm.archive': { inherit: false },
      'crm.archive.letters': {},
      'crm.archive.sealed': { inherit: false },
    },
    purposes: { support: { roles: ['support'], fields: ['crm'] } },
  });
  expect(status).toBe(200);
});
afterAll(() => service.destroy());

it("names the user's request, not the reviewer's, when a read waits for both", async () => {
  const errand = await open();
  const { requestId, requests = [] } = await errand.read(['crm.pricing', 'crm.contracts']);
  expect(requests.map(({ approver }) => approver).sort()).toEqual(['reviewer', 'user']);
  expect((await errand.approve(requestId, { fields: ['crm.contracts'] })).status).toBe(200);
  await errand.end();
});

describe('the policy', () => {
  it('can be put back as it was read, which changes nothing', async () => {
    const read = await service.request<AccessPolicy>(service.keys.admin, 'GET /v1/policy/access');
    const put = await service.request(service.keys.admin, 'PUT /v1/policy/access', read.body);
    expect([put.status, put.headers.get('etag')]).toEqual([200, read.headers.get('etag')]);
    expect((await change({ nodes: { hr: {} } }, { 'if-match': '"1"' })).status).toBe(412);
  });

  it.each([
    [{ nodes: { 'hr.pay': {} } }, 'hr.pay has no parent'],
    [{ remove: { nodes: ['health.vitals'] } }, 'has no parent'],
    [{ remove: { nodes: ['helth'] } }, 'no node helth'],
    [{ nodes: { hr: { rules: [{ effect: 'deny', purposes: ['suport'] }] } } }, 'unknown purpose suport'],
    [{ nodes: { hr: { rules: [{ effect: 'deny', roles: [] }] } } }, 'roles must be a list of 1'],
    [{ nodes: { hr: { rules: [{ effect: 'allow', override: true }] } } }, 'names no agent'],
    [{ purposes: { pay: { roles: [], fields: ['hr'] } } }, 'unknown node hr'],
  ])('refuses %j', async (body, detail) => {
    expect((await change(body)).body.detail).toContain(detail);
  });

  it('explains a ruling', async () => {
    const hypothesis = { agentId: 'intern', purpose: 'support', node: 'crm.tickets' };
    expect(await service.call(service.keys.auditor, 'POST /v1/access/explain', hypothesis)).toMatchObject({
      allowed: false,
      rule: { node: 'crm.tickets', index: 0 },
      path: [{ node: '*' }, { node: 'crm', rules: [SUPPORT] }, { node: 'crm.tickets', level: 1 }],
    });
  });

  it('overrules grants at once; an override is audited when set and when used, and still needs the user', async () => {
    await saveAgent(service, 'banned');
    const errand = await Errand.open(service, { agentId: 'banned' });
    await errand.grant([STEPS]);
    await change({ nodes: { 'health.vitals': { level: 1, rules: [{ effect: 'deny', agents: ['banned'] }] } } });
    expect(whyWithheld(await errand.read([STEPS]))).toEqual({ [STEPS]: 'denied_by_rule' });

    const rule = { effect: 'allow', agents: ['banned'], override: true };
    await change({ nodes: { [STEPS]: { rules: [rule] } }, reason: 'a pilot for one ward' });
    const trail = await service.all<CommitView>(service.keys.auditor, '/v1/audit/trail');
    const set = trail.find(({ command }) => command === 'ChangeAccessPolicy')!;
    expect(set.events.slice(1)).toEqual([
      expect.objectContaining({ type: 'AccessPolicyChanged', nodes: [STEPS], sealedContext: expect.any(String) }),
      { type: 'OverrideSet', node: STEPS, rule },
    ]);
    expect(JSON.stringify(set)).not.toContain('one ward');
    const { version } = set.events[0] as unknown as { version: number };
    const unapproved = `POST /v1/audit/access-policy/${version}/context`;
    expect((await service.request(service.keys.auditor, unapproved, { reason: 'a' })).body.code).toBe(
      'unsealing_required',
    );
    await unseal(service, set.traceId);
    expect(
      await service.call(service.keys.auditor, `POST /v1/audit/access-policy/${version}/context`, {
        reason: 'a review',
      }),
    ).toMatchObject({ reason: 'a pilot for one ward', put: { nodes: { [STEPS]: { rules: [rule] } } } });

    expect((await (await errand.next({ agentId: 'banned' })).read([STEPS])).status).toBe('needs_consent');
    expect((await errand.read([STEPS], { days: 1 })).status).toBe('ok');
    expect((await errand.eventTypes()).slice(-2)).toEqual(['OverrideUsed', 'DataAccessed']);
    expect((await errand.audited())[0]).toMatchObject({ override: true, depth: 'full' });
  });

  it('voids a one-tap grant when the level rises', async () => {
    const field = 'health.activity.workouts';
    const errand = await Errand.open(service);
    await errand.grant([field]);
    await change({ nodes: { [field]: { level: 3 } } });
    expect((await errand.read([field])).status).toBe('needs_consent');
  });
});

describe('the bare check', () => {
  it('answers a batch in order, for a service that names the task', async () => {
    const { task } = await open();
    const checks = ['crm.tickets', 'crm.contracts', 'crm.archive', 'crm.tickets', STEPS].map((node) => ({ node }));
    const body = { taskId: task.id, checks };
    const { results } = await service.call<{ results: CheckResult[] }>(
      service.keys.app,
      'POST /v1/access/checks',
      body,
    );
    expect(results.map(({ allowed, code }) => code ?? allowed)).toEqual([
      true,
      'consent_required',
      'no_rule_allows',
      true,
      'outside_purpose',
    ]);
  });

  it('takes a write for irreversible, and so strong and single, unless the node says otherwise', async () => {
    const errand = await open();
    await errand.user.enrolPin();
    const write = { operation: 'write', reason: 'to update it' };
    const note = await check(errand, 'crm.notes', write);
    expect((await errand.approve(note.requestId, { fields: ['crm.notes'] })).status).toBe(200);
    expect((await check(errand, 'crm.notes')).allowed).toBe(false);

    const { requestId } = await check(errand, 'crm.contracts', write);
    expect((await errand.approve(requestId, { fields: ['crm.contracts'] })).body.code).toBe('factor_required');
    await errand.approve(requestId, { fields: ['crm.contracts'], factor: PIN });
    expect((await check(errand, 'crm.contracts', write)).allowed).toBe(true);
    expect((await check(errand, 'crm.contracts', write)).allowed).toBe(false);
  });

  it('lets a mounted task read, but lets no sub-task go further than its parent', async () => {
    const errand = await open({ mounts: ['crm.archive'] });
    expect((await check(errand, 'crm.archive.letters')).allowed).toBe(true);
    expect((await check(errand, 'crm.archive.letters', { operation: 'write' })).code).toBe('no_rule_allows');
    expect((await check(errand, 'crm.archive')).code).toBe('not_a_field');
    const deeper = await errand.subTask({ mounts: ['crm.archive.sealed'] });
    expect((await check(deeper, 'crm.archive.sealed')).code).toBe('no_rule_allows');

    const delegated = await (await open({ agentId: 'intern' })).subTask({ agentId: 'desk' });
    expect((await check(delegated, 'crm.tickets')).code).toBe('denied_by_rule');
  });

  it.each([
    ["a user's", {}],
    ["the organisation's", { userId: undefined, organisation: true }],
  ])("sends the organisation's data to a reviewer, from %s task", async (_, fields) => {
    const { reviewer } = service.keys;
    const errand = await open(fields);
    const body = { reason: 'to quote a price', checks: [{ node: 'crm.pricing' }, { node: 'crm.costs' }] };
    const { requestId } = await service.call<PendingConsent>(errand.task.token, 'POST /v1/access/checks', body);
    expect((await errand.approve(requestId, { fields: ['crm.pricing'] })).status).toBe(404);

    const queue = () => service.all<RequestView>(reviewer, '/v1/consent-requests?status=pending');
    const waiting = await queue();
    expect(waiting.map(({ id, reason }) => [id, reason])).toEqual([[requestId, undefined]]);
    expect(await service.call(reviewer, `GET /v1/consent-requests/${requestId!}`)).toMatchObject({
      reason: body.reason,
    });
    const approve = `POST /v1/consent-requests/${requestId!}/approve`;
    const { grantId } = await service.call<{ grantId: string }>(reviewer, approve, { fields: ['crm.pricing'] });
    expect(await queue()).toEqual([]);
    expect(await check(errand, 'crm.pricing')).toMatchObject({ allowed: true, grantId });
    expect((await check(errand, 'crm.costs')).code).toBe('consent_declined');

    await service.call(reviewer, `DELETE /v1/grants/${grantId}`);
    expect((await check(errand, 'crm.pricing')).allowed).toBe(false);
  });
});

describe('the document filter', () => {
  const filter = ({ task }: Errand, documents: object[], reason?: string) =>
    service.call<FilterResult>(task.token, 'POST /v1/access/filter', { documents, reason });

  it("keeps another customer's contract out of a search", async () => {
    const errand = await open();
    const own = errand.user.userId;
    const documents = [
      { id: 'faq', labels: ['crm.articles'] },
      { id: 'my-ticket', labels: ['crm.tickets'], subject: own },
      { id: 'my-contract', labels: ['crm.tickets', 'crm.contracts'], subject: own },
      { id: 'their-contract', labels: ['crm.contracts'], subject: 'another-customer' },
      { id: 'their-ticket', labels: ['crm.tickets'], subject: 'another-customer' },
      { id: 'a-contract', labels: ['crm.contracts'] },
      { id: 'mixed', labels: ['crm.articles', 'crm.unheard_of'] },
      { id: 'bare', labels: [] },
      { id: 'everything', labels: ['crm'], subject: own },
    ];
    const first = await filter(errand, documents, 'to answer your question');
    expect(first.allowed).toEqual(['faq', 'my-ticket']);
    await errand.approve(first.requestId, { fields: ['crm.contracts'] });

    const { allowed, withheld } = await filter(errand, documents);
    expect(allowed).toEqual(['faq', 'my-ticket', 'my-contract']);
    expect(withheld.map(({ code }) => code)).toEqual([
      'other_subject',
      'other_subject',
      'subject_unknown',
      'unknown_node',
      'unlabelled',
      'no_rule_allows',
    ]);
    expect(await errand.audited('&record=their-contract')).toMatchObject([
      { outcome: 'denied' },
      { outcome: 'denied' },
    ]);
    expect(JSON.stringify(await errand.commits())).not.toMatch(/another-customer|their-contract/);
  });

  it('passes no undated document under a grant that is limited by dates', async () => {
    const errand = await open();
    const documents = [{ id: 'contract', labels: ['crm.contracts'], subject: errand.user.userId }];
    const { requestId } = await filter(errand, documents, 'to check a clause');
    await errand.approve(requestId, { fields: ['crm.contracts'], from: '2026-01-01' });
    expect((await filter(errand, documents)).withheld).toEqual([{ id: 'contract', code: 'dates_limited' }]);
    expect(await check(errand, 'crm.contracts')).toMatchObject({ allowed: true, from: '2026-01-01' });
  });
});
