import { randomUUID } from 'node:crypto';
import type { Allowance, DryRun, MandateView, PaymentView, RefundView } from '#spending/payments';
import type { TaskWithToken } from '#context/tasks';
import { changePolicy, codesOf, NO_VELOCITY_LIMIT, Payer, PIN, stockDirectory } from '../support/payer.js';
import { type RequestOptions, Service, times } from '../support/service.js';
import { openTask } from '../support/tasks.js';

let service: Service;
let payer: Payer;

beforeAll(async () => {
  service = await Service.create();
  await stockDirectory(service);
  await changePolicy(service, NO_VELOCITY_LIMIT);
  await service.call(service.keys.admin, 'PUT /v1/agents/helper', { name: 'Helper', roles: [] });
});
beforeEach(async () => {
  payer = await Payer.regular(service);
});
afterAll(() => service.destroy());

const order = (amountMinor: number, fields: object = {}) => ({
  merchantId: 'video',
  amountMinor,
  currency: 'CNY',
  reference: randomUUID(),
  ...fields,
});
const send = ({ token }: TaskWithToken, body: object, options?: RequestOptions) =>
  service.request<PaymentView>(token, 'POST /v1/payments', body, options);
const pay = ({ token }: TaskWithToken, amountMinor: number, fields?: object) =>
  service.call<PaymentView>(token, 'POST /v1/payments', order(amountMinor, fields));
const say = ({ id }: TaskWithToken, utterance: string, options?: RequestOptions) =>
  service.call(service.keys.orchestrator, `POST /v1/tasks/${id}/utterances`, { utterance }, options);
const subTask = ({ id, token }: TaskWithToken, body = {}, by = token) =>
  service.call<TaskWithToken>(by, `POST /v1/tasks/${id}/subtasks`, body);
const quote = async (amountMinor: number) => {
  const body = { userId: payer.userId, merchantId: 'video', amountMinor, currency: 'CNY', items: [] };
  return (await service.call<{ id: string }>(service.keys.app, 'POST /v1/quotes', body)).id;
};
const terms = {
  merchantIds: ['video'],
  currency: 'CNY',
  maxPerPaymentMinor: 2_000,
  budgetMinor: 9_000,
  period: 'month',
  maxCount: 5,
  expiresAt: new Date(Date.now() + 86_400_000).toISOString(),
};

describe('the amount check', () => {
  it("pays what the task's words say, and shows the words to the user alone", async () => {
    const task = await openTask(payer, { utterance: '付9.9元' });
    const payment = await pay(task, 990);
    expect(payment).toMatchObject({ status: 'executed', tier: 'auto', agentId: 'assistant', traceId: task.traceId });
    expect((await payer.get(payment)).utterance).toBe('付9.9元');
    expect(await service.call(task.token, `GET /v1/payments/${payment.id}`)).not.toHaveProperty('utterance');
  });

  it.each(['userId', 'agentId', 'utterance'])('refuses an agent that sends %s', async (name) => {
    const values: Record<string, string> = { userId: payer.userId, agentId: 'assistant', utterance: '付9.9元' };
    const { status, body } = await send(await openTask(payer), order(990, { [name]: values[name] }));
    expect([status, body.detail]).toEqual([400, expect.stringContaining(name)]);
  });

  it('still needs the user and the agent from the orchestrator', async () => {
    const { status, body } = await payer.send(order(990));
    expect([status, body.detail]).toEqual([400, 'userId is required; agentId is required.']);
  });

  it.each([
    [[], 990, 'amount_not_stated'],
    [['付9.9元'], 99, 'amount_mismatch'],
    [['付9.9元', '好的，谢谢！'], 990, 'within_auto_limits'],
    [['付9.9元', '付8元'], 990, 'amount_mismatch'],
    [['付9.9元', '付8元'], 800, 'within_auto_limits'],
    [['付9.9元', '换成另一个'], 990, 'words_outdated'],
    [['pay 9.90 yuan', 'the blue one instead', 'ok'], 990, 'words_outdated'],
    [['付9.9元', '不要付了'], 990, 'words_object'],
    [['付9.9元', '不要付了', '好的'], 990, 'words_object'],
    [['付9.9元', '不要付了', '付9.9元'], 990, 'within_auto_limits'],
  ])('after %j, a payment of %i is %s', async (turns, amountMinor, code) => {
    const task = await openTask(payer);
    for (const turn of turns) await say(task, turn);
    expect(codesOf(await pay(task, amountMinor))).toEqual([code]);
  });

  it('holds an earlier ceiling against a quote', async () => {
    const task = await openTask(payer, { utterance: '买个会员，不超过5元' });
    await say(task, '要那个蓝色的');
    const payment = await pay(task, 800, { quoteId: await quote(800) });
    expect(codesOf(payment)).toEqual(['amount_above_ceiling']);
    expect((await payer.get(payment)).utterance).toBe('买个会员，不超过5元\n要那个蓝色的');
  });
});

