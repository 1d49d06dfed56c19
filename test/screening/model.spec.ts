import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import Sqlite from 'better-sqlite3';
import type { FilterResult } from '#access/consent';
import { type ItemView, modelEnvironment } from '#access/screening';
import type { TaskWithToken } from '#context/tasks';
import { Errand, saveAgent, STEPS } from '../support/errand.js';
import { scratchFolder } from '../support/scratch.js';
import { countersign, eventually, Service } from '../support/service.js';
import { screen } from './drafts.js';
import { startModelDouble } from './model-double.js';

const scratch = scratchFolder();
let model: Awaited<ReturnType<typeof startModelDouble>>;
let service: Service;
let errand: Errand;

beforeAll(async () => {
  model = await startModelDouble();
  service = await Service.create({ env: { SCREENING_MODEL_URL: model.url, SCREENING_TIMEOUT_MS: '3000' } });
  await saveAgent(service, 'coach');
  await saveAgent(service, 'librarian', { roles: ['knowledge_assistant'], model: 'local' });
  errand = await Errand.open(service);
});
afterAll(async () => {
  await service.destroy();
  model.stop();
  scratch.remove();
});

describe('the gate', () => {
  it("adds the model's findings to the rules', wherever in a long text they are", async () => {
    const filler = 'la '.repeat(400);
    expect(await screen(errand, `${filler}Name=Ada 13912340987`, 'third_party')).toMatchObject({
      text: `${filler}Name=[PERSON] [PHONE]`,
      layers: ['rules', 'task_values', 'model'],
    });
  });

  it.each([
    ['CRASH', 'model_failed'],
    ['BABBLE', 'model_failed'],
    ['MOVED', 'model_failed'],
    ['HANG', 'model_timed_out'],
  ])('blocks on %s', async (text, code) => {
    expect(await screen(errand, text)).toMatchObject({
      verdict: 'block',
      text: null,
      reasons: [{ code }],
      layers: ['rules', 'task_values'],
    });
    expect(model.texts.filter((seen) => seen === text)).toHaveLength(1);
  });

  it('blocks by meaning where the audience says so', async () => {
    const { audiences } = await service.call<{ audiences: object }>(service.keys.admin, 'GET /v1/policy/screening');
    await service.call(service.keys.admin, 'PUT /v1/policy/screening', {
      audiences: { ...audiences, press: { blockCategories: ['medical'] } },
    });
    expect((await screen(errand, 'medical 60', 'press')).reasons).toMatchObject([{ code: 'restricted_category' }]);
    expect((await screen(errand, 'medical 30', 'press')).verdict).toBe('allow');
  });
});

it('suggests fields that still need consent, and none beyond the task', async () => {
  const suggest = () => service.request(errand.task.token, `POST /v1/tasks/${errand.task.id}/field-suggestions`, {});
  model.needs = [STEPS];
  expect((await suggest()).body).toEqual({ fields: [STEPS], layers: ['model'] });
  expect((await errand.read([STEPS])).status).toBe('needs_consent');
  model.needs = ['health.genetic.variants'];
  expect((await suggest()).body.code).toBe('model_failed');
});

