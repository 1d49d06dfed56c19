import { hash, verify } from 'node:crypto';
import type { Page } from '#core/database';
import type { Factor } from '#context/identity';
import type { PaymentView } from '#spending/payments';
import { Errand, MEDICATION } from '../support/errand.js';
import { Payer, PIN } from '../support/payer.js';
import { eventually, type Service } from '../support/service.js';
import { Authenticator, type Options } from './authenticator.js';
import { CookieJar } from './cookie-jar.js';

const LARGE = 60_000;

export function passkeyCases(serviceOf: () => Service) {
  let service: Service;
  let origin: string;
  beforeAll(async () => {
    service = serviceOf();
    origin = (await service.call<{ passkeyOrigin: string }>(undefined, 'GET /v1/sign-in')).passkeyOrigin;
  });

  const setup = (payer: Payer) => payer.call<Options>('POST /v1/me/factors/passkey-setup');
  const challenge = (payer: Payer, subject: object) => payer.call<Options>('POST /v1/me/passkey-challenges', subject);
  const signInChallenge = () => service.call<Options>(undefined, 'POST /v1/sign-in/passkey-challenges');
  const signIn = ({ credential }: { credential: object }, jar = new CookieJar()) =>
    jar.request(service, 'user', 'POST /v1/me/session', { credential });
  const shown = ({ id, amountMinor, currency, merchantId }: PaymentView) => ({
    action: 'confirm_payment',
    ...{ id, amountMinor, currency, merchantId },
  });

  async function holder() {
    const [payer, device] = [await Payer.create(service), new Authenticator(origin)];
    const { id } = await payer.call<{ id: string }>('POST /v1/me/factors', device.create(await setup(payer)));
    const sign = async (subject: object) => device.get(await challenge(payer, subject));
    return { payer, device, sign, factorId: id };
  }

  async function anotherSession({ userId }: Payer) {
    const { token } = await service.call<{ token: string }>(service.keys.app, `POST /v1/users/${userId}/sessions`);
    return new Payer(service, userId, token);
  }

  it('confirms a strong payment, and keeps evidence that can be checked without the service', async () => {
    const { payer, device, sign } = await holder();
    const payment = await payer.pay(LARGE);
    expect((await payer.tryConfirm(payment)).body).toMatchObject({ code: 'factor_required', enrolled: ['passkey'] });
    expect(await payer.confirm(payment, await sign(shown(payment)))).toMatchObject({ status: 'executed' });

    const events = await service.all<{ factor?: Factor }>(service.keys.auditor, `/v1/payments/${payment.id}/events`);
    const { subject, ...parts } = events.find(({ factor }) => factor)!.factor!.assertion!;
    const bytes = (part: string) => Buffer.from(part, 'base64url');
    const signed = Buffer.concat([
      bytes(parts.authenticatorData),
      hash('sha256', bytes(parts.clientDataJSON), 'buffer'),
    ]);
    expect(verify('sha256', signed, device.keys.publicKey, bytes(parts.signature))).toBe(true);
    const clientData = JSON.parse(bytes(parts.clientDataJSON).toString()) as { challenge: string };
    expect(bytes(clientData.challenge).toString().split('.')[0]).toBe(hash('sha256', subject));
    expect(JSON.parse(subject)).toEqual(shown(payment));
  });

  it('takes a signature for nothing but the payment on screen, in its own session', async () => {
    const { payer, device, sign } = await holder();
    const [payment, twin] = [await payer.pay(LARGE), await payer.pay(LARGE)];
    const others = [
      { id: twin.id },
      { amountMinor: 1 },
      { currency: 'USD' },
      { merchantId: 'books' },
      { action: 'erase' },
    ];
    const proofs = [
      ...(await Promise.all(others.map((change) => sign({ ...shown(payment), ...change })))),
      device.get(await challenge(await anotherSession(payer), shown(payment))),
      device.get(await signInChallenge()),
    ];
    for (const proof of proofs)
      expect((await payer.tryConfirm(payment, proof)).body.code).toBe('passkey_challenge_mismatch');
    expect(await payer.charges()).toEqual([]);
  });

  it('refuses an answer from another site, device or key, or without user verification', async () => {
    const [{ payer, device }, stranger] = [await holder(), await holder()];
    const payment = await payer.pay(LARGE);
    const options = await challenge(payer, shown(payment));
    const altered = (response: object) => {
      const { credential } = device.get(options);
      return { type: 'passkey', credential: { ...credential, response: { ...credential.response, ...response } } };
    };
    const codeFor = async (proof: object) => (await payer.tryConfirm(payment, proof)).body.code;
    expect(await codeFor(stranger.device.get(options))).toBe('passkey_unknown');
    expect(await codeFor({ type: 'passkey' })).toBe('invalid_request');
    for (const proof of [
      device.get(options, { origin: 'https://other.example' }),
      device.get(options, { isVerified: false }),
      altered({ signature: stranger.device.get(options).credential.response.signature }),
      altered({ signature: 7 }),
      altered({ clientDataJSON: 'bnVsbA' }),
      altered({ authenticatorData: 'A'.repeat(3_000) }),
    ])
      expect(await codeFor(proof)).toBe('factor_invalid');
    expect(await codeFor(device.get(options))).toBeUndefined();
  });

  it('takes each challenge once, also when the answers race', async () => {
    const { payer, sign } = await holder();
    const factor = await sign({ action: 'unfreeze' });
    await payer.call('POST /v1/me/freeze');
    const replies = await Promise.all([1, 2, 3].map(() => payer.request('POST /v1/me/unfreeze', { factor })));
    expect(replies.map(({ status }) => status).sort()).toEqual([204, 403, 403]);
    await payer.call('POST /v1/me/freeze');
    expect((await payer.request('POST /v1/me/unfreeze', { factor })).body.code).toBe('passkey_challenge_used');
  });

  it('refuses a counter that has gone back, as from a cloned key', async () => {
    const { device } = await holder();
    device.counter = 5;
    expect((await signIn(device.get(await signInChallenge()))).status).toBe(201);
    device.counter = 4;
    expect((await signIn(device.get(await signInChallenge()))).body.code).toBe('factor_invalid');
  });

  it('binds consent to its fields and its duration, and a mandate to its terms', async () => {
    const { payer, sign } = await holder();
    const errand = await Errand.open(service, { purpose: 'medication_management' }, payer);
    const fields = [MEDICATION, 'health.medication.history'];
    const { requestId: id } = await errand.read(fields);
    const factor = await sign({ action: 'approve_consent', id, fields: [MEDICATION] });
    const until = new Date(Date.now() + 86_400_000).toISOString();
    for (const wider of [{ fields }, { fields: [MEDICATION], until }])
      expect((await errand.approve(id, { ...wider, factor })).body.code).toBe('passkey_challenge_mismatch');
    const reordered = await sign({ action: 'approve_consent', id, fields: fields.toReversed(), until });
    expect((await errand.approve(id, { fields, until, factor: reordered })).body).toMatchObject({ status: 'active' });

    const terms = { merchantIds: ['video'], currency: 'CNY', maxPerPaymentMinor: 100, budgetMinor: 200 };
    const proposal = {
      ...terms,
      userId: payer.userId,
      agentId: 'assistant',
      period: 'day',
      maxCount: 3,
      expiresAt: until,
    };
    const mandate = await service.call<{ id: string }>(service.keys.orchestrator, 'POST /v1/mandates', proposal);
    const grant = async (change: object) => {
      const signed = await sign({ action: 'grant_mandate', id: mandate.id, ...terms, ...change });
      return (await payer.request(`POST /v1/mandates/${mandate.id}/confirm`, { factor: signed })).body;
    };
    expect(await grant({ budgetMinor: 100 })).toMatchObject({ code: 'passkey_challenge_mismatch' });
    expect(await grant({})).toMatchObject({ status: 'active' });
  });

  it('enrols a second only with a factor, once, and without attestation certificates', async () => {
    const { payer, sign } = await holder();
    const [laptop, options] = [new Authenticator(origin), await setup(payer)];
    const enrol = async (wanted: object) => {
      const factor = await sign({ action: 'enrol_factor', type: 'passkey' });
      return (await payer.request('POST /v1/me/factors', { ...wanted, factor })).body;
    };
    expect((await payer.request('POST /v1/me/factors', laptop.create(options))).body.code).toBe('factor_required');
    const certified = laptop.create(options, { fmt: 'packed', attStmt: new Map([['x5c', [new Uint8Array(8)]]]) });
    expect((await enrol(certified)).detail).toContain('certificates are not accepted');
    expect((await enrol(laptop.create(await signInChallenge()))).code).toBe('passkey_challenge_mismatch');
    expect(await enrol(laptop.create(options))).toMatchObject({ type: 'passkey' });
    expect((await enrol(laptop.create(options))).code).toBe('passkey_exists');
    expect(await service.all(payer.token, '/v1/me/factors')).toHaveLength(2);
  });

  it('signs in once for each challenge, until the passkey is removed', async () => {
    const { payer, device, sign, factorId: id } = await holder();
    const [jar, answer] = [new CookieJar(), device.get(await signInChallenge())];
    await signIn(answer, jar);
    expect((await jar.request(service, 'user', 'GET /v1/me')).body).toMatchObject({ id: payer.userId });
    expect((await signIn(answer)).body.code).toBe('passkey_challenge_used');
    expect((await signIn(await sign({ action: 'unfreeze' }))).body.code).toBe('passkey_challenge_mismatch');
    await payer.call(`POST /v1/me/factors/${id}/remove`, { factor: await sign({ action: 'remove_factor', id }) });
    expect((await signIn(device.get(await signInChallenge()))).body.code).toBe('passkey_unknown');
  });

  it('stops a lost passkey at once, tells the user, and lets them cancel with it', async () => {
    const { payer: before, device } = await holder();
    await service.call(service.keys.app, `POST /v1/users/${before.userId}/factor-reset`);
    expect((await before.request('GET /v1/me')).status).toBe(401);
    expect((await signIn(device.get(await signInChallenge()))).body.code).toBe('factor_reset_pending');

    const payer = await anotherSession(before);
    const payment = await payer.pay(LARGE);
    const confirm = async () =>
      (await payer.tryConfirm(payment, device.get(await challenge(payer, shown(payment))))).body;
    expect((await confirm()).code).toBe('factor_reset_pending');
    expect((await payer.request('POST /v1/me/factors', PIN)).body.code).toBe('factor_reset_pending');
    expect((await payer.request('POST /v1/me/factor-reset/cancel')).body.code).toBe('factor_required');
    const factor = device.get(await challenge(payer, { action: 'cancel_reset' }));
    await payer.call('POST /v1/me/factor-reset/cancel', { factor });
    expect((await confirm()).status).toBe('executed');

    await eventually(async () => {
      const feed = await service.call<Page<{ kind: string }>>(service.keys.app, `GET /v1/feed?userId=${payer.userId}`);
      expect(feed.items.filter(({ kind }) => kind.startsWith('factor_'))).toMatchObject([
        { kind: 'factor_reset_requested', subjectId: expect.stringMatching(/^rst_/) },
        { kind: 'factor_reset_cancelled' },
      ]);
    });
  });
}