describe('one thing said', () => {
  it('verifies one payment of many at once, across sub-tasks', async () => {
    const task = await openTask(payer, { utterance: '付9.9元' });
    const tasks = [task, ...(await times(3, () => subTask(task)))];
    const payments = await times(4, (index) => pay(tasks[index]!, 990));
    expect(payments.flatMap(codesOf).sort()).toEqual([
      'within_auto_limits',
      ...Array<string>(3).fill('words_already_used'),
    ]);
    expect((await payer.charges()).filter(({ amountMinor }) => amountMinor === 990)).toHaveLength(1);
  });

  it('is used up by a quoted payment of that amount', async () => {
    const task = await openTask(payer, { utterance: '付9.9元' });
    expect((await pay(task, 990, { quoteId: await quote(990) })).status).toBe('executed');
    expect(codesOf(await pay(task, 990))).toEqual(['words_already_used']);
  });

  it('is not used up by a dry run, a rejection or another amount', async () => {
    const task = await openTask(payer, { utterance: '付9.9元' });
    expect((await service.call<DryRun>(task.token, 'POST /v1/payments/dry-run', order(990))).outcome).toBe(
      'authorized',
    );
    expect((await pay(task, 990, { merchantId: 'vidoe' })).status).toBe('rejected');
    expect((await pay(task, 9_900)).status).toBe('needs_confirmation');
    expect((await pay(task, 990)).status).toBe('executed');
  });

  it('counts again when said again, but not when its recording is retried', async () => {
    const task = await openTask(payer);
    await say(task, '付9.9元', { key: 'first' });
    await pay(task, 990);
    await say(task, '付9.9元', { key: 'first' });
    await say(task, '付9.9元', { key: null });
    expect(codesOf(await pay(task, 990))).toEqual(['words_already_used']);
    await say(task, '付9.9元', { key: 'second' });
    expect((await pay(task, 990)).status).toBe('executed');
  });

  it('gives a retry its payment after new words, and leaves those unused', async () => {
    const task = await openTask(payer, { utterance: '付9.9元' });
    const body = order(990);
    const first = await send(task, body, { key: 'k' });
    await say(task, '付8元');
    const again = await send(task, body, { key: 'k' });
    expect([again.body.id, again.headers.get('idempotent-replayed')]).toEqual([first.body.id, 'true']);
    expect((await send(task, order(800), { key: 'k' })).status).toBe(422);
    expect((await pay(task, 800)).status).toBe('executed');
  });

  it('is never paid on after an objection that the log has before the payment', async () => {
    for (let round = 0; round < 8; round++) {
      const task = await openTask(payer, { utterance: '付1元' });
      await Promise.all([pay(task, 100), say(task, '不要付了')]);
      const events = await service.all<{ type: string; taskId?: string }>(
        service.keys.auditor,
        `/v1/traces/${task.traceId}`,
      );
      const objection = events.findLastIndex(({ type, taskId }) => type === 'UtteranceRecorded' && taskId);
      expect(events.slice(objection).map(({ type }) => type)).not.toContain('PaymentAuthorized');
    }
  });
});

