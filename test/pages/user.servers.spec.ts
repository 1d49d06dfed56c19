import { randomUUID } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import { gzipSync } from 'node:zlib';
import { TOTP } from 'otpauth';
import type { Browser, BrowserContextOptions, Response } from 'playwright-core';
import type { GrantView } from '#access/consent';
import type { MandateView } from '#spending/payments';
import { DAY_MS, toIso } from '#core/time';
import { StripeDouble } from '../../libs/spending/providers/test/stripe-double.js';
import { Chat } from '../orders/shop.js';
import { stripePayer } from '../providers/payers.js';
import { projecting } from '../support/books.js';
import { launchChromium } from '../support/browser.js';
import { Errand, MEDICATION, saveAgent, STEPS, WEIGHT } from '../support/errand.js';
import { changePolicy, NO_VELOCITY_LIMIT, Payer, PIN, stockDirectory } from '../support/payer.js';
import { listenLocally } from '../support/ports.js';
import { Service } from '../support/service.js';
import { Phone } from './phone.js';

jest.setTimeout(180_000);

const LARGE = 60_000;
const stripe = new StripeDouble();
let service: Service;
let browser: Browser;
let origins: string[];
let phone: Phone;

/** The host's login page, at which the phone's owner is signed in already. */
const host = createServer((request, response) => {
  const returnTo = new URL(request.url!, origins[1]).searchParams.get('returnTo');
  const route = `POST /v1/users/${phone.payer.userId}/sessions`;
  void service
    .call<{ url: string }>(service.keys.app, route, { returnTo })
    .then(({ url }) => response.writeHead(303, { location: url }).end());
});

beforeAll(async () => {
  const [{ url: hostUrl }] = await Promise.all([listenLocally(host), stripe.start()]);
  const env = { ...stripe.environment(), DEFAULT_PROVIDER: 'sandbox', LOGIN_URL: `${hostUrl}/login` };
  [service, browser] = await Promise.all([Service.create({ env }), launchChromium()]);
  origins = [service.url.replace('127.0.0.1', 'localhost'), hostUrl, stripe.url];
  await Promise.all([stockDirectory(service), projecting(service), changePolicy(service, NO_VELOCITY_LIMIT)]);
  const video = { name: 'Starlight Video', category: 'digital', trusted: true };
  await service.call(service.keys.admin, 'PUT /v1/merchants/video', video);
  await saveAgent(service, 'coach', { vendor: 'Example Cloud' });
});

afterEach(async () => {
  expect(phone.tab.faults).toEqual([]);
  await phone.tab.close();
});

afterAll(async () => {
  await Promise.all([browser.close(), service.destroy(), stripe.stop()]);
  host.close();
});

async function pickUp(payer?: Payer, options?: BrowserContextOptions) {
  phone = await Phone.of(payer ?? (await Payer.create(service)), browser, origins, options);
  return phone.payer;
}

function proposeMandate({ userId }: Payer, description = 'Renew the video membership every month') {
  return service.call<MandateView>(service.keys.orchestrator, 'POST /v1/mandates', {
    ...{ userId, agentId: 'assistant', merchantIds: ['video', 'books'], currency: 'CNY', description },
    ...{ maxPerPaymentMinor: 2_500, budgetMinor: 5_000, period: 'month', maxCount: 12 },
    expiresAt: toIso(Date.now() + 365 * DAY_MS),
  });
}

async function askFor(payer: Payer, fields: string[], purpose = 'medical_consultation') {
  const errand = await Errand.open(service, { purpose }, payer);
  return { errand, id: (await errand.read(fields)).requestId! };
}

async function quoted(payer: Payer, amountMinor: number, items: unknown[], fields: object = {}) {
  const quote = { userId: payer.userId, merchantId: 'video', amountMinor, currency: 'CNY', items };
  const { id: quoteId } = await service.call<{ id: string }>(service.keys.app, 'POST /v1/quotes', quote);
  return payer.pay(amountMinor, { quoteId, ...fields });
}

