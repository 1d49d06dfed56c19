import { profileSlice } from '#context/directory';
import { clockCorrectionsSlice, type DomainEvent } from '#core/ledger';
import { HOUR_MS, MINUTE_MS } from '#core/time';
import { MemoryStream } from '../../../../core/ledger/test/memory-stream.js';
import {
  appendWords,
  endTask,
  MAX_DEPTH,
  MAX_TURNS,
  openSubTask,
  openTask,
  renewToken,
  type RootOpening,
  type SubOpening,
} from './lifecycle.js';
import { type AgentFacts, liveTask, type TaskClaim } from './live-task.js';
import { MAX_TASKS_IN_STATE, tasksSlice } from './task.js';

const NOW = Date.parse('2027-03-01T00:00Z');
const coach: AgentFacts = { id: 'coach', version: 1, roles: ['health', 'shopper'], model: 'cloud', enabled: true };
const doctor: AgentFacts = { ...coach, id: 'doctor', roles: ['health', 'clinician'] };
const disabled = { ...coach, enabled: false };
const actingFor = [
  { role: 'orchestrator', id: 'key_1' },
  { role: 'user', id: 'ann' },
];
const scope = { purpose: 'coaching', fields: ['health.vitals'], mounts: ['team.blue'], payments: false };
const claim: TaskClaim = { taskId: 'root', agents: [coach] };

const root = {
  type: 'TaskOpened',
  taskId: 'root',
  agentId: 'coach',
  ...scope,
  ancestors: [] as string[],
  actor: [{ role: 'agent', id: 'coach' }, ...actingFor],
  traceId: 'trace',
  expiresAt: NOW + HOUR_MS,
  fingerprint: 'first',
};
const child = { ...root, taskId: 'child', ancestors: ['root'] };
const frozen = { type: 'UserFrozen' };
const ended = (taskId: string) => ({ type: 'TaskEnded', taskId });
const turn = (utteranceId: string, digest: string) => ({ utteranceId, sealed: `sealed ${digest}`, digest });
const said = (utteranceId: string, digest: string) => ({
  type: 'UtteranceRecorded',
  taskId: 'root',
  ...turn(utteranceId, digest),
});
const refused = (code: string, kind?: string) => expect.objectContaining({ code, ...(kind && { kind }) }) as unknown;

function given(...events: (DomainEvent & Record<string, unknown>)[]) {
  return new MemoryStream([clockCorrectionsSlice, profileSlice, tasksSlice], NOW).given(...events);
}

function after(ms: number, stream: MemoryStream) {
  stream.now += ms;
  return stream;
}

describe('opening a task', () => {
  const open = (stream: MemoryStream, changes: Partial<RootOpening> = {}) =>
    openTask.decide(stream, {
      taskId: 'root',
      fingerprint: 'first',
      agent: coach,
      scope,
      lifetimeSeconds: 3_600,
      traceId: 'trace',
      actingFor,
      ...changes,
    });

  it('records the scope, the actor chain and the expiry', () => {
    expect(open(given())).toEqual([root]);
  });

  it("records the user's first words in the same commit", () => {
    expect(open(given(), { turn: turn('utt_1', 'hello') })).toEqual([root, said('utt_1', 'hello')]);
  });

  it('records nothing for a retry, and refuses another request under the same key', () => {
    expect(open(given(root), { turn: turn('utt_1', 'hello') })).toEqual([]);
    expect(open(given(root), { fingerprint: 'other' })).toEqual(refused('idempotency_key_reused'));
  });

  it('refuses a retry once the task is over, since the reply would hold a fresh token', () => {
    expect(open(given(root, ended('root')))).toEqual(refused('task_ended'));
    expect(open(after(HOUR_MS, given(root)))).toEqual(refused('task_expired'));
  });

  it('refuses a disabled agent, and a frozen user until they unfreeze', () => {
    expect(open(given(), { agent: disabled })).toEqual(refused('agent_disabled'));
    expect(open(given(frozen))).toEqual(refused('user_frozen'));
    expect(open(given(root, frozen))).toEqual(refused('user_frozen'));
    expect(open(given(frozen, { type: 'UserUnfrozen' }))).toEqual([root]);
  });
});

