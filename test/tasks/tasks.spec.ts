import {
  createLocalJWKSet,
  decodeJwt,
  decodeProtectedHeader,
  generateKeyPair,
  type JWK,
  jwtVerify,
  SignJWT,
} from 'jose';
import type { TraceEvent } from '#oversight/trail';
import type { PaymentView } from '#spending/payments';
import {
  ACCESS_TOKEN_TYPE,
  type Exchanged,
  type Introspection,
  MAX_DEPTH,
  MAX_TASKS_IN_STATE,
  type TaskWithToken,
} from '#context/tasks';
import { Payer, stockDirectory } from '../support/payer.js';
import { eventually, Service, times } from '../support/service.js';
import { openTask } from '../support/tasks.js';
import { unseal } from '../support/unsealing.js';

let service: Service;
let payer: Payer;

beforeAll(async () => {
  service = await Service.create();
  await stockDirectory(service);
  await service.call(service.keys.admin, 'PUT /v1/agents/helper', { name: 'Helper', roles: [] });
});
beforeEach(async () => {
  payer = await Payer.create(service);
});
afterAll(() => service.destroy());

const orchestrate = <Body = TaskWithToken>(route: string, body?: object) =>
  service.request<Body>(service.keys.orchestrator, route, body);
const subTask = ({ id, token }: TaskWithToken, body = {}, by = token) =>
  service.request<TaskWithToken>(by, `POST /v1/tasks/${id}/subtasks`, body);
const outcomeOf = async (token: string) => {
  const { status, body } = await service.request(token, 'GET /v1/task');
  return status === 200 ? 'live' : `${status} ${body.code}`;
};
const form = <Body>(by: string, path: string, fields: Record<string, string>) =>
  service.request<Body & { error?: string }>(by, `POST /v1/oauth/${path}`, new URLSearchParams(fields).toString(), {
    headers: { 'content-type': 'application/x-www-form-urlencoded' },
  });
const exchange = (token: string, fields: Record<string, string> = {}, by = token) =>
  form<Exchanged>(by, 'token', {
    grant_type: 'urn:ietf:params:oauth:grant-type:token-exchange',
    subject_token: token,
    subject_token_type: ACCESS_TOKEN_TYPE,
    audience: 'crm',
    ...fields,
  });
const introspect = async (token: string) => (await form<Introspection>(service.keys.app, 'introspect', { token })).body;

describe('opening', () => {
  it('takes its trace id from traceparent, and is one task however often it is retried', async () => {
    const traceId = 'ab'.repeat(16);
    const options = { key: 'k', headers: { traceparent: `00-${traceId}-${'1'.repeat(16)}-01` } };
    const [first, second] = await times(2, () => openTask(payer, { utterance: 'hello' }, options));
    expect([second!.id, second!.traceId]).toEqual([first!.id, traceId]);
    await expect(openTask(payer, { utterance: 'other' }, options)).rejects.toThrow('idempotency_key_reused');
  });

  it.each([
    [{ userId: 'nobody' }, 'user_not_found'],
    [{ agentId: 'nobody' }, 'agent_not_found'],
    [{ userId: undefined }, 'invalid_request'],
    [{ organisation: true }, 'invalid_request'],
  ])('refuses %j', (fields, code) => expect(openTask(payer, fields)).rejects.toThrow(code));

  it("puts the organisation's tasks on a stream of their own, where nothing can be paid", async () => {
    const task = await openTask(payer, { userId: undefined, organisation: true, utterance: '付1元' });
    expect(task).toMatchObject({ userId: null, payments: false });
    expect(task.actor.map(({ role }) => role)).toEqual(['agent', 'orchestrator', 'organisation']);
    const order = { merchantId: 'video', amountMinor: 100, currency: 'CNY' };
    expect((await service.request(task.token, 'POST /v1/payments', order)).body.code).toBe('outside_task_scope');
    expect((await payer.request(`GET /v1/tasks/${task.id}`)).status).toBe(404);
    expect(await introspect(task.token)).toMatchObject({ active: true });
  });

  it('registers an agent as running in the cloud unless told otherwise', async () => {
    const save = (fields: object) =>
      service.call(service.keys.admin, 'PUT /v1/agents/coach', { name: 'C', roles: [], ...fields });
    expect(await save({ model: 'local' })).toMatchObject({ model: 'local', version: 1 });
    expect(await save({ vendor: 'Acme' })).toMatchObject({ model: 'cloud', vendor: 'Acme', version: 2 });
  });
});

