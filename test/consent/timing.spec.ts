import { type INestApplicationContext, Logger } from '@nestjs/common';
import { CommandBus } from '@nestjs/cqrs';
import { Connectors } from '#access/connectors';
import { ApproveConsent, ReadData, type ReadRequest, RevokeGrant } from '#access/consent';
import { EndPause, RecordRestore, SaveAgent, SaveUser, Users } from '#context/directory';
import { callerOf, type UserCaller } from '#context/identity';
import { Configuration, newTraceId } from '#core/ledger';
import { ForgetTasksJob, TaskFingerprints } from '#access/screening';
import { createServices } from '#server';
import { EndTask, OpenTask, RenewTaskToken, TaskContext, TaskEndHooks, TaskTokens } from '#context/tasks';
import { Settings } from '#core/settings';
import { closeStores, createMasterKey, openStores, type Stores } from '#core/stores';
import { Clock, DAY_MS, HOUR_MS, MINUTE_MS } from '#core/time';
import { Vault } from '#core/vault';
import { REASON, STEPS } from '../support/errand.js';
import { scratchFolder } from '../support/scratch.js';

// In the test's own process, so that it can move the clock and hold a fetch open.

const folder = scratchFolder();
const host = callerOf({ role: 'orchestrator', id: 'key_test' }, newTraceId());
let now = Date.parse('2027-03-01T00:00Z');
let stores: Stores;
let app: INestApplicationContext;
let commands: CommandBus;
let users = 0;

beforeAll(async () => {
  Logger.overrideLogger(['error']);
  const settings = new Settings({ DATA_DIR: folder.path });
  createMasterKey(settings);
  stores = await openStores(settings, { create: true });
  const clock = new Clock();
  clock.now = () => now;
  app = await createServices(stores, settings, { clock });
  commands = app.get(CommandBus);
  await commands.execute(new SaveAgent({ id: 'coach', name: 'Coach', roles: ['health_assistant'] }, host));
});
afterEach(() => jest.restoreAllMocks());
afterAll(async () => {
  await app.close();
  await closeStores(stores);
  folder.remove();
});

async function wait(ms: number) {
  now += ms;
  await app.get(Configuration).refresh();
}

async function newUser() {
  const userId = `user-${++users}`;
  await commands.execute(new SaveUser({ userId, changes: {} }, host));
  const { userKey } = await app.get(Users).byId(userId);
  const caller: UserCaller = callerOf({ role: 'user', id: 'ses_test', userKey, openedAt: now }, newTraceId());
  return { userId, caller };
}

async function openTask(user: Awaited<ReturnType<typeof newUser>>) {
  const request = { userId: user.userId, agentId: 'coach', purpose: 'fitness_coaching', lifetimeSeconds: 86_400 };
  const { id } = (await commands.execute(new OpenTask({ request }, host))).result;
  const read = async (options: Partial<ReadRequest> = {}) => {
    const { token } = await commands.execute(new RenewTaskToken({ taskId: id }, host));
    const agent = (await app.get(TaskTokens).authenticate(token))!;
    const body = { fields: [STEPS], reason: REASON, from: '2027-03-01', ...options };
    return commands.execute(new ReadData(body, callerOf(agent, newTraceId())));
  };
  const approve = (requestId: string | undefined) =>
    commands.execute(new ApproveConsent({ requestId: requestId!, choice: { fields: [STEPS] } }, user.caller));
  const grant = async (options?: Partial<ReadRequest>) => approve((await read(options)).requestId);
  return { id, user, read, approve, grant };
}

/** Runs once the source has answered, and before the read is decided again. */
function duringFetch(interrupt: () => Promise<unknown>) {
  const connectors = app.get(Connectors);
  const fetch = connectors.fetch.bind(connectors);
  return jest.spyOn(connectors, 'fetch').mockImplementationOnce(async (...query) => {
    const found = await fetch(...query);
    await interrupt();
    return found;
  });
}

it('releases nothing when the grant is revoked during the fetch', async () => {
  const task = await openTask(await newUser());
  const { id } = await task.grant();
  const fetch = duringFetch(() => commands.execute(new RevokeGrant({ grantId: id }, task.user.caller)));
  const result = await task.read();
  expect(fetch).toHaveBeenCalledTimes(1);
  expect([result.status, result.data]).toEqual(['needs_consent', undefined]);
});

it('releases nothing when the task ends during the fetch', async () => {
  const task = await openTask(await newUser());
  await task.grant();
  duringFetch(() => commands.execute(new EndTask({ taskId: task.id }, host)));
  await expect(task.read()).rejects.toMatchObject({ code: 'task_ended' });
});

