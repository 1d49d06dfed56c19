import { cpSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { verifyStores } from '#operations';
import { loadMasterKeys, openReadModels } from '#server';
import { DAY_MS } from '#time';
import { clockAt, type Expected, FIXTURES, inStores, type Recorded, sealedTexts } from './fixtures/fixture.js';
import { Payer } from './support/payer.js';
import { canonical, dump } from './support/read-model-rows.js';
import { scratchFolder } from './support/scratch.js';
import { eventually, Service } from './support/service.js';

const FORMATS = readdirSync(FIXTURES).filter((name) => name.startsWith('format-'));

describe.each(FORMATS)('a data folder of %s', (format) => {
  const expected = JSON.parse(readFileSync(join(FIXTURES, format, 'expected.json'), 'utf8')) as Expected;
  const { keys, user, payments } = expected;
  let service: Service;

  beforeEach(() => {
    const { path, remove } = scratchFolder();
    cpSync(join(FIXTURES, format, 'data'), path, { recursive: true });
    service = new Service(path, keys, {}, remove);
  });
  afterEach(() => service.destroy());

  function start(daysLater: number, ...flags: string[]) {
    Object.assign(service.env, clockAt(Date.parse(expected.writtenAt) + daysLater * DAY_MS));
    return service.start(flags);
  }

  async function expectReplies(recorded: Recorded[]) {
    for (const { as, route, body, key, reply } of recorded) {
      const answer = await service.call(as === 'user' ? user.session : keys[as], route, body, { key });
      expect({ route, answer }).toMatchObject({ route, answer: reply });
    }
  }

  const lastPosition = () => inStores(service.data, ({ log }) => log.lastPosition());

  const rows = () =>
    inStores(service.data, async (stores) => {
      const { models } = await openReadModels(stores);
      const position = await stores.log.lastPosition();
      await eventually(async () => {
        for (const status of await models.status()) expect(status).toMatchObject({ position, rebuilding: false });
      });
      return Object.entries(await dump(models)).map(([table, all]) => [table, canonical(all)]);
    });

  it('verifies, opens, reads as recorded and answers each retry with what it made before', async () => {
    await start(0, '--no-jobs');
    const verified = await inStores(service.data, ({ log, vault }, settings) =>
      verifyStores(log, vault, loadMasterKeys(settings)),
    );
    expect(verified.commits).toBeGreaterThanOrEqual(expected.commits);
    expect(await sealedTexts(service.data)).toEqual(expected.sealedTexts);

    await expectReplies(expected.retries);
    expect(await lastPosition()).toBe(verified.commits);
    await expectReplies(expected.reads);
    for (const key of Object.values(keys)) expect((await service.request(key, 'GET /v1/keys')).status).not.toBe(401);
  });

  it('has read models that rebuild to the same rows', async () => {
    const snapshots = await inStores(service.data, ({ readModels }) =>
      readModels.tables<{ snapshots: object }>().selectFrom('snapshots').selectAll().execute(),
    );
    expect(snapshots).not.toEqual([]);
    await start(0, '--no-jobs');
    const stored = await rows();

    expect(await service.cli('projections', 'rebuild')).toMatchObject({ code: 0 });

    expect(await rows()).toEqual(stored);
    await expectReplies([...expected.retries, ...expected.reads]);
  });

  it('ten years on, finishes its open work, charges nothing twice and takes the old PIN', async () => {
    await start(3_653);
    const { token } = await service.call<{ token: string }>(keys.app, `POST /v1/users/${user.id}/sessions`);
    const payer = new Payer(service, user.id, token);
    await eventually(async () => {
      expect(await payer.eventTypes({ id: payments.needs_confirmation! })).toContain('ConfirmationExpired');
      expect((await payer.get({ id: payments.processing! })).status).toBe('executed');
    });
    await expectReplies(expected.retries.filter(({ route }) => route.startsWith('POST /v1/payments')));
    await expectReplies(expected.reads.filter(({ route }) => route === 'GET /v1/sandbox/charges'));

    const held = await payer.pay(300_000);
    expect((await payer.tryConfirm(held)).body.code).toBe('factor_required');
    expect((await payer.confirm(held, user.pin)).status).toBe('executed');
  });
});