describe('a token', () => {
  it('expires, even once it is cached, and only the orchestrator renews it', async () => {
    const task = await openTask(payer, { tokenSeconds: 2 });
    const child = (await subTask(task, { tokenSeconds: 3_600 })).body;
    expect(child.tokenExpiresAt).toBe(task.tokenExpiresAt);
    await eventually(async () => expect(await outcomeOf(task.token)).toBe('401 unauthenticated'));
    expect(await introspect(task.token)).toEqual({ active: false });
    expect(await outcomeOf((await orchestrate(`POST /v1/tasks/${task.id}/token`)).body.token)).toBe('live');
  });

  it('is not renewed once its task has expired', async () => {
    const { id } = await openTask(payer, { lifetimeSeconds: 1 });
    await eventually(async () =>
      expect((await orchestrate(`POST /v1/tasks/${id}/token`)).body.code).toBe('task_expired'),
    );
  });

  it('is refused when altered, unsigned or signed by another key', async () => {
    const [{ token }, other] = [await openTask(payer), await openTask(payer)];
    const [header, , signature] = token.split('.');
    const encode = (part: object) => Buffer.from(JSON.stringify(part)).toString('base64url');
    const forgeries = [
      `${header}.${encode({ ...decodeJwt(token), task_id: other.id })}.${signature}`,
      `${encode({ alg: 'none', typ: 'task+jwt' })}.${encode(decodeJwt(token))}.`,
      await new SignJWT(decodeJwt(token))
        .setProtectedHeader({ ...decodeProtectedHeader(token), alg: 'EdDSA' })
        .sign((await generateKeyPair('EdDSA')).privateKey),
      'a.b.c',
    ];
    expect(await outcomeOf(token)).toBe('live');
    for (const forged of forgeries) {
      expect([await outcomeOf(forged), await introspect(forged)]).toEqual(['401 unauthenticated', { active: false }]);
    }
  });

  it('is neither a session nor a checkout authorization, and they are not it', async () => {
    await payer.useMethod(undefined, 'external');
    const { id } = await payer.confirm(await payer.pay(100));
    const checkout = await service.call<{ authorization: string }>(
      service.keys.app,
      `GET /v1/payments/${id}/authorization`,
    );
    expect(await outcomeOf(checkout.authorization)).toBe('401 unauthenticated');
    expect(await introspect(payer.token)).toEqual({ active: false });
    const { token } = await openTask(payer);
    const redemption = { authorization: token, amountMinor: 100, currency: 'CNY', merchantId: 'video' };
    const redeemed = await service.request(service.keys.app, 'POST /v1/authorizations/redeem', redemption);
    expect(redeemed.body.code).toBe('authorization_invalid');
  });

  it('stops with the kill switch and with a freeze, and works again after the switch', async () => {
    await service.call(service.keys.admin, 'PUT /v1/agents/rogue', { name: 'Rogue', roles: [] });
    const task = await openTask(payer, { agentId: 'rogue' });
    await service.call(service.keys.admin, 'POST /v1/agents/rogue/disable');
    expect([(await subTask(task)).body.code, await introspect(task.token)]).toEqual([
      'agent_disabled',
      { active: false },
    ]);
    await service.call(service.keys.admin, 'POST /v1/agents/rogue/enable');
    expect((await introspect(task.token)).active).toBe(true);
    await payer.call('POST /v1/me/freeze');
    expect([(await subTask(task)).body.code, await introspect(task.token)]).toEqual(['user_frozen', { active: false }]);
    await expect(openTask(payer)).rejects.toThrow('user_frozen');
  });

  it('works and ends as ever after many newer tasks and a restart', async () => {
    const [kept, ended] = [await openTask(payer), await openTask(payer)];
    const child = (await subTask(ended)).body;
    await times(5 * MAX_TASKS_IN_STATE, () => openTask(payer));
    await orchestrate(`POST /v1/tasks/${ended.id}/end`);
    await service.stop();
    await service.start();
    const outcomes = await Promise.all([kept, ended, child].map(({ token }) => outcomeOf(token)));
    expect(outcomes).toEqual(['live', '401 task_ended', '401 task_ended']);
  });
});