describe('opening a sub-task', () => {
  const open = (stream: MemoryStream, changes: Partial<SubOpening> = {}) =>
    openSubTask.decide(stream, {
      taskId: 'child',
      fingerprint: 'first',
      agent: coach,
      parent: claim,
      wanted: {},
      ...changes,
    });

  it('inherits whatever it does not narrow', () => {
    expect(open(given(root))).toEqual([child]);
  });

  it('narrows the fields, the mounts, payments and the lifetime', () => {
    const narrower = { fields: ['health.vitals.steps'], mounts: [], payments: false };
    expect(open(given({ ...root, payments: true }), { wanted: { ...narrower, lifetimeSeconds: 60 } })).toEqual([
      { ...child, ...narrower, expiresAt: NOW + MINUTE_MS },
    ]);
  });

  it('never outlives its parent', () => {
    expect(open(after(MINUTE_MS, given(root)), { wanted: { lifetimeSeconds: 3_600 } })).toEqual([child]);
  });

  it.each([
    { purpose: 'marketing' },
    { payments: true },
    { fields: ['health'] },
    { fields: ['health.vitals.steps', 'health.vitalsigns'] },
    { mounts: ['team'] },
  ])('refuses to widen to %j', (wanted) => {
    expect(open(given(root), { wanted })).toEqual(refused('task_widened'));
  });

  it('puts another agent at the head of the actor chain', () => {
    expect(open(given(root), { agent: doctor })).toEqual([
      { ...child, agentId: 'doctor', actor: [{ role: 'agent', id: 'doctor' }, ...root.actor] },
    ]);
  });

  it('lets a downstream service delegate onward, but not back to this API', () => {
    const stream = given({ ...root, audience: 'calendar' });
    expect(open(stream, { audience: 'mail' })).toEqual([
      { ...child, audience: 'mail', actor: [{ role: 'service', id: 'calendar' }, ...root.actor] },
    ]);
    expect(open(stream)).toEqual(refused('task_widened'));
  });

  it('nests only so deep', () => {
    const above = (depth: number) => Array.from({ length: depth }, (_, index) => `above ${index}`);
    expect(open(given({ ...root, ancestors: above(MAX_DEPTH - 1) }))).toEqual([
      { ...child, ancestors: ['root', ...above(MAX_DEPTH - 1)] },
    ]);
    expect(open(given({ ...root, ancestors: above(MAX_DEPTH) }))).toEqual(refused('task_too_deep'));
  });

  it('needs a live parent and an enabled agent', () => {
    expect(open(given())).toEqual(refused('task_not_found'));
    expect(open(given(root, ended('root')))).toEqual(refused('task_ended'));
    expect(open(given(root), { agent: { ...doctor, enabled: false } })).toEqual(refused('agent_disabled'));
  });

  it('records nothing for a retry, and refuses another request under the same key', () => {
    expect(open(given(root, child))).toEqual([]);
    expect(open(given(root, child), { fingerprint: 'other' })).toEqual(refused('idempotency_key_reused'));
  });

  it('has only the roles that every agent above it has', () => {
    expect(liveTask(given(root, child), { taskId: 'child', agents: [doctor, coach] })).toMatchObject({
      agent: { id: 'doctor', roles: ['health'] },
    });
  });
});

describe("appending the user's words", () => {
  const append = (stream: MemoryStream, utteranceId: string, digest: string, isKeyed = true, taskId = 'root') =>
    appendWords.decide(stream, { taskId, turn: turn(utteranceId, digest), isKeyed });

  it('files them under the root task, also when they are sent to a sub-task', () => {
    expect(append(given(root, child), 'utt_1', 'pay', true, 'child')).toEqual([said('utt_1', 'pay')]);
  });

  it('recognises a keyed retry even after the task has ended, but takes no new words', () => {
    const stream = given(root, said('utt_1', 'pay'), ended('root'));
    expect(append(stream, 'utt_1', 'pay')).toEqual([]);
    expect(append(stream, 'utt_1', 'stop')).toEqual(refused('idempotency_key_reused'));
    expect(append(stream, 'utt_2', 'stop')).toEqual(refused('task_ended'));
  });

  it('takes the last words sent again for a retry, unless they come with a key of their own', () => {
    const stream = given(root, said('utt_1', 'hello'), said('utt_2', 'pay'));
    expect(append(stream, 'utt_3', 'pay', false)).toEqual([]);
    expect(append(stream, 'utt_3', 'pay', true)).toEqual([said('utt_3', 'pay')]);
    expect(append(stream, 'utt_3', 'hello', false)).toEqual([said('utt_3', 'hello')]);
  });

  it('takes the words of a frozen user', () => {
    expect(append(given(root, frozen), 'utt_1', 'stop')).toEqual([said('utt_1', 'stop')]);
  });

  it('holds only so many turns', () => {
    const stream = given(root, ...Array.from({ length: MAX_TURNS - 1 }, (_, index) => said(`utt_${index}`, 'more')));
    expect(append(stream, 'last', 'pay')).toEqual([said('last', 'pay')]);
    expect(append(stream.given(said('last', 'pay')), 'extra', 'pay')).toEqual(refused('too_many_turns'));
  });
});

