import { once } from 'node:events';
import { readFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import type { Browser } from 'playwright-core';
import type { Schemas } from '#client';
import { launchChromium, PHONE, Tab } from '../support/browser.js';
import { Daemon } from '../support/daemon.js';
import { Payer, stockDirectory } from '../support/payer.js';
import { freePort } from '../support/ports.js';
import { Service } from '../support/service.js';
import { type StaffRole, startDemo } from './demo.js';
import { Desk } from './desk.js';

jest.setTimeout(300_000);

const CLIENT = { client_id: 'console', client_secret: 'known to the two of them' };

let issuer: string;
let browser: Browser;
let demo: Awaited<ReturnType<typeof startDemo>>;
/** A deployment with nothing in it yet. */
let fresh: Service;

beforeAll(async () => {
  issuer = `http://127.0.0.1:${await freePort()}`;
  const env = {
    WEBHOOK_PRIVATE_NETWORKS: '127.0.0.1/32',
    OIDC_ISSUER: issuer,
    OIDC_CLIENT_ID: CLIENT.client_id,
    OIDC_CLIENT_SECRET: CLIENT.client_secret,
    OIDC_ROLES_CLAIM: 'access.groups',
    OIDC_ROLES: 'treasury=finance,internal-audit=auditor',
  };
  [browser, demo, fresh] = await Promise.all([launchChromium(), startDemo(), Service.create({ env })]);
});
afterAll(async () => {
  await browser.close();
  await fresh.destroy();
  expect(await demo.stop()).toBe(0);
});
afterEach(() => Promise.all(browser.contexts().map((context) => context.close())));

const as = (role: StaffRole) => Desk.open(browser, demo.links[role]);
const afresh = (role: StaffRole) => Desk.open(browser, `${fresh.url}/console#key=${fresh.keys[role]}`);
const list = <Item>(role: StaffRole, path: string) => demo.api.all<Item>(demo.api.keys[role], path);

describe('finance', () => {
  it('finds a payment, and refunds it once although the first answer is lost', async () => {
    const desk = await as('finance');
    await desk.page.locator('.recharts-bar-rectangle path').first().waitFor();
    await desk.check('overview', 'Lakeside Hotel');
    expect(desk.page.url()).not.toContain('key=');

    await desk.go('Payments');
    await desk.check('payments', 'Page 1');
    await desk.press('Next');
    await desk.main.locator('[aria-busy=false]').getByText('Page 2').waitFor();
    const paid = await list<Schemas['Payment']>('finance', '/v1/payments?limit=1000');
    expect(await desk.main.locator('tbody a').first().getAttribute('href')).toBe(`/console/payments/${paid[25]!.id}`);
    await desk.main.locator('tbody a').first().click();
    await desk.sees('Timeline');
    await desk.page.goBack();
    await desk.sees('Page 2');

    const { id, reference, userId } = paid.find(({ amountMinor }) => amountMinor === 77_600)!;
    await desk.filter('Order number', reference!);
    await desk.row(reference!).getByText('Lakeside Hotel').click();
    await desk.press('Refund');
    await desk.send({ Amount: '12,50', Reason: 'Late check-in' });
    await desk.check('refund-dialog', 'is not an amount of CNY');
    await desk.page.route('**/refunds', async (route) => {
      await route.fetch({ headers: await route.request().allHeaders() });
      await route.abort();
    });
    await desk.send({ Amount: '１２。５０' });
    await desk.sees('The service cannot be reached');
    await desk.page.unroute('**/refunds');
    await desk.send();
    await desk.dialog.waitFor({ state: 'detached' });
    await desk.row('CN¥12.50').getByText('Finance · Accounts desk').waitFor();
    await desk.check('payment', 'Partly refunded');
    const charges = await list<Schemas['SandboxCharge']>('finance', `/v1/sandbox/charges?userId=${userId!}`);
    expect(charges.find(({ paymentId }) => paymentId === id)!.refundedMinor).toBe(1_250);
    expect(JSON.stringify(await list('finance', `/v1/payments/${id}/timeline`))).not.toContain('sealed');

    await desk.go('Refunds');
    await desk.press('Reason', desk.row('Needs approval'));
    await desk.send();
    await desk.sees('行程取消了');
    await desk.press('Done', desk.dialog);
    await desk.tab.check('refunds');
    await desk.press('Approve');
    await desk.dialog.getByText('Refunded so far').waitFor();
    await desk.send();
    await desk.dialog.waitFor({ state: 'detached' });
    expect(await list('finance', '/v1/refunds?status=needs_approval')).toEqual([]);
  });

  it('uploads a statement, resolves breaks, closes a day and exports the journal', async () => {
    const desk = await as('finance');
    await desk.go('Statements');
    await desk.press('Upload a statement');
    const upload = async (text: string) => {
      const file = { name: 'report.csv', mimeType: 'text/csv', buffer: Buffer.from(text) };
      await desk.dialog.locator('[type=file]').setInputFiles(file);
      await desk.send({ Provider: 'external' });
    };
    const header = '\ufeffbalance_transaction_id,created_utc,currency,gross,fee,reporting_category\r\n';
    const row = `txn_1,${new Date().toISOString()},cny,88.00,0.53,charge\r\n`;
    await upload(header + row.replace('88.00', 'eighty'));
    await desk.dialog.getByRole('alert').waitFor();
    await desk.check('upload-dialog', /line 2/i);
    await upload(header + row);
    await desk.sees('CN¥87.47');
    await desk.check('statement', 'Settled by this run');

    await desk.go('Breaks');
    await desk.check('breaks', 'Missing from the statement');
    await desk.row('-CN¥10.00').getByRole('link').click();
    await desk.main.getByRole('group', { name: 'Statement' }).getByText('Differs').waitFor();
    await desk.act('Resolve', { Note: 'The provider kept it', 'Book the difference': 'Write-offs' });
    await desk.check('break', '-CN¥10.00 · Write-offs');
    await desk.go('Breaks');
    await desk.row('-CN¥10.00').waitFor({ state: 'detached' });
    await desk.row('Duplicate').getByRole('checkbox').check();
    await desk.row('Amount differs').getByRole('checkbox').check();
    await desk.press('Resolve 2 selected');
    await desk.send({ Note: 'Reported to the provider' });
    await desk.sees('2 resolved, 0 refused');
    await desk.press('Done', desk.dialog);
    expect(await list('finance', '/v1/breaks?status=open')).toMatchObject([{ kind: 'missing_in_statement' }]);

    const calendar = () => demo.api.call<{ openFrom: string }>(demo.api.keys.finance, 'GET /v1/journal/calendar');
    const { openFrom } = await calendar();
    await desk.go('Day close');
    await desk.sees('First open day');
    await desk.act('Close a day');
    await desk.check('period', 'Movements');
    expect(Date.parse((await calendar()).openFrom) - Date.parse(openFrom)).toBe(86_400_000);

    await desk.go('Books');
    await desk.main.getByText('Sandbox', { exact: true }).click();
    await desk.sees('SANDBOX-');
    const [file] = await Promise.all([desk.page.waitForEvent('download'), desk.page.getByText('CSV').click()]);
    expect(await readFile(await file.path(), 'utf8')).toMatch(/write-?offs.*10\.00/);
    await desk.press('By merchant');
    await desk.act('Record a payout', { reference: 'TT-1' }, desk.row('coffee'));
    const [coffee] = await list<Schemas['JournalTotals']>(
      'finance',
      '/v1/journal/totals?by=merchant&id=coffee&book=sandbox',
    );
    expect(coffee!.currencies).toMatchObject([{ owedMinor: 0 }]);
    await desk.tab.check('books-merchants');
  });
});

it("lets a reviewer answer the queues, and only then an auditor read a user's words", async () => {
  const [auditor, reviewer] = await Promise.all([as('auditor'), as('reviewer')]);
  await auditor.go('Sealed content');
  await auditor.row('Monthly sample').getByRole('link').click();
  await auditor.sees('waits for a colleague');
  await auditor.sees('hotels/old-town');
  expect(await auditor.main.textContent()).not.toContain('湖边');

  await reviewer.press('Approve');
  await reviewer.check('request', 'To find the notice period');
  await reviewer.send({ 'Number of reads': '2' });
  await reviewer.sees('No requests here');
  expect(await list('reviewer', '/v1/grants')).toMatchObject([{ fields: ['documents.contract'], uses: 2 }]);
  await reviewer.go('Grants');
  await reviewer.act('Revoke');
  expect(await list('reviewer', '/v1/grants?status=active')).toEqual([]);
  await reviewer.go('Labels');
  await reviewer.act('Review', { Label: 'Contract' }, reviewer.row('lakeside-hotel.pdf'));
  expect(await demo.api.call(demo.api.keys.reviewer, 'GET /v1/labels?id=contracts/lakeside-hotel.pdf')).toMatchObject({
    label: 'contract',
    decidedBy: 'person',
  });
  await reviewer.go('Sealed content');
  await reviewer.act('Approve');

  await auditor.act('Reveal sealed content');
  await auditor.check('trace', '订下周末杭州湖边的酒店，776元');
  await reviewer.act('Revoke');
  await auditor.sees('Ask to read sealed content');
  expect(await auditor.main.textContent()).not.toContain('湖边');

  await auditor.page.getByText('Explain this payment').click();
  await auditor.check('explain', 'every step comes out as it was recorded');
  await auditor.main
    .getByRole('link', { name: /^#\d+$/ })
    .first()
    .click();
  await auditor.main.getByText(/^pay_/).first().waitFor();
  await auditor.check('stream', /State after event/);
  await auditor.main.getByRole('button', { name: /Paid/ }).first().click();
  await auditor.main.getByText(/^pay_/).first().waitFor({ state: 'hidden' });

  await auditor.go('Data access');
  await auditor.row('health.medication.current').waitFor();
  await auditor.page.getByText('Why was this denied?').first().click();
  await auditor.check('why', 'Denied · The purpose does not reach this field');
  await auditor.go('Verification');
  await auditor.act('Check now');
  await auditor.check('verification', 'The log is intact');
});

describe('an admin', () => {
  const policy = () => demo.api.call<Schemas['PaymentRules']>(demo.api.keys.admin, 'GET /v1/policy/payments');

  it('takes a policy from a draft through backtest, shadow and rollout, and back', async () => {
    const desk = await as('admin');
    await desk.go('Payment policy');
    await desk.act('Edit', { 'Automatic, each': '30' }, desk.row('CNY'));
    await desk.row('CNY · Automatic, each').getByText('CN¥30.00').waitFor();
    await desk.tab.check('policy-draft');
    await desk.press('Backtest');
    await desk.send();
    await desk.dialog.getByRole('row', { name: /Proposal One tap Automatic/ }).waitFor();
    await desk.tab.check('backtest');
    await desk.press('Done', desk.dialog);
    await desk.act('Put on trial');
    await desk.sees('It runs in shadow');
    await desk.act('Change the rollout', { 'Share of users': '25' });
    await desk.check('policy-candidate', 'It decides for 25% of users');
    expect((await policy()).currencies!.CNY!.autoMaxMinor).toBe(1_000);
    await desk.act('Promote');
    expect((await policy()).currencies!.CNY!.autoMaxMinor).toBe(3_000);
    await desk.press('History');
    await desk.main.getByRole('row').nth(1).getByText('In force').waitFor();
    await desk.act('Roll back to this');
    expect((await policy()).currencies!.CNY!.autoMaxMinor).toBe(1_000);

    await desk.press('Rules');
    await desk.act('Edit', { 'Payments a day': '50' }, desk.main.getByRole('region', { name: 'Velocity' }));
    await desk.press('Publish');
    await demo.api.call(demo.api.keys.admin, 'PUT /v1/policy/payments', { velocity: { perMinute: 9, perDay: 90 } });
    await desk.send();
    await desk.sees('Another version has come into force');
    expect((await policy()).velocity).toEqual({ perMinute: 9, perDay: 90 });
  });

  it('denies a field in the tree, and manages merchants, agents, keys and holds', async () => {
    const desk = await as('admin');
    const { keys } = demo.api;
    await desk.check('health', 'Ready for commands');
    await desk.go('Permissions');
    await desk.press('health');
    await desk.press('vital signs');
    await desk.act('Add a rule', { Agents: 'wellness' });
    await desk.check('permissions', 'nodes › health.vitals › rules');
    await desk.act('Publish', { Reason: 'Under review' });
    await desk.press('Why was this denied?');
    await desk.main.getByLabel('Agent ID').fill('wellness');
    await desk.main.getByLabel('Purpose').fill('fitness_coaching');
    await desk.filter('Field', 'health.vitals.steps');
    await desk.main.getByRole('listitem').filter({ hasText: 'agent wellness' }).getByText('Decides').waitFor();

    await desk.go('Merchants');
    await desk.press('Add a merchant');
    await desk.send({ ID: 'metro', Name: 'Flower stall', Category: 'retail' });
    await desk.sees('is taken');
    await desk.send({ ID: 'flowers' });
    await desk.dialog.waitFor({ state: 'detached' });
    expect(await list('admin', '/v1/merchants?search=FLOWER')).toMatchObject([{ id: 'flowers', trusted: false }]);
    await desk.go('Agents');
    await desk.act('Switch off', {}, desk.row('Travel planner'));
    expect(await list('admin', '/v1/agents?search=planner')).toMatchObject([{ enabled: false }]);

    await desk.go('API keys');
    await desk.press('Issue a key');
    await desk.dialog.getByLabel('Who or what').fill('Night shift');
    // A double click on a busy device: no timer runs between the two.
    await desk.dialog.locator('button[type=submit]').evaluate(async (button: { click: () => void }) => {
      button.click();
      for (let turn = 0; turn < 20; turn++) await Promise.resolve();
      button.click();
    });
    const key = await desk.dialog.getByText(/^csk_/).innerText();
    await desk.press('Done', desk.dialog);
    expect(
      (await list<Schemas['ApiKey']>('admin', '/v1/keys')).filter(({ name }) => name === 'Night shift'),
    ).toHaveLength(1);
    const colleague = await Desk.open(browser, `${demo.api.url}/console/refunds#key=${key}`);
    await colleague.sees('Asked by');
    await desk.page.reload();
    const member = desk.main
      .getByRole('table', { name: 'Signed in to the console' })
      .getByRole('row', { name: 'Night shift' });
    await desk.act('End sessions', {}, member);
    await member.waitFor({ state: 'detached' });
    await colleague.page.reload();
    await colleague.page.getByLabel('API key').fill(key);
    await colleague.press('Sign in');
    await colleague.sees('Asked by');
    await desk.act('Revoke', {}, desk.row('Night shift'));
    await colleague.page.getByRole('link', { name: 'Payments' }).click();
    await colleague.sees('Sign in to the console');

    await desk.go('Legal holds');
    await desk.act('Place a hold', { 'User ID': 'u-1005', Reason: 'Court order' });
    await demo.api.call(keys.app, 'POST /v1/users/u-1005/erasure');
    await desk.page.reload();
    await desk.check('holds', 'A legal hold');
  });

  it('adds a webhook, and tests it', async () => {
    const receiver = createServer((_, response) => response.writeHead(204).end()).listen(0, '127.0.0.1');
    await once(receiver, 'listening');
    try {
      const desk = await afresh('admin');
      await desk.go('Webhooks');
      await desk.press('Add a webhook');
      await desk.dialog.getByLabel('break_raised').check();
      await desk.send({ URL: `http://127.0.0.1:${(receiver.address() as AddressInfo).port}/hook`, Name: 'Alerts' });
      await desk.check('webhook-secret', /^whsec_/);
      await desk.press('Done', desk.dialog);
      await desk.row('Alerts').getByRole('link').click();
      await desk.check('webhook', 'break_raised');
      await desk.press('Send a test');
      await desk.send();
      await desk.sees('Delivered · 204');
    } finally {
      receiver.close().closeAllConnections();
    }
  });
});

it("signs in with a key, keeps to the role, and shows others' text as text", async () => {
  const desk = await Desk.open(browser, `${fresh.url}/console/overview`);
  await desk.page.getByLabel('API key').fill('csk_00');
  await desk.press('Sign in');
  await desk.check('sign-in', 'This key is unknown');
  await desk.page.getByLabel('API key').fill(fresh.keys.finance);
  await desk.press('Sign in');
  await desk.check('overview-empty', 'Nothing was spent');
  expect(await desk.page.evaluate('document.cookie + JSON.stringify([localStorage, sessionStorage])')).not.toMatch(
    /cs[a-z]_/,
  );

  await stockDirectory(fresh);
  const name = '<b id="planted">Shop</b> & co';
  await fresh.call(fresh.keys.admin, 'PUT /v1/merchants/video', { name, category: 'digital', trusted: true });
  const { id } = await (await Payer.create(fresh)).pay(900);
  await desk.page.getByRole('searchbox').fill(id);
  await desk.page.keyboard.press('Enter');
  await desk.sees(name);
  expect(await desk.page.locator('#planted').count()).toBe(0);

  await desk.page.goto(`${fresh.url}/console/payments/nothing`);
  await desk.sees('There is no such payment');
  await desk.tab.check('error');
  await desk.page.goto(`${fresh.url}/console/keys`);
  await desk.sees('Not for your role');
  await desk.press('Sign out', desk.page.getByRole('complementary'));
  await desk.send();
  await desk.sees('Sign in to the console');
  await desk.press('中文');
  await desk.sees('登录控制台');
});

it('signs in through the identity provider, back to the page that was asked for, with two roles', async () => {
  const base = fresh.url.replace('127.0.0.1', 'localhost');
  const client = {
    ...CLIENT,
    redirect_uris: [`${base}/v1/console/oidc/callback`],
    token_endpoint_auth_method: 'client_secret_post',
  };
  // The provider signs in whoever `login_hint` names, and the console sends none.
  const accounts = { undefined: { name: 'The treasurer', access: { groups: ['treasury', 'internal-audit'] } } };
  const args = ['dist/test/sign-in/identity-provider.js', JSON.stringify({ issuer, client, accounts })];
  const provider = new Daemon(process.execPath, args, 'Listening');
  await provider.start();
  try {
    const { page } = await Tab.open(browser, [base, issuer]);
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
  const [first, second] = await Promise.all([fetch(`${fresh.url}/console/payments`), fetch(`${fresh.url}/me`)]);
  const policy = first.headers.get('content-security-policy')!;
  expect(policy).toMatch(/^default-src 'none'; script-src 'self';.*frame-ancestors 'none'$/);
  expect(policy).not.toContain('unsafe');
  expect(second.headers.get('content-security-policy')).not.toBe(policy);
  const script = /src="([^"]+\.js)"/.exec(await first.text())![1]!;
  const { headers } = await fetch(fresh.url + script, { headers: { 'accept-encoding': 'gzip' } });
  expect([headers.get('content-encoding'), headers.get('cache-control')]).toEqual([
    'gzip',
    expect.stringContaining('immutable'),
  ]);
});

it('fits every page of every menu on a phone, in Chinese', async () => {
  const seen = new Set<string>();
  for (const role of ['finance', 'auditor', 'admin', 'reviewer'] as const) {
    const desk = await Desk.open(browser, demo.links[role], { ...PHONE, locale: 'zh-CN' });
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
