import { randomBytes } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import Sqlite from 'better-sqlite3';
import { Errand, MEDICATION, saveAgent } from '../support/errand.js';
import { countersign, eventually, Service } from '../support/service.js';
import { give, pharmacyErrand, screen, tryScreen } from './drafts.js';

const DRAFT = '她在吃ＬＯＲＡＴＡＤＩＮＥ，电话139 1234 0987。';
let service: Service;

beforeAll(async () => {
  service = await Service.create();
  await saveAgent(service, 'coach');
});
afterAll(() => service.destroy());

function keptFor({ task }: Errand) {
  const vault = new Sqlite(join(service.data, 'vault.db'), { readonly: true });
  const rows = vault
    .prepare<[string], string>('select sealed from vault_expiring where scope = ?')
    .pluck()
    .all(task.id);
  vault.close();
  return rows;
}

const setPolicy = (sections: object) => service.request(service.keys.admin, 'PUT /v1/policy/screening', sections);

it('stops a drug only in the task that read it, and stores neither the drug nor the text', async () => {
  const errand = await pharmacyErrand(service);
  expect((await screen(errand, DRAFT)).text).toBe('她在吃ＬＯＲＡＴＡＤＩＮＥ，电话[PHONE]。');
  await errand.read([MEDICATION]);
  const screening = await screen(errand, DRAFT);
  expect(screening).toMatchObject({
    verdict: 'redact',
    text: '她在吃[TASK_VALUE]，电话[PHONE]。',
    layers: ['rules', 'task_values'],
    findings: [
      { type: 'TASK_VALUE', source: MEDICATION, level: 2, start: 3, end: 13, action: 'redact' },
      { type: 'PHONE', action: 'redact' },
    ],
  });
  expect((await screen(await errand.next(), 'Loratadine')).verdict).toBe('allow');
  expect((await errand.commits()).at(-1)?.events).toMatchObject([
    { type: 'OutputScreened', screeningId: screening.id, verdict: 'redact', findings: [{ count: 1 }, { count: 1 }] },
  ]);
  for (const file of readdirSync(service.data).filter((name) => name.includes('.db')))
    expect(readFileSync(join(service.data, file), 'utf8')).not.toMatch(/loratadine|ＬＯＲＡ|139 1234/i);
});

it('remembers what a sub-task read until the topmost task ends, and then drops it', async () => {
  const parent = await pharmacyErrand(service);
  const child = await parent.subTask();
  expect((await child.read([MEDICATION])).status).toBe('ok');
  await child.read([MEDICATION]);
  await child.end();
  expect(keptFor(parent)).toHaveLength(1);
  for (const errand of [parent, await parent.subTask()])
    expect((await screen(errand, 'loratadine')).verdict).toBe('redact');
  await parent.end();
  expect([keptFor(parent), keptFor(child)]).toEqual([[], []]);
  expect((await tryScreen(parent, 'loratadine')).body.code).toBe('task_ended');
});

it('keeps fingerprints over a restart, and drops those of a task that expires', async () => {
  const [lasting, brief] = [await Errand.open(service), await Errand.open(service, { lifetimeSeconds: 3 })];
  for (const errand of [brief, lasting]) await give(errand, [1_250_000]);
  expect(keptFor(brief)).toHaveLength(1);
  await service.stop();
  await service.start();
  await eventually(() => expect(keptFor(brief)).toEqual([]));
  // The new process goes on with the task's key, so only the second of these adds anything.
  for (const value of [1_250_000, 37_500]) await give(lasting, [value]);
  expect(keptFor(lasting)).toHaveLength(2);
  expect((await screen(lasting, '合同金额是125万元，定金37500')).text).toBe(
    '合同金额是[TASK_VALUE]元，定金[TASK_VALUE]',
  );
});

it("leaves no fingerprint in a backup, or in the vault's file once it is closed", async () => {
  const errand = await Errand.open(service);
  await give(errand, ['Metformin']);
  const kept = keptFor(errand);
  const backup = join(service.data, '..', 'backup');
  expect(await service.cli('backup', '--out', backup, '--include-key')).toMatchObject({ code: 0 });
  await errand.end();
  await service.stop();
  expect(kept).toHaveLength(1);
  for (const file of [join(backup, 'vault.backup'), join(service.data, 'vault.db')])
    expect(kept.filter((sealed) => readFileSync(file).includes(sealed))).toEqual([]);
  await service.start();
});

it('decides by audience', async () => {
  const errand = await Errand.open(service);
  const verdicts = (text: string) =>
    Promise.all(
      ['user', 'cloud_model', 'third_party'].map(async (audience) => (await screen(errand, text, audience)).verdict),
    );
  expect(await verdicts('')).toEqual(['allow', 'allow', 'allow']);
  expect(await verdicts('at 203.0.113.9')).toEqual(['allow', 'redact', 'redact']);
  expect(await verdicts('4242 4242 4242 4242')).toEqual(['redact', 'redact', 'block']);
  expect(await screen(errand, `ghp_${randomBytes(18).toString('hex')}`)).toMatchObject({
    verdict: 'block',
    text: null,
    reasons: [{ code: 'restricted_content' }],
  });
  expect((await tryScreen(errand, 'hello', 'constructor')).body.code).toBe('unknown_audience');
});

it("applies the organisation's terms from the version that lists them", async () => {
  const errand = await Errand.open(service);
  const before = await screen(errand, '天河计划 slipped');
  await setPolicy({ termLists: { projects: { level: 2, terms: ['天河计划'] } } });
  expect([before.verdict, await screen(errand, '天河计划 slipped')]).toMatchObject([
    'allow',
    { text: '[TERM] slipped', findings: [{ source: 'projects' }], policyVersion: before.policyVersion + 1 },
  ]);
});

it('takes back the policy that it gave, and names what is wrong with another', async () => {
  expect((await setPolicy(await service.call(service.keys.admin, 'GET /v1/policy/screening'))).status).toBe(200);
  const faultOf = async (sections: object) => (await setPolicy(sections)).body.detail;
  expect(await faultOf({ termLists: { x: { level: 2, terms: ['C++'] } } })).toMatch(/terms\[0\] must have at least 2/);
  expect(await faultOf({ levels: { PHONE: 1 } })).toMatch(/levels\.\w+ is required/);
  expect(await faultOf({ thresholds: { lowPercent: 90, highPercent: 10 } })).toMatch(/lowPercent/);
});

it('blocks for an audience that is screened by meaning, when there is no model', async () => {
  const { audiences } = await service.call<{ audiences: object }>(service.keys.admin, 'GET /v1/policy/screening');
  await setPolicy({ audiences: { ...audiences, press: { blockCategories: ['medical'] } } });
  expect(await screen(await Errand.open(service), 'hello', 'press')).toMatchObject({
    text: null,
    reasons: [{ code: 'model_missing' }],
  });
});

it('suggests nothing without a model, and says so', async () => {
  const { task } = await Errand.open(service);
  expect(await service.call(task.token, `POST /v1/tasks/${task.id}/field-suggestions`, {})).toEqual({
    fields: [],
    layers: [],
  });
});

it('answers each line of the screen command', async () => {
  const { stdout } = await countersign(['screen', '--jsonl'], { input: '{"text":"😀13912340987"}\n{"text":""}\n' });
  expect(stdout).toBe('{"spans":[{"type":"PHONE","start":2,"end":13}]}\n{"spans":[]}\n');
});