describe('an agent', () => {
  it("neither reads nor blocks another task's payment through its key or its order number", async () => {
    const [mine, other] = await times(2, () => openTask(payer, { utterance: '付9.9元' }));
    const body = order(990);
    const first = (await send(other!, body, { key: 'k' })).body;
    for (const route of ['POST /v1/payments', 'POST /v1/payments/dry-run']) {
      const taken = await service.request(mine!.token, route, body, { key: 'k' });
      expect([taken.status, taken.body.code]).toEqual([409, 'reference_conflict']);
      expect(JSON.stringify(taken.body)).not.toContain(first.id);
    }
    expect((await send(mine!, order(990), { key: 'k' })).status).toBe(201);
    expect((await payer.send(payer.body(500), { key: 'k' })).status).toBe(201);
  });

  it("gets and cancels only its own task's payments, and those below it", async () => {
    const task = await openTask(payer);
    const child = await subTask(task);
    const [above, below] = [await pay(task, 300), await pay(child, 400)];
    const strangers = [child, await openTask(payer), await openTask(await Payer.create(service))];
    for (const { token } of strangers) {
      expect((await service.request(token, `GET /v1/payments/${above.id}`)).status).toBe(404);
      expect((await service.request(token, `POST /v1/payments/${above.id}/cancel`)).status).toBe(404);
    }
    expect(await service.call(task.token, `POST /v1/payments/${below.id}/cancel`)).toMatchObject({
      status: 'cancelled',
    });
  });

  it('sees what is left, and asks for a refund for its own user only', async () => {
    const paid = await payer.pay(990);
    const { token } = await openTask(payer);
    const limits = await service.call<Allowance>(token, 'GET /v1/task/limits');
    expect(limits).toEqual(await payer.call('GET /v1/me/limits'));
    const ask = (by: string) =>
      service.request<RefundView>(by, `POST /v1/payments/${paid.id}/refund-requests`, {
        amountMinor: 990,
        reason: 'late',
      });
    expect((await ask((await openTask(await Payer.create(service))).token)).status).toBe(404);
    const { id } = (await ask(token)).body;
    expect(await service.call(token, `GET /v1/refunds/${id}`)).toMatchObject({ status: 'needs_approval' });
    const financesOwn = (await payer.refund(paid, 1)).body;
    expect((await service.request(token, `GET /v1/refunds/${financesOwn.id}`)).status).toBe(404);
  });

  it('proposes a mandate for itself, which a task handed down from another agent cannot use', async () => {
    const task = await openTask(payer, { utterance: '帮我续费会员' });
    expect((await service.request(task.token, 'POST /v1/mandates', { ...terms, agentId: 'helper' })).status).toBe(400);
    const { id: mandateId } = await service.call<MandateView>(task.token, 'POST /v1/mandates', terms);
    await payer.enrolPin();
    await payer.call(`POST /v1/mandates/${mandateId}/confirm`, { factor: PIN });
    expect(await service.call(task.token, `GET /v1/mandates/${mandateId}`)).toMatchObject({ status: 'active' });
    expect(codesOf(await pay(task, 1_500, { mandateId }))).toEqual(['within_mandate']);

    const helpers = await openTask(payer, { agentId: 'helper' });
    expect((await service.request(helpers.token, `GET /v1/mandates/${mandateId}`)).status).toBe(404);
    const handed = await subTask(helpers, { agentId: 'assistant' }, service.keys.orchestrator);
    expect((await send(handed, order(1_500, { mandateId }))).body.code).toBe('outside_task_scope');
  });

  it('can do nothing with money once its task has ended, or where it may not pay', async () => {
    const task = await openTask(payer, { utterance: '付9.9元' });
    const { id } = await pay(task, 990);
    const outcomes = async ({ token }: TaskWithToken) => {
      const calls: [string, object?][] = [
        ['POST /v1/payments', order(990)],
        ['POST /v1/payments/dry-run', order(990)],
        ['POST /v1/mandates', terms],
        [`POST /v1/payments/${id}/refund-requests`, { amountMinor: 1, reason: 'late' }],
        [`GET /v1/payments/${id}`],
        ['GET /v1/task/limits'],
      ];
      const replies = await Promise.all(calls.map(([route, body]) => service.request(token, route, body)));
      return [...new Set(replies.map(({ status, body }) => `${status} ${body.code}`))];
    };
    expect(await outcomes(await subTask(task, { payments: false }))).toEqual(['403 outside_task_scope']);
    await payer.call(`POST /v1/tasks/${task.id}/end`);
    expect(await outcomes(task)).toEqual(['401 task_ended']);
    expect((await service.request(task.token, `POST /v1/payments/${id}/cancel`)).body.code).toBe('task_ended');
  });

  it('has its payment rejected under a freeze, or the kill switch of an agent above it', async () => {
    await service.call(service.keys.admin, 'PUT /v1/agents/rogue', { name: 'Rogue', roles: [] });
    const parent = await openTask(payer, { agentId: 'rogue', utterance: '付9.9元' });
    const handed = await subTask(parent, { agentId: 'assistant' }, service.keys.orchestrator);
    await service.call(service.keys.admin, 'POST /v1/agents/rogue/disable');
    expect(codesOf(await pay(handed, 990))).toEqual(['agent_disabled']);
    expect((await service.request(handed.token, 'POST /v1/mandates', terms)).body.code).toBe('agent_disabled');

    const task = await openTask(payer, { utterance: '付9.9元' });
    await payer.call('POST /v1/me/freeze');
    expect(codesOf(await pay(task, 990))).toEqual(['user_frozen']);
    expect((await service.request(task.token, 'POST /v1/mandates', terms)).body.code).toBe('user_frozen');
  });
});
