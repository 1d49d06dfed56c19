import type { Daemon } from '../support/daemon.js';
import type { Service } from '../support/service.js';
import { CookieJar } from './cookie-jar.js';

export const ACCOUNTS = {
  treasurer: { name: 'The\u202e treasurer', access: { groups: ['everyone', 'internal-audit', 'treasury'] } },
  inspector: { email: 'inspector@corp.example', access: { groups: 'internal-audit' } },
  intern: { name: 'The intern', access: { groups: ['admin', 'everyone'] } },
};

export function openIdCases(serviceOf: () => Service, providerOf: () => Daemon) {
  const begin = (jar: CookieJar, query = '') => jar.visit(`${serviceOf().url}/v1/console/oidc${query}`);
  const whoIs = (jar: CookieJar) => jar.request<{ id: string }>(serviceOf(), 'staff', 'GET /v1/console/session');

  /** Through the provider's pages, up to the address of our callback. */
  async function callbackFor(jar: CookieJar, account: string, changes: Record<string, string> = {}, query = '') {
    let url = await begin(jar, query);
    for (const [name, value] of Object.entries({ login_hint: account, ...changes })) url.searchParams.set(name, value);
    while (!url.pathname.endsWith('/callback')) url = await jar.visit(url.href);
    return serviceOf().url + url.pathname + url.search;
  }

  async function signIn(account: string, changes?: Record<string, string>, query?: string) {
    const jar = new CookieJar();
    const { pathname, search } = await jar.visit(await callbackFor(jar, account, changes, query));
    return { jar, landsOn: pathname + search };
  }

  it('says so while the provider is down, and works once it is up', async () => {
    expect((await begin(new CookieJar())).search).toBe('?signInError=oidc_unavailable');
    await providerOf().start();
    expect((await begin(new CookieJar())).searchParams.get('code_challenge_method')).toBe('S256');
  });

  it('gives the mapped roles and no other, under one id for each person', async () => {
    const service = serviceOf();
    const { jar, landsOn } = await signIn('treasurer', {}, '?returnTo=/console/payments?status=failed');
    expect(landsOn).toBe('/console/payments?status=failed');
    const { body: profile } = await whoIs(jar);
    expect(profile).toMatchObject({ name: 'The  treasurer', roles: ['finance', 'auditor'], method: 'oidc' });
    const statusOf = async (route: string) => (await jar.request(service, 'staff', route)).status;
    const routes = ['GET /v1/payments', 'GET /v1/audit/trail', 'GET /v1/jobs/failed'];
    expect(await Promise.all(routes.map(statusOf))).toEqual([200, 200, 403]);

    const [again, other] = [await signIn('treasurer'), await signIn('inspector')];
    expect((await whoIs(again.jar)).body.id).toBe(profile.id);
    const listed = async () => {
      const { items } = await service.call<{ items: { id: string }[] }>(service.keys.admin, 'GET /v1/console/members');
      return items.filter(({ id }) => id === profile.id);
    };
    expect(await listed()).toMatchObject([{ name: 'The  treasurer', method: 'oidc' }]);
    await service.call(service.keys.admin, `DELETE /v1/console/members/${profile.id}/sessions`);
    expect(await listed()).toEqual([]);
    expect([(await whoIs(jar)).status, (await whoIs(again.jar)).status]).toEqual([401, 401]);
    expect((await whoIs(other.jar)).body).toMatchObject({ name: 'inspector@corp.example', roles: ['auditor'] });
  });

  it.each([
    ['intern', {}, 'no_role'],
    ['stranger', {}, 'oidc_failed'],
    ['treasurer', { state: 'another' }, 'oidc_failed'],
    ['treasurer', { nonce: 'another' }, 'oidc_failed'],
    ['treasurer', { code_challenge: 'a'.repeat(43) }, 'oidc_failed'],
  ])('signs in no %s with %j', async (account, changes, code) => {
    const { jar, landsOn } = await signIn(account, changes);
    expect([landsOn, (await whoIs(jar)).status]).toEqual([`/console?signInError=${code}`, 401]);
  });

  it('finishes only in the browser that began, and only once', async () => {
    const [jar, thief] = [new CookieJar(), new CookieJar()];
    const callback = await callbackFor(jar, 'treasurer');
    expect((await thief.visit(callback)).search).toBe('?signInError=oidc_expired');
    thief.cookies.countersign_oidc = jar.cookies.countersign_oidc;
    expect((await jar.visit(callback)).search).toBe('');
    expect((await thief.visit(callback)).search).toBe('?signInError=oidc_failed');
  });

  it.each(['https://other.example', '//other.example', '@other.example', '/console/../docs', '/console\\other'])(
    'does not return to %s',
    async (path) => {
      const route = `GET /v1/console/oidc?returnTo=${encodeURIComponent(path)}`;
      expect((await serviceOf().request(undefined, route)).body.code).toBe('invalid_request');
    },
  );
}