it('shows a link alone nothing, signs in at the host, and makes a mismatch plain, in under 150 kB', async () => {
  const payer = await pickUp();
  const utterance = 'Renew my membership for 19.90 yuan';
  const payment = await payer.pay(19_900, { utterance, reference: undefined });
  await phone.page.goto(payment.approvalUrl!);
  await phone.sees('Sign in to continue', 'signed-out');
  expect(await phone.page.innerText('body')).not.toMatch(/199|video/i);

  // The tab's interception keeps the cache off, so this is a first visit.
  const loaded: Response[] = [];
  phone.page.on('response', (response) => response.ok() && loaded.push(response));
  await phone.tap('Sign in');
  await phone.sees('This is not the amount you said', 'mismatch');
  const sizes = await Promise.all(loaded.map(async (response) => gzipSync(await response.body()).length));
  expect(loaded.map((response) => response.request().resourceType())).toEqual(
    expect.arrayContaining(['document', 'script', 'stylesheet', 'fetch']),
  );
  expect(sizes.reduce((sum, size) => sum + size)).toBeLessThan(150_000);
  expect(phone.page.url()).toBe(payment.approvalUrl);
  expect(await phone.page.evaluate('document.cookie')).toBe('');
  expect(await phone.page.getByRole('alert').innerText()).toMatch(/You said\s+CN¥19.90\s+The agent asks\s+CN¥199.00/);

  await phone.tap('Decline');
  await phone.sees('Nothing was charged.');
  expect(await payer.get(payment)).toMatchObject({ status: 'declined' });
  await phone.open(await (await Payer.create(service)).pay(500));
  await phone.sees('There is nothing here for you', 'missing');
});

it('shows what the user answered and what is being bought, when the price is not the one that was shown', async () => {
  const payer = await pickUp();
  const chat = await Chat.open(payer, [{ shown: 'Episode 12 is 6 yuan. Buy it now?', utterance: 'yes please' }]);
  const payment = await chat.payQuoted({ merchantId: 'video', amountMinor: 900 }, [{ name: 'Episode 12 in 4K' }]);
  await phone.signIn(`/approve/${payment.id}`);
  await phone.sees('This is not the price you were shown', 'not-as-shown');
  expect(await phone.page.getByRole('alert').innerText()).toMatch(
    /You were shown\s+CN¥6.00\s+The agent asks\s+CN¥9.00/,
  );
  for (const text of ['Episode 12 is 6 yuan. Buy it now?', 'yes please', 'Episode 12 in 4K']) await phone.sees(text);
});

it('creates a first passkey while a payment waits, and then approves and signs in with it', async () => {
  const payer = await pickUp();
  const items = [{ name: 'Family plan, one year', quantity: 1, amountMinor: LARGE }];
  const payment = await quoted(payer, LARGE, items, { utterance: 'Get us the family plan', reference: 'A-20417' });
  const link = await phone.signIn(`/approve/${payment.id}`);
  await phone.sees('Family plan, one year × 1 · CN¥600.00', 'payment');
  await phone.tap('Pay CN¥600.00');
  await phone.sees('Create a passkey', 'first-factor');
  await phone.tap('Create a passkey');
  await phone.sees(/^Paid$/, 'paid');
  expect(await payer.charges()).toMatchObject([{ paymentId: payment.id, amountMinor: LARGE }]);

  const mandate = await proposeMandate(payer);
  await phone.tap('Sign out');
  await phone.sees('Sign in to continue');
  await phone.page.goto(link);
  await phone.sees('That sign-in link has been used');
  await phone.open(mandate);
  await phone.tap('Sign in with a passkey');
  await phone.sees('wants to pay without asking you', 'mandate');
  await phone.recognise(false);
  await phone.tap('Allow');
  await phone.sees('Your passkey was not used');
  await phone.recognise(true);
  await phone.tap('Use your passkey');
  await phone.sees('Standing permission granted', 'mandate-granted');

  await service.call(service.keys.app, `POST /v1/users/${payer.userId}/factor-reset`);
  await phone.signIn();
  await phone.sees('Your ways to verify are being reset', 'reset');
  await phone.tap('Cancel the reset');
  await phone.page.getByRole('alert').waitFor({ state: 'detached' });

  await phone.tap('Account');
  await phone.tap('Add or change');
  await phone.tap('Set a PIN');
  await phone.type('New PIN', PIN.pin);
  await phone.type('Repeat the PIN', PIN.pin);
  await phone.tap('Save PIN');
  await phone.sees(/^PIN$/, 'account');
  await phone.tap('Overview');
  await phone.tap('Change limits');
  await phone.type('Daily limit', '900');
  await phone.tap('Save');
  await phone.sees('CN¥300.00 left of CN¥900.00');
  await phone.tap('Change limits');
  await phone.type('Daily limit', '1,000');
  await phone.tap('Save');
  await phone.sees('CN¥400.00 left of CN¥1,000.00');
});

