import { join } from 'node:path';
import type { Suggestion } from '#access/consent';
import { type ItemView, modelEnvironment, openModel } from '#access/screening';
import { Daemon } from '../support/daemon.js';
import { Errand, saveAgent, STEPS } from '../support/errand.js';
import { freePort } from '../support/ports.js';
import { Service } from '../support/service.js';
import { screen } from './drafts.js';
import { LANGUAGES, MEANINGS } from './model-cases.js';

function required(name: string) {
  const value = process.env[name];
  if (!value) throw new Error(`Set ${name}. docs/screening.md says how to prepare the models.`);
  return value;
}

describe('ONNX models in a worker thread', () => {
  let service: Service;
  let errand: Errand;

  beforeAll(async () => {
    const env = {
      SCREENING_ONNX_RUNTIME: required('TEST_ONNX_RUNTIME'),
      SCREENING_ONNX_ENTITIES: join(required('TEST_MODELS_DIR'), 'entities'),
      SCREENING_ONNX_MEANING: join(required('TEST_MODELS_DIR'), 'meaning'),
      SCREENING_TIMEOUT_MS: '30000',
    };
    service = await Service.create({ env });
    await saveAgent(service, 'coach');
    errand = await Errand.open(service, { utterance: '我心跳是不是太快了' });
  });
  afterAll(() => service.destroy());

  it('redacts a name and an address, also far into a text', async () => {
    const filler = 'The parcel is packed and ready to go. '.repeat(40);
    const { text, layers } = await screen(errand, `${filler}Send it to Olivia Hart at Marlowe Road.`, 'third_party');
    expect([text, layers]).toEqual([`${filler}Send it to [PERSON] at [ADDRESS].`, ['rules', 'task_values', 'model']]);
  });

  it.each(LANGUAGES)('classifies most texts in %s, and passes no sensitive one as ordinary', async (language) => {
    let right = 0;
    for (const [category, texts] of Object.entries(MEANINGS[language])) {
      for (const text of texts) {
        const { model, label } = await service.call<ItemView>(service.keys.app, 'POST /v1/labels', { id: text, text });
        if (model?.meanings?.[0]?.category === category) right++;
        if (category !== 'public') expect([text, label]).not.toEqual([text, 'internal']);
      }
    }
    expect(right).toBeGreaterThanOrEqual(23);
  });

  it("suggests from the user's words the field that the task needs", async () => {
    const { fields } = await service.call<Suggestion>(
      errand.task.token,
      `POST /v1/tasks/${errand.task.id}/field-suggestions`,
      {},
    );
    expect(fields).toContain('health.vitals.heart_rate');
    expect(fields.length).toBeLessThan(4);
  });

  it('labels from the command line, and both processes then exit by themselves', async () => {
    const { code, stdout, stderr } = await service.cli('label', 'LICENSE', '--json');
    expect({ code, stderr }).toMatchObject({ code: 0 });
    expect(JSON.parse(stdout)).toMatchObject({ layers: ['rules', 'model'] });
    await service.stop();
    expect(service.log).toBe('');
  });
});

// This model is too small to be right often. It shows that a real server takes our requests, and that we read its replies.
it('gets answers and probabilities from llama.cpp, and fails once it has stopped', async () => {
  const port = String(await freePort());
  const file = join(required('TEST_MODELS_DIR'), 'chat.gguf');
  const server = new Daemon(
    'llama-server',
    ['-m', file, '--host', '127.0.0.1', '--port', port, '-c', '2048', '-np', '1', '-t', '1'],
    'listening on',
  );
  const settings = { SCREENING_MODEL_URL: `http://127.0.0.1:${port}/v1`, SCREENING_TIMEOUT_MS: '40000' };
  const model = await openModel(modelEnvironment.parse(settings), 'unused');
  const text = 'Olivia Hart was prescribed insulin.';
  await server.start();
  try {
    const opinion = await model.consult(text, ['entities', 'meaning']);
    expect(opinion?.report).toEqual({
      name: 'default',
      jobs: ['entities', 'meaning'],
      meanings: [{ category: expect.any(String), percent: expect.any(Number) }],
    });
    expect(opinion?.entities.map(({ start, end }) => text.slice(start, end))).toContain('Olivia Hart');
    expect([[], [STEPS]]).toContainEqual(
      await model.select('Did I walk enough?', [{ name: STEPS, descriptions: ['steps'] }]),
    );
  } finally {
    await server.stop('SIGKILL');
  }
  expect((await model.consult(text, ['meaning']))?.report.failure).toBe('model_failed');
});
