import type { CommitView } from '#oversight/trail';
import type { IssuedKey } from '#context/identity';
import type { PaymentView, RefundView } from '#spending/payments';
import { Payer } from '../support/payer.js';
import type { Service } from '../support/service.js';
import { codeOf, CookieJar } from './cookie-jar.js';

export function cookieCases(serviceOf: () => Service) {
  let service: Service;
  beforeAll(() => {
    service = serviceOf();
  });

  const sessionFor = ({ userId }: Payer, body?: object) =>
    service.request<{ token: string; url: string }>(service.keys.app, `POST /v1/users/${userId}/sessions`, body);
  const staffKey = (role: string, name: string) =>
    service.call<IssuedKey>(service.keys.admin, 'POST /v1/keys', { role, name });

  async function browserOf(payer: Payer) {
    const jar = new CookieJar();
    await jar.request(service, 'user', 'POST /v1/me/session', { code: codeOf((await sessionFor(payer)).body.url) });
    return jar;
  }

  it("trades a link's code, once, for a cookie that scripts and other sites cannot use", async () => {
    const payer = await Payer.create(service);
    const { token, url } = (await sessionFor(payer)).body;
    const [jar, code] = [new CookieJar(), codeOf(url)];
    expect(url).not.toContain(token);
    expect((await service.request(code, 'GET /v1/me')).status).toBe(401);

    const { headers } = await jar.request(service, 'user', 'POST /v1/me/session', { code });
    expect(headers.get('set-cookie')).toMatch(
      /^countersign_user=\w+; Max-Age=\d+; Path=\/; HttpOnly; SameSite=Strict$/,
    );
    expect((await jar.request(service, 'user', 'GET /v1/me')).body).toMatchObject({ id: payer.userId });
    for (const spent of [code, token, 'csl_nonsense'])
      expect((await service.request(undefined, 'POST /v1/me/session', { code: spent })).body.code).toBe('link_invalid');

    const cookie = jar.cookies.countersign_user;
    await jar.request(service, 'user', 'DELETE /v1/me/session');
    expect(jar.cookies.countersign_user).toBeUndefined();
    for (const ended of [cookie, token]) expect((await service.request(ended, 'GET /v1/me')).status).toBe(401);
  });

  it("ends cookies and unused links with the user's sessions", async () => {
    const payer = await Payer.create(service);
    const [jar, { body }] = [await browserOf(payer), await sessionFor(payer)];
    await service.call(service.keys.app, `DELETE /v1/users/${payer.userId}/sessions`);
    expect((await jar.request(service, 'user', 'GET /v1/me')).status).toBe(401);
    expect((await jar.request(service, 'user', 'POST /v1/me/session', { code: codeOf(body.url) })).status).toBe(401);
  });

  it('sends a user back only to a page of its own', async () => {
    const payer = await Payer.create(service);
    expect(new URL((await sessionFor(payer, { returnTo: '/approve/pay_1' })).body.url).pathname).toBe('/approve/pay_1');
    for (const returnTo of [
      'https://other.example/me',
      '//other.example',
      '@other.example',
      '/me/../docs',
      '/me#',
      '/me\n',
    ])
      expect([returnTo, (await sessionFor(payer, { returnTo })).status]).toEqual([returnTo, 400]);
  });

  it.each([
    [undefined, {}, 'session_header_required'],
    ['user', { 'sec-fetch-site': 'cross-site' }, 'cross_site_request'],
    ['user', { 'sec-fetch-site': 'same-site' }, 'cross_site_request'],
    ['user', { origin: 'http://localhost:1' }, 'cross_site_request'],
    ['user', { origin: 'null' }, 'cross_site_request'],
    ['user', { authorization: 'Bearer csk_00' }, 'unauthenticated'],
    ['staff', {}, 'unauthenticated'],
  ])('changes nothing for a cookie sent as %s with %j', async (as, headers, code) => {
    const payer = await Payer.create(service);
    const jar = await browserOf(payer);
    expect((await jar.request(service, as, 'POST /v1/me/freeze', undefined, headers)).body.code).toBe(code);
    expect(await payer.call('GET /v1/me/limits')).toMatchObject({ frozen: false });
    expect((await jar.request(service, 'user', 'POST /v1/me/freeze', undefined, { origin: service.url })).status).toBe(
      204,
    );
  });

  it("keeps a user's and a staff member's cookie apart in one browser", async () => {
    const payer = await Payer.create(service);
    const { id } = await payer.pay(500);
    const jar = await browserOf(payer);
    await jar.request(service, 'staff', 'POST /v1/console/session', { key: service.keys.finance });
    const seenBy = async (as: string, headers = {}) =>
      (await jar.request<PaymentView>(service, as, `GET /v1/payments/${id}`, undefined, headers)).body;

    expect(await seenBy('staff')).toMatchObject({ id });
    expect(await seenBy('staff')).not.toHaveProperty('utterance');
    expect(await seenBy('user')).toMatchObject({
      utterance: '付5.00元',
      reasons: [{ message: '这是您首次向该商户付款。' }],
    });
    expect((await seenBy('user', { 'accept-language': 'en-GB' })).reasons[0]!.message).toMatch(/^This is your first/);
    expect((await jar.request(service, 'staff', `POST /v1/payments/${id}/decline`)).status).toBe(403);
    for (const link of ['GET /v1/payments', 'GET /v1/me/payments'])
      expect((await jar.request(service, undefined, link)).status).toBe(200);

    const { countersign_staff } = jar.cookies;
    await jar.request(service, 'staff', 'DELETE /v1/console/session');
    jar.cookies.countersign_staff = countersign_staff;
    expect((await jar.request(service, 'staff', 'GET /v1/console/session')).status).toBe(401);
    expect((await jar.request(service, 'user', 'GET /v1/me')).status).toBe(200);
  });

  it("puts a staff member's name on what they do, until their key is revoked", async () => {
    const { id, key } = await staffKey('finance', 'Refunds desk');
    const jar = new CookieJar();
    await jar.request(service, 'staff', 'POST /v1/console/session', { key: `${key} ` });
    const me = () => jar.request(service, 'staff', 'GET /v1/console/session');
    expect((await me()).body).toMatchObject({ id, name: 'Refunds desk', role: 'finance', method: 'key' });

    const payer = await Payer.create(service);
    const paid = await payer.confirm(await payer.pay(500));
    const refund = { amountMinor: 100, reason: 'late' };
    const { body } = await jar.request<RefundView>(service, 'staff', `POST /v1/payments/${paid.id}/refunds`, refund);
    const actor = { role: 'finance', id, name: 'Refunds desk' };
    expect(body.requestedBy).toEqual(actor);
    const events = await service.all<CommitView>(service.keys.auditor, `/v1/payments/${paid.id}/events`);
    expect(events).toContainEqual(expect.objectContaining({ type: 'RefundRequested', actor: [actor] }));

    await service.call(service.keys.admin, `DELETE /v1/keys/${id}`);
    expect((await me()).status).toBe(401);
  });

  it("signs in neither a program's key, nor a wrong one, nor from another site", async () => {
    const attempt = async (key: string, headers = {}) => {
      const reply = await new CookieJar().request(service, 'staff', 'POST /v1/console/session', { key }, headers);
      return [reply.body.code, reply.headers.get('set-cookie')];
    };
    expect(await attempt(service.keys.app)).toEqual(['not_staff', null]);
    expect(await attempt(service.keys.orchestrator)).toEqual(['not_staff', null]);
    expect(await attempt('csk_00')).toEqual(['key_invalid', null]);
    expect(await attempt(service.keys.admin, { 'sec-fetch-site': 'cross-site' })).toEqual(['cross_site_request', null]);
  });
}