describe('renewing a token', () => {
  const renew = (stream: MemoryStream, changes: Partial<TaskClaim> = {}) =>
    renewToken.decide(stream, { ...claim, ...changes });
  const renewed = [{ type: 'TaskTokenRenewed', taskId: 'root' }];

  it('works until the moment that the task expires', () => {
    expect(renew(after(HOUR_MS - 1, given(root)))).toEqual(renewed);
    expect(renew(after(HOUR_MS, given(root)))).toEqual(refused('task_expired'));
  });

  it("stops when a task above has ended, or with the user's erasure", () => {
    expect(renew(given(root, child, ended('root')), { taskId: 'child' })).toEqual(refused('task_ended'));
    expect(renew(given(root, child, ended('child')))).toEqual(renewed);
    expect(renew(given(root, { type: 'UserErased' }))).toEqual(refused('task_ended'));
  });

  it('stops for a task that was opened before a restore', () => {
    expect(renew(given(root), { voidBefore: NOW })).toEqual(refused('task_ended'));
    expect(renew(given(root), { voidBefore: NOW - 1 })).toEqual(renewed);
  });

  it('stops for a task that was opened while the clock ran ahead', () => {
    const stream = after(-HOUR_MS, given(root));
    const corrected = { type: 'ClockCorrected', from: NOW, revision: 1 };
    expect(renew(stream.given(corrected))).toEqual(refused('task_expired'));
  });

  it('stops when any agent in the chain is disabled', () => {
    expect(renew(given(root), { agents: [doctor, disabled] })).toEqual(refused('agent_disabled'));
  });

  it("refuses a token's holder as unauthenticated, and a key's holder with a conflict", () => {
    const stream = given(root, ended('root'));
    expect(renew(stream)).toEqual(refused('task_ended', 'conflict'));
    expect(renew(stream, { tokenExpiresAt: NOW + 1 })).toEqual(refused('task_ended', 'unauthenticated'));
    expect(renew(given(root), { tokenExpiresAt: NOW })).toEqual(refused('unauthenticated', 'unauthenticated'));
  });

  it('finds a task that newer ones have pushed out of the state', () => {
    const newer = Array.from({ length: MAX_TASKS_IN_STATE }, (_, index) => ({ ...root, taskId: `newer ${index}` }));
    const stream = given(root, ...newer);
    expect(stream.state(tasksSlice).newest.has('root')).toBe(false);
    expect(renew(stream)).toEqual(renewed);
    expect(renew(stream.given(ended('root')))).toEqual(refused('task_ended'));
  });
});

describe('ending a task', () => {
  const end = (stream: MemoryStream, taskId = 'root') => endTask.decide(stream, { taskId });

  it('records the end once, and none for a sub-task that ended with its parent', () => {
    expect(end(given(root, child))).toEqual([ended('root')]);
    expect(end(given(root, child, ended('root')))).toEqual([]);
    expect(end(given(root, child, ended('root')), 'child')).toEqual([]);
  });

  it("ends a frozen user's task, and one that looks expired", () => {
    expect(end(given(root, frozen))).toEqual([ended('root')]);
    expect(end(after(HOUR_MS, given(root)))).toEqual([ended('root')]);
  });

  it('refuses an unknown task', () => {
    expect(end(given(root), 'other')).toEqual(refused('task_not_found'));
  });
});