it('fetches again when a narrower grant takes over during the fetch', async () => {
  const task = await openTask(await newUser());
  const { id } = await task.grant({ from: '2027-02-20' });
  duringFetch(async () => {
    await commands.execute(new RevokeGrant({ grantId: id }, task.user.caller));
    const { requestId } = await task.read({ from: '2027-02-20' });
    await commands.execute(
      new ApproveConsent({ requestId: requestId!, choice: { fields: [STEPS], to: '2027-02-21' } }, task.user.caller),
    );
  });
  expect((await task.read({ from: '2027-02-20' })).data![STEPS]).toHaveLength(2);
});

it('asks no source for what has not been granted', async () => {
  const fetch = jest.spyOn(app.get(Connectors), 'fetch');
  await (await openTask(await newUser())).read();
  expect(fetch).not.toHaveBeenCalled();
});

it('ends a health grant an hour after its first use, not after its approval', async () => {
  const task = await openTask(await newUser());
  await task.grant();
  await wait(2 * HOUR_MS);
  expect((await task.read()).status).toBe('ok');
  await wait(HOUR_MS - 1);
  expect((await task.read()).status).toBe('ok');
  await wait(1);
  expect((await task.read()).status).toBe('needs_consent');
});

it('lets a request lapse with its task', async () => {
  const task = await openTask(await newUser());
  const { requestId } = await task.read();
  await wait(DAY_MS);
  await expect(task.approve(requestId)).rejects.toMatchObject({ details: { requestStatus: 'lapsed' } });
});

it('finds what two instances remembered at once, each under a key of its own', async () => {
  const { id } = await openTask(await newUser());
  const { owner, task } = await app.get(TaskContext).named(id, host);
  const instances = [app.get(TaskFingerprints), new TaskFingerprints(app.get(Vault), app.get(TaskEndHooks))];
  const given = (value: number) => [{ source: 'contract', level: 2, values: [{ value }] }];
  await Promise.all(instances.map((memory, index) => memory.remember(owner, id, given(1_234 + index))));
  const batches = [...(await app.get(Vault).expiring.read(id, owner.key)).values()];
  expect(new Set(batches.map((batch) => (JSON.parse(batch) as { key: string }).key)).size).toBe(2);
  for (const memory of instances) expect(await memory.find(owner, task, '1234, 1235 or 1236')).toHaveLength(2);
});

it('sweeps up fingerprints once their task has expired, or a minute after an ending that left them', async () => {
  const isDue = async (taskId: string) => {
    for await (const each of app.get(ForgetTasksJob).due()) if (each === taskId) return true;
    return false;
  };
  const [ending, expiring] = [await openTask(await newUser()), await openTask(await newUser())];
  await wait(DAY_MS - 2 * MINUTE_MS);
  for (const task of [ending, expiring]) {
    await task.grant();
    await task.read();
    expect(await isDue(task.id)).toBe(false);
  }
  jest.spyOn(TaskFingerprints.prototype, 'forget').mockResolvedValue();
  await commands.execute(new EndTask({ taskId: ending.id }, host));
  await wait(MINUTE_MS);
  expect([await isDue(ending.id), await isDue(expiring.id)]).toEqual([true, false]);
  await wait(MINUTE_MS - 1);
  expect(await isDue(expiring.id)).toBe(false);
  await wait(1);
  expect(await isDue(expiring.id)).toBe(true);
});

it('answers a new question once the old ones are a day old', async () => {
  const user = await newUser();
  const asking = (threshold: number) => ({ question: { comparison: '>=' as const, threshold } });
  const task = await openTask(user);
  for (const threshold of [1_000, 2_000, 3_000, 4_000]) {
    await task.grant(asking(threshold));
    await task.read(asking(threshold));
  }
  await wait(DAY_MS - MINUTE_MS);
  const later = await openTask(user);
  expect((await later.read(asking(5_000))).status).toBe('rejected');
  await wait(MINUTE_MS);
  expect((await later.read(asking(5_000))).status).toBe('needs_consent');
});

it('stops reads but not revocations while paused, and honours no grant from before a restore', async () => {
  const [task, other] = [await openTask(await newUser()), await openTask(await newUser())];
  const { id } = await other.grant();
  const { requestId, grantId } = await task.grant();
  const agent = await app
    .get(TaskTokens)
    .authenticate((await commands.execute(new RenewTaskToken({ taskId: task.id }, host))).token);
  const read = () =>
    commands.execute(new ReadData({ fields: [STEPS], reason: REASON, days: 1 }, callerOf(agent!, newTraceId())));
  expect((await read()).status).toBe('ok');

  await commands.execute(new RecordRestore({ backupAt: now, restoredAt: now }, host));
  await expect(read()).rejects.toMatchObject({ code: 'service_paused' });
  await commands.execute(new RevokeGrant({ grantId: id }, other.user.caller));
  await commands.execute(new EndPause({ accepted: { restoredAt: now, differences: 0, uncompared: [] } }, host));
  await wait(1);
  expect(await read().catch(() => ({}))).not.toHaveProperty('data');
  expect(await task.approve(requestId)).toMatchObject({ grantId, status: 'ended' });
});
