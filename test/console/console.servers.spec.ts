import { identityProviderOf } from '../sign-in/open-id.js';
import { PHONE, Tab } from '../support/browser.js';
import { Payer, stockDirectory } from '../support/payer.js';
import { adminCases } from './admin-cases.js';
import { Desk } from './desk.js';
import { financeCases } from './finance-cases.js';
import { Office } from './office.js';
import { reviewCases } from './review-cases.js';

jest.setTimeout(300_000);

const office = new Office();

beforeAll(() => office.open());
afterAll(() => office.close());
afterEach(() => Promise.all(office.browser.contexts().map((context) => context.close())));

describe('finance', () => financeCases(office));
describe('a reviewer and an auditor', () => reviewCases(office));
describe('an admin', () => adminCases(office));

it("signs in with a key, keeps to the role, and shows others' text as text", async () => {
  const desk = await Desk.open(office.browser, `${office.fresh.url}/console/overview`);
  await desk.page.getByLabel('API key').fill('csk_00');
  await desk.press('Sign in');
  await desk.check('sign-in', 'This key is unknown');
  await desk.page.getByLabel('API key').fill(office.fresh.keys.finance);
  await desk.press('Sign in');
  await desk.check('overview-empty', 'Nothing was spent');
  expect(await desk.page.evaluate('document.cookie + JSON.stringify([localStorage, sessionStorage])')).not.toMatch(
    /cs[a-z]_/,
  );

  await stockDirectory(office.fresh);
  const name = '<b id="planted">Shop</b> & co';
  await office.fresh.call(office.fresh.keys.admin, 'PUT /v1/merchants/video', {
    name,
    category: 'digital',
    trusted: true,
  });
  const { id } = await (await Payer.create(office.fresh)).pay(900);
  await desk.page.getByRole('searchbox').fill(id);
  await desk.page.keyboard.press('Enter');
  await desk.sees(name);
  expect(await desk.page.locator('#planted').count()).toBe(0);

  await desk.page.goto(`${office.fresh.url}/console/payments/nothing`);
  await desk.sees('There is no such payment');
  await desk.tab.check('error');
  await desk.page.goto(`${office.fresh.url}/console/keys`);
  await desk.sees('Not for your role');
  await desk.press('Sign out', desk.page.getByRole('complementary'));
  await desk.send();
  await desk.sees('Sign in to the console');
  await desk.press('中文');
  await desk.sees('登录控制台');
});

it('signs in through the identity provider, back to the page that was asked for, with two roles', async () => {
  const base = office.fresh.url.replace('127.0.0.1', 'localhost');
  // The provider signs in whoever `login_hint` names, and the console sends none.
  const accounts = { undefined: { name: 'The treasurer', access: { groups: ['treasury', 'internal-audit'] } } };
  const provider = identityProviderOf(office.fresh, accounts);
  await provider.start();
  try {
    const { page } = await Tab.open(office.browser, [base, office.fresh.env.OIDC_ISSUER!]);
    await page.goto(`${base}/console/payments?status=failed`);
    await page.getByRole('link', { name: 'Sign in with your organisation' }).click();
    await page.getByText('Nothing matches').waitFor();
    expect(page.url()).toBe(`${base}/console/payments?status=failed`);
    expect(await page.getByRole('complementary').textContent()).toMatch(/Breaks.*Audit trail.*The treasurer/);
  } finally {
    await provider.stop('SIGKILL');
  }
});

it('serves the pages compressed, under a strict policy with a fresh nonce', async () => {
  const [first, second] = await Promise.all([
    fetch(`${office.fresh.url}/console/payments`),
    fetch(`${office.fresh.url}/me`),
  ]);
  const policy = first.headers.get('content-security-policy')!;
  expect(policy).toMatch(/^default-src 'none'; script-src 'self';.*frame-ancestors 'none'$/);
  expect(policy).not.toContain('unsafe');
  expect(second.headers.get('content-security-policy')).not.toBe(policy);
  const script = /src="([^"]+\.js)"/.exec(await first.text())![1]!;
  const { headers } = await fetch(office.fresh.url + script, { headers: { 'accept-encoding': 'gzip' } });
  expect([headers.get('content-encoding'), headers.get('cache-control')]).toEqual([
    'gzip',
    expect.stringContaining('immutable'),
  ]);
});

it('fits every page of every menu on a phone, in Chinese', async () => {
  const seen = new Set<string>();
  for (const role of ['finance', 'auditor', 'admin', 'reviewer'] as const) {
    const desk = await Desk.open(office.browser, office.demo.links[role], { ...PHONE, locale: 'zh-CN' });
    const { page } = desk;
    await page.getByRole('main').getByRole('heading', { level: 1 }).waitFor();
    for (const name of await page.locator('aside nav a').allTextContents()) {
      if (seen.has(name)) continue;
      seen.add(name);
      await page.getByRole('button', { name: '菜单' }).click();
      await page.getByRole('dialog').getByRole('link', { name, exact: true }).click();
      await page.getByRole('dialog').waitFor({ state: 'detached' });
      await page.getByRole('heading', { level: 1, name, exact: true }).waitFor();
      await desk.check(`phone-${new URL(page.url()).pathname.split('/').at(-1)!}`, name);
    }
  }
  expect(seen.size).toBeGreaterThan(20);
});