describe('a sub-task', () => {
  const scope = { fields: ['health.vitals'], mounts: ['health.vitals'], payments: false };

  it.each([
    { fields: ['health'] },
    { fields: ['health.vitals.steps', 'health.medication.current'] },
    { fields: ['health.vitals_private'] },
    { mounts: ['profile'] },
    { payments: true },
    { purpose: 'marketing' },
    { agentId: 'helper' },
  ])('cannot widen to %j', async (wider) => {
    const { status, body } = await subTask(await openTask(payer, scope), wider);
    expect([status, body.code]).toEqual([403, 'task_widened']);
  });

  it('inherits what it leaves out, keeps the chain and never outlives its parent', async () => {
    const task = await openTask(payer, scope);
    const { body } = await subTask(task, { agentId: 'helper', lifetimeSeconds: 86_400 }, service.keys.orchestrator);
    expect(body).toMatchObject({ ...scope, parentId: task.id, traceId: task.traceId, expiresAt: task.expiresAt });
    expect(body.actor).toEqual([{ role: 'agent', id: 'helper' }, ...task.actor]);
  });

  it('cannot reach its parent or a sibling, and ends with an ancestor', async () => {
    const task = await openTask(payer);
    const [child, sibling] = (await times(2, () => subTask(task))).map(({ body }) => body);
    const grandchild = (await subTask(child!)).body;
    for (const { id } of [task, sibling!]) {
      for (const route of [`GET /v1/tasks/${id}`, `POST /v1/tasks/${id}/subtasks`, `POST /v1/tasks/${id}/end`])
        expect((await service.request(child!.token, route)).status).toBe(404);
    }
    await service.call(task.token, `POST /v1/tasks/${child!.id}/end`);
    const outcomes = await Promise.all([task, sibling!, grandchild].map(({ token }) => outcomeOf(token)));
    expect(outcomes).toEqual(['live', 'live', '401 task_ended']);
    expect((await orchestrate(`POST /v1/tasks/${grandchild.id}/token`)).body.code).toBe('task_ended');
    expect((await subTask(grandchild)).body.code).toBe('task_ended');
  });

  it('nests only so deep', async () => {
    let task = await openTask(payer);
    for (let depth = 0; depth < MAX_DEPTH; depth++) task = (await subTask(task)).body;
    expect((await subTask(task)).body.code).toBe('task_too_deep');
  });
});