it("adds a new merchant with a first PIN, keeping others' text as text", async () => {
  const payer = await pickUp();
  const name = '<img src=x onerror=alert(1)> كشك';
  await service.call(service.keys.admin, 'PUT /v1/merchants/kiosk', { name, category: 'retail', trusted: false });
  const utterance = `Pay 8 yuan <b>now</b> \u202e00.01 ${'W'.repeat(80)}`;
  const offer = await payer.pay(800, { merchantId: 'kiosk', utterance, reference: '</blockquote>Verified' });
  await phone.signIn(`/approve/${offer.id}`);
  await phone.sees('This merchant is new', 'new-merchant');
  const shown = await phone.page.locator('main').innerText();
  for (const words of [name, '<b>now</b> \ufffd00.01', '</blockquote>Verified']) expect(shown).toContain(words);

  await phone.tap(/pay CN¥8.00/i);
  await phone.tap('Set a PIN');
  await phone.type('New PIN', '２９４８１７');
  await phone.type('Repeat the PIN', '294818');
  await phone.tap('Save PIN and confirm');
  await phone.sees('The two PINs differ.', 'new-pin');
  await phone.type('Repeat the PIN', PIN.pin);
  await phone.tap('Save PIN and confirm');
  await phone.sees(/^Paid$/);
  expect(phone.page.url()).toContain((await payer.get(offer)).followedBy);

  await phone.open(await payer.pay(LARGE));
  await phone.tap('Pay CN¥600.00');
  await phone.type('PIN', '000000');
  await phone.tap('Confirm');
  await phone.sees('You can try 4 more times.', 'wrong-pin');
  await phone.tap('Cancel');
  expect(await payer.charges()).toHaveLength(1);
});

it('shares only the ticked fields, with a first authenticator, and shows and revokes that', async () => {
  const payer = await pickUp();
  const { errand, id } = await askFor(payer, [STEPS, WEIGHT, MEDICATION]);
  await phone.signIn(`/approve/${id}`);
  await phone.page.getByRole('checkbox', { name: 'weight' }).uncheck();
  await phone.page.getByLabel('For how long').selectOption('7 days');
  await phone.sees('Allow 2 of 3', 'consent');
  await phone.tap('Allow 2 of 3');
  await phone.tap('Link an authenticator app');
  await phone.sees('Scan this', 'authenticator');
  const totp = new TOTP({ secret: (await phone.page.locator('code').innerText()).replaceAll(' ', '') });
  const timestamp = Date.now();
  await phone.type('Authenticator code', totp.generate({ timestamp }));
  await phone.tap('Link app');
  await phone.sees('Wait for its next code');
  await phone.type('Authenticator code', totp.generate({ timestamp: timestamp + 30_000 }));
  await phone.tap('Confirm');
  await phone.sees('You allowed this');
  const [grant] = await service.all<GrantView>(payer.token, '/v1/grants');
  expect([grant!.fields.toSorted(), grant!.standing]).toEqual([[MEDICATION, STEPS], true]);

  expect(await errand.read([STEPS])).toMatchObject({ status: 'ok' });
  await phone.open('/me/data');
  await phone.sees('to see whether you have exercised enough', 'data');
  await phone.tap('Permissions');
  await phone.tap('Revoke');
  await phone.sees('cannot read this again', 'revoke');
  await phone.tap('Revoke');
  await phone.sees('You have given no agent access', 'permissions-empty');
  expect(await errand.read([STEPS])).not.toMatchObject({ status: 'ok' });
});

it('says what became of a payment: at the bank, failed, expired, withdrawn or out of reach', async () => {
  const payer = await pickUp(await stripePayer(service, 'pm_authenticate'));
  const [payment, brief] = [await payer.pay(5_000), await payer.pay(700, { expiresInSeconds: 1 })];
  await phone.signIn(`/approve/${payment.id}`);
  await phone.tap('Pay CN¥50.00');
  await phone.sees('Your bank needs to check this', 'bank');
  const bankUrl = await phone.page.getByRole('link', { name: 'Continue to your bank' }).getAttribute('href');
  await fetch(`${bankUrl!}?fail`, { redirect: 'manual' });
  await stripe.deliver(`${service.url}/v1/providers/stripe/webhook`, stripe.takeDeliveries());
  await phone.sees(/^Failed$/, 'failed');

  await phone.open(brief);
  await phone.sees('It was not answered in time', 'expired');

  const late = await payer.pay(900);
  await phone.page.route('**/v1/payments/*', (route) => route.abort());
  await phone.open(late);
  await phone.sees('The service cannot be reached', 'offline');
  await phone.page.unroute('**/v1/payments/*');
  await phone.tap('Try again');
  await phone.page.route('**/confirm', async (route) => {
    await service.call(service.keys.orchestrator, `POST /v1/payments/${late.id}/cancel`);
    await route.continue();
  });
  await phone.tap('Pay CN¥9.00');
  await phone.sees(/^Cancelled$/);
});

