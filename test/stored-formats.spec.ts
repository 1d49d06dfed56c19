import { cpSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Webhook } from 'standardwebhooks';
import { ErasureList, type ErasureView } from '#oversight/erasure';
import { replay } from '#oversight/replay';
import { verifyArchive } from '#core/event-log';
import { openHeldCheckpoint, VerifierKey, verifyBundle, verifyReceipt } from '#core/proofs';
import { Settings } from '#core/settings';
import { loadMasterKeys } from '#core/stores';
import { openReadModels, withLog, withServices } from '#server';
import { DAY_MS } from '#core/time';
import { verifyStores } from '#oversight/backups';
import { tiered } from '#oversight/retention';
import {
  clockAt,
  type Expected,
  FIXTURES,
  inStores,
  passkeyOrigin,
  type Recorded,
  sealedTexts,
  totpFactor,
} from './fixtures/fixture.js';
import { signIn } from './operations/support.js';
import { Authenticator, type Options } from './sign-in/authenticator.js';
import { CookieJar } from './sign-in/cookie-jar.js';
import { Payer } from './support/payer.js';
import { canonical, dump } from './support/read-model-rows.js';
import { Receiver } from './support/receiver.js';
import { scratchFolder } from './support/scratch.js';
import { undeclaredSealedFields } from './support/sealed-fields.js';
import { eventually, Service } from './support/service.js';
import { LOOPBACK_ALLOWED } from './webhooks/hooks.js';

const FORMATS = readdirSync(FIXTURES).filter((name) => /^format-\d+$/.test(name));

describe.each(FORMATS)('a data folder of %s', (format) => {
  const expected = JSON.parse(readFileSync(join(FIXTURES, format, 'expected.json'), 'utf8')) as Expected;
  const { keys, user, payments, erased, held, webhook } = expected;
  const proof = (name: string) => join(FIXTURES, format, 'proofs', name);
  const auditKey = VerifierKey.parse(readFileSync(proof('key'), 'utf8'));
  const oldCheckpoint = () => openHeldCheckpoint(readFileSync(proof('checkpoint'), 'utf8'), auditKey, 'checkpoint');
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

  async function expectLogExtendsOldCheckpoint() {
    const old = oldCheckpoint();
    const route = `GET /v1/payments/${payments.refunded!}/receipt?since=${old.size}`;
    const receipt = JSON.stringify(await service.call(keys.auditor, route));
    expect(verifyReceipt(receipt, auditKey, [old]).checkpoint.size).toBeGreaterThan(old.size);
    expect(await service.call(keys.auditor, 'POST /v1/audit/verification')).toMatchObject({ status: 'intact' });
  }

  async function expectWebhookSignedWithOldSecret() {
    const receiver = await Receiver.start();
    try {
      await service.call(keys.admin, `PATCH /v1/webhooks/${webhook.id}`, { url: receiver.url });
      await service.call(keys.admin, `POST /v1/webhooks/${webhook.id}/ping`);
      const { headers, body } = receiver.received[0]!;
      // The library's own check would refuse the service's shifted clock.
      const sentAt = new Date(Number(headers['webhook-timestamp']) * 1_000);
      expect(headers['webhook-signature']).toBe(new Webhook(webhook.secret).sign(headers['webhook-id']!, sentAt, body));
    } finally {
      receiver.close();
    }
  }

  async function expectOldFactorsAndHold() {
    const device = new Authenticator(await passkeyOrigin(service), held.passkey);
    const { credential } = device.get(await service.call<Options>(undefined, 'POST /v1/sign-in/passkey-challenges'));
    const session = await new CookieJar().request(service, 'user', 'POST /v1/me/session', { credential });
    expect([session.body.code, session.headers.has('set-cookie')]).toEqual([undefined, true]);

    const payer = await signIn(service, new Payer(service, held.id, ''));
    const payment = await payer.pay(300_000);
    expect((await payer.tryConfirm(payment)).body.code).toBe('factor_required');
    expect((await payer.confirm(payment, totpFactor(service, held.totpSecret))).status).toBe('executed');

    const erasure = await service.call<ErasureView>(keys.app, `POST /v1/users/${held.id}/erasure`);
    expect(erasure).toMatchObject({ status: 'deferred', reasons: [{ code: 'legal_hold' }] });
  }

  it('has a checkpoint, bundles and a receipt that verify offline', () => {
    const old = oldCheckpoint();
    expect(verifyBundle(proof('bundle'), auditKey, [old]).commits).toBeGreaterThanOrEqual(old.size);
    expect(verifyBundle(proof('user-bundle'), auditKey, []).streams).toBe(1);
    expect(verifyReceipt(readFileSync(proof('receipt.json'), 'utf8'), auditKey, []).subject).toMatch(/^pay_/);
  });

  it('has an intact archive, decisions that replay, and an erasure list that reads', async () => {
    const settings = new Settings({ DATA_DIR: service.data, LOG_LEVEL: 'error' });
    await withLog(settings, async (log, features) => {
      expect(await verifyArchive(tiered(log))).toMatchObject({ segments: 1 });
      expect(await replay(log, features, {})).toMatchObject({
        commits: expected.commits,
        findings: [],
        commands: { RedeemAuthorization: 1, CompleteStatementImport: 1, RecordFindings: 1, ClosePeriods: 1 },
      });
    });
    const file = join(service.data, 'erasures.list');
    const listed = await withServices(settings, (services) => services.get(ErasureList).read(file));
    expect([...listed.keys()]).toEqual([erased.pseudonym]);
  });

  it('has no sealed field that its module does not declare', async () => {
    expect(await undeclaredSealedFields(service.data)).toEqual([]);
  });

  it('verifies, opens, reads as recorded and answers each retry with what it made before', async () => {
    Object.assign(service.env, LOOPBACK_ALLOWED);
    await start(0, '--no-jobs');
    const { commits } = await inStores(service.data, ({ log, vault }, settings) =>
      verifyStores(log, vault, loadMasterKeys(settings)),
    );
    expect(commits).toBeGreaterThanOrEqual(expected.commits);
    expect(await sealedTexts(service.data, erased)).toEqual(expected.sealedTexts);

    await expectReplies(expected.retries);
    expect(await lastPosition()).toBe(commits);
    await expectReplies(expected.reads);
    for (const key of Object.values(keys)) expect((await service.request(key, 'GET /v1/keys')).status).not.toBe(401);
    await expectLogExtendsOldCheckpoint();
    await expectWebhookSignedWithOldSecret();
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

  it('ten years on, finishes its open work, charges nothing twice and takes the old factors', async () => {
    await start(3_653);
    const payer = await signIn(service, new Payer(service, user.id, ''));
    await eventually(async () => {
      expect(await payer.eventTypes({ id: payments.needs_confirmation! })).toContain('ConfirmationExpired');
      expect((await payer.get({ id: payments.processing! })).status).toBe('executed');
    });
    await expectReplies(expected.retries.filter(({ route }) => route.startsWith('POST /v1/payments')));
    await expectReplies(expected.reads.filter(({ route }) => route === 'GET /v1/sandbox/charges'));

    const large = await payer.pay(300_000);
    expect((await payer.tryConfirm(large)).body.code).toBe('factor_required');
    expect((await payer.confirm(large, user.pin)).status).toBe('executed');
    await expectOldFactorsAndHold();
  });
});