describe('labels', () => {
  const label = (id: string, text: string) => service.call<ItemView>(service.keys.app, 'POST /v1/labels', { id, text });
  const queued = async () =>
    (await eventually(() => service.all<ItemView>(service.keys.reviewer, '/v1/labels/queue?limit=2'))).map(
      ({ id }) => id,
    );
  const review = ({ id, digest }: ItemView, chosen: string) =>
    service.request(service.keys.reviewer, 'POST /v1/labels/reviews', { id, digest, label: chosen });

  async function allowed(documents: object[]) {
    const task = { organisation: true, agentId: 'librarian', purpose: 'document_search' };
    const { token } = await service.call<TaskWithToken>(service.keys.orchestrator, 'POST /v1/tasks', task);
    return (await service.call<FilterResult>(token, 'POST /v1/access/filter', { documents })).allowed;
  }

  it.each([
    ['public 99, card 4242424242424242', 'restricted', 'rules', undefined],
    ['public 99, 13912340987', 'personal', 'rules', undefined],
    ['public 99', 'internal', 'rules', undefined],
    ['contract 85', 'contract', 'model', undefined],
    ['public 99, passport 533380006', 'restricted', 'rules', undefined],
    ['contract 84', 'restricted', 'rules', 'model_unsure'],
    ['contract 50', 'restricted', 'rules', 'model_unsure'],
    ['contract 49', 'internal', 'rules', undefined],
    ['contract, with no probabilities', 'restricted', 'rules', 'model_unsure'],
    [`public 99 ${'la '.repeat(300)} medical 90`, 'medical', 'model', undefined],
    ['CRASH', 'restricted', 'rules', 'model_failed'],
  ])('labels case %#', async (text, ...expected) => {
    const item = await label(text.trim(), text);
    expect([item.label, item.decidedBy, item.waiting]).toEqual(expected);
    expect((await queued()).includes(item.id)).toBe(item.waiting !== undefined);
  });

  it("withholds a waiting item, and follows the reviewer's label until the content changes", async () => {
    const id = 'notes/周报 3.txt';
    const first = await label(id, 'financial 60');
    expect(first).toMatchObject({ node: 'documents.restricted', suggested: 'financial' });
    expect(await allowed([{ id, labels: ['documents.public'] }, { id: 'never labelled' }])).toEqual([]);
    expect((await review(first, 'public')).body).toMatchObject({ layers: ['rules', 'model', 'person'] });
    expect((await label(id, 'financial 60')).decidedBy).toBe('person');
    expect([await allowed([{ id }]), (await queued()).includes(id)]).toEqual([[id], false]);
    await label(id, 'financial 61');
    expect([await allowed([{ id }]), (await review(first, 'public')).body.code]).toEqual([[], 'item_changed']);
  });

  it('goes on with a scan that outlasts the configuration it started with', async () => {
    const slow = scratchFolder();
    for (const [name, text] of ['HANG', 'HANG', 'medical 95'].entries())
      writeFileSync(join(slow.path, `${name}.txt`), text);
    const { code, stdout } = await service.cli('label', slow.path).finally(slow.remove);
    expect([code, stdout]).toEqual([0, expect.stringMatching(/model_timed_out[^]+medical +2\.txt/)]);
  });

  it('scans a folder and its tables, and a second scan does only what is left', async () => {
    const files = {
      'a/lease.txt': 'contract 95',
      'a/plain.md': 'public 95',
      'photo.png': Buffer.from([0x89, 0x50, 0xff, 0]),
      'staff.csv': '\ufeffStaff list\r\n\r\nteam;mobile;passport\r\n"public 95;";2,125,550,187;533380006\r\n',
    };
    for (const [name, content] of Object.entries(files)) {
      mkdirSync(dirname(join(scratch.path, name)), { recursive: true });
      writeFileSync(join(scratch.path, name), content);
    }
    new Sqlite(join(scratch.path, 'shop.db'))
      .exec(`create table "o""s" (card, note); insert into "o""s" values (4242424242424242, 'public 95')`)
      .close();
    const scan = async () => {
      const { code, stdout, stderr } = await service.cli('label', scratch.path, '--json');
      expect(code).toBe(0);
      const items = stdout
        .trim()
        .split('\n')
        .map((line) => JSON.parse(line) as ItemView);
      return { stderr, items: Object.fromEntries(items.map((item) => [item.id, item])) };
    };
    model.isDown = true;
    expect((await scan()).items['a/lease.txt']?.waiting).toBe('model_failed');
    model.isDown = false;
    expect((await scan()).items).toMatchObject({
      'a/lease.txt': { label: 'contract', unchanged: false },
      'photo.png': { label: 'restricted', waiting: 'unreadable', unchanged: true },
      'shop.db#o"s.card': { label: 'restricted', findings: [{ type: 'CARD' }], unchanged: true },
      'shop.db#o"s.note': { label: 'internal' },
      'staff.csv': { findings: [{ type: 'PHONE' }, { type: 'PASSPORT' }] },
      'staff.csv#team': { label: 'internal' },
      'staff.csv#mobile': { findings: [{ type: 'PHONE' }] },
      'staff.csv#passport': { findings: [{ type: 'PASSPORT' }] },
    });
    const asked = model.texts.length;
    expect((await scan()).stderr).toContain('5 of 5 files: 9 items, 9 unchanged');
    expect(model.texts).toHaveLength(asked);
    expect(await allowed([{ id: 'a/lease.txt' }, { id: 'a/plain.md' }, { id: 'photo.png' }])).toEqual(['a/plain.md']);
  });
});

describe('settings', () => {
  it('sends text to another machine only when told to', () => {
    const isAccepted = (url: string, more = {}) =>
      modelEnvironment.safeParse({ SCREENING_MODEL_URL: url, ...more }).success;
    expect(['http://localhost:1/v1', 'http://[::1]:1/v1'].map((url) => isAccepted(url))).toEqual([true, true]);
    expect(['http://127.0.0.1.example/v1', 'http://localhost@models.example/v1'].map((url) => isAccepted(url))).toEqual(
      [false, false],
    );
    expect(isAccepted('http://models.example/v1', { SCREENING_MODEL_ELSEWHERE: 'true' })).toBe(true);
  });

  it('does not serve without the ONNX runtime, and says how to get it', async () => {
    const env = { SCREENING_ONNX_MEANING: scratch.path, SCREENING_ONNX_RUNTIME: scratch.path };
    const { code, stderr } = await countersign(['serve', '--data', service.data, '--port', '0'], { env });
    expect([code, stderr]).toEqual([1, expect.stringContaining('npm install @huggingface/transformers')]);
  });
});