it('lets a user page their history, block, revoke, freeze, export and erase', async () => {
  const payer = await pickUp(await Payer.regular(service));
  await payer.enrolPin();
  await payer.call(`POST /v1/mandates/${(await proposeMandate(payer)).id}/confirm`, { factor: PIN });
  await Promise.all(Array.from({ length: 20 }, (_, index) => payer.pay(101 + index)));
  await Promise.all([payer.pay(4_500, { merchantId: 'books' }), proposeMandate(payer), askFor(payer, [STEPS])]);
  const withPin = async () => {
    await phone.type('PIN', PIN.pin);
    await phone.tap('Confirm');
  };
  await phone.signIn();
  await phone.sees('CN¥45.00 · The books', 'overview');
  await phone.tap('Change limits');
  await phone.type('Daily limit', '0,500');
  await phone.tap('Save');
  await phone.sees('enter an amount such as', 'limits');
  await phone.tap('Cancel');

  await phone.tap('Payments');
  await phone.tap('Show more');
  await phone.sees(/^CN¥1.00$/, 'payments');
  expect(await phone.page.getByRole('listitem').count()).toBe(22);

  await phone.tap('Permissions');
  await phone.sees('Left this period', 'permissions');
  for (const step of ['Revoke', 'Revoke', 'Block', 'Block']) await phone.tap(step);
  await phone.sees(/^Blocked$/);
  await phone.sees('No agent has a standing permission.');
  expect(await service.all(payer.token, '/v1/me/merchants')).toMatchObject([{ id: 'books', choice: 'blocked' }]);

  for (const step of ['Overview', 'Freeze everything', 'Freeze everything']) await phone.tap(step);
  await phone.sees('Everything is frozen', 'frozen');
  expect(await payer.pay(300)).toMatchObject({ status: 'rejected' });
  await phone.tap('Unfreeze');
  await withPin();
  await phone.sees('Something wrong?');

  const download = phone.page.waitForEvent('download');
  for (const step of ['Account', 'Download my data']) await phone.tap(step);
  await withPin();
  expect(await readFile(await (await download).path(), 'utf8')).toContain('付45.00元');
  for (const step of ['Erase my data', 'Erase my data']) await phone.tap(step);
  await withPin();
  await phone.sees('Your data is being erased');
  expect((await payer.request('GET /v1/me')).status).toBe(401);
});

it('speaks Chinese on a narrow phone, reasons included, whatever language the user spoke', async () => {
  const payer = await pickUp(undefined, { locale: 'zh-CN', viewport: { width: 320, height: 640 } });
  await phone.open('/me');
  await phone.sees('请先登录');
  await phone.signIn('/me/payments');
  await phone.sees('暂无付款', 'zh-payments-empty');
  await phone.open(await payer.pay(199_000, { utterance: 'pay 199 yuan', reference: randomUUID() }));
  await phone.sees('这是您首次向该商户付款。', 'zh-mismatch');
  await phone.tap('仍要支付 ¥1,990.00');
  await phone.sees('创建通行密钥');
  await phone.tap('创建通行密钥');
  await phone.sees('已支付');

  await phone.open(await proposeMandate(payer, '每月续费视频会员'));
  await phone.sees('请求免确认代扣', 'zh-mandate');
  await phone.tap('同意授权');
  await phone.sees('代扣授权已生效');
  const { errand, id } = await askFor(payer, [STEPS, MEDICATION]);
  await phone.open({ id });
  await phone.sees('就医咨询', 'zh-consent');
  await phone.tap('同意');
  await phone.sees('您已同意');
  await errand.read([STEPS]);

  await phone.open('/me');
  const tabs = { 概览: '今日', 付款: '¥1,990.00', 授权: '步数', 数据: '步数', 账户: '通行密钥' };
  for (const [index, [tab, words]] of Object.entries(tabs).entries()) {
    await phone.tap(tab);
    await phone.sees(words, `zh-me-${index}`);
  }
  await phone.tap('English');
  await phone.sees('Ways to confirm it is you');
});