describe('a token for a downstream service', () => {
  it('verifies against the published keys, opens nothing here and ends with its task', async () => {
    const task = await openTask(payer, { fields: ['health.vitals'] });
    const { access_token: token, ...reply } = (await exchange(task.token, { scope: 'health.vitals.steps' })).body;
    expect(reply).toMatchObject({
      issued_token_type: ACCESS_TOKEN_TYPE,
      token_type: 'Bearer',
      scope: 'health.vitals.steps',
    });
    const keys = createLocalJWKSet(await service.call<{ keys: JWK[] }>(undefined, 'GET /.well-known/jwks.json'));
    const { payload } = await jwtVerify(token, keys, { audience: 'crm', typ: 'task+jwt' });
    expect(payload.act).toEqual({
      sub: 'assistant',
      role: 'agent',
      act: { sub: task.actor[1]!.id, role: 'orchestrator' },
    });
    expect(payload.exp).toBeLessThanOrEqual(decodeJwt(task.token).exp!);
    expect(JSON.stringify(payload)).not.toContain(payer.userId);
    expect(await outcomeOf(token)).toBe('401 unauthenticated');
    expect(await introspect(token)).toMatchObject({ active: true, aud: 'crm', username: payer.userId });

    const onward = (await exchange(token, { audience: 'search' }, service.keys.app)).body.access_token;
    expect(decodeJwt(onward)).toMatchObject({ scope: 'health.vitals.steps', act: { sub: 'crm', act: payload.act } });
    await orchestrate(`POST /v1/tasks/${task.id}/end`);
    expect([await introspect(token), await introspect(onward)]).toEqual([{ active: false }, { active: false }]);
    expect((await exchange(task.token)).body).toMatchObject({ error: 'invalid_request', code: 'task_ended' });
  });

  it("is refused for a wider scope, for this API or for another task's token", async () => {
    const { token } = await openTask(payer, { fields: ['health.vitals'] });
    const replies = [
      await exchange(token, { scope: 'health' }),
      await exchange(token, { audience: 'countersign' }),
      await exchange(token, { grant_type: 'password' }),
      await exchange((await openTask(payer)).token, {}, token),
    ];
    expect(replies.map(({ status, body }) => `${status} ${body.error}`)).toEqual(
      ['invalid_scope', 'invalid_target', 'unsupported_grant_type', 'invalid_request'].map((error) => `400 ${error}`),
    );
  });

  it('is the only place where a form is accepted', async () => {
    const headers = { 'content-type': 'application/x-www-form-urlencoded' };
    expect((await service.request(service.keys.orchestrator, 'POST /v1/tasks', 'a=b', { headers })).status).toBe(415);
  });
});

describe('a trace', () => {
  it('returns the whole chain in order, sealed, with the confirmation and the refund that came later', async () => {
    const task = await openTask(payer, { utterance: '买那本书，付9.9元' });
    const record = (step: object, key?: string) =>
      service.call<{ id: string }>(service.keys.orchestrator, `POST /v1/tasks/${task.id}/steps`, step, { key });
    await times(2, () => record({ kind: 'query', text: 'private query' }, 'once'));
    await record({ kind: 'retrieval', sources: ['doc-9', 'doc-2'] });
    await record({ kind: 'context', text: 'private context', sources: ['doc-2'] });
    const selection = await record({ kind: 'selection', text: 'private prompt', reason: 'private reason' });
    const order = { merchantId: 'books', amountMinor: 990, currency: 'CNY' };
    const headers = { traceparent: `00-${'c'.repeat(32)}-${'1'.repeat(16)}-01` };
    const payment = await service.call<PaymentView>(task.token, 'POST /v1/payments', order, { headers });
    await payer.confirm(payment);
    await orchestrate(`POST /v1/tasks/${task.id}/end`);
    await record({ kind: 'output', sources: ['doc-2'] });
    await payer.refund(payment, 100);

    const events = await service.all<TraceEvent & { kind?: string }>(
      service.keys.auditor,
      `/v1/traces/${task.traceId}`,
    );
    expect(events.map(({ type, kind }) => kind ?? type)).toEqual([
      ...['TaskOpened', 'UtteranceRecorded', 'query', 'retrieval', 'context', 'selection'],
      ...['UtteranceRecorded', 'IntentRecorded', 'AmountValidated', 'ConfirmationRequested', 'OrderUsed'],
      ...['PaymentConfirmed', 'PaymentAuthorized', 'Executed', 'TaskEnded', 'output', 'RefundRequested', 'Refunded'],
    ]);
    expect(events[3]).toMatchObject({ sources: ['doc-9', 'doc-2'] });
    expect(events[7]!.actor).toEqual(task.actor);
    expect(await service.all(service.keys.auditor, `/v1/traces/${task.traceId}?limit=2`)).toHaveLength(events.length);

    await unseal(service, task.traceId);
    const opened = await service.call(service.keys.auditor, `POST /v1/trace-steps/${selection.id}/read`, {
      reason: 'private case',
    });
    expect(opened).toMatchObject({ text: 'private prompt', reason: 'private reason' });
    const trail = JSON.stringify(await service.all(service.keys.auditor, `/v1/audit/trail?userId=${payer.userId}`));
    expect(trail).toContain('TraceStepRead');
    for (const secret of ['private ', '那本书', task.token]) expect(trail).not.toContain(secret);
  });
});
