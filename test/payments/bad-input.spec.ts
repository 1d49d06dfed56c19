import iconv from 'iconv-lite';
import { Payer, stockDirectory } from '../support/payer.js';
import { Service } from '../support/service.js';

let service: Service;
let payer: Payer;
let trailLength: number;

const trail = () => service.all(service.keys.auditor, '/v1/audit/trail');

beforeAll(async () => {
  service = await Service.create();
  await stockDirectory(service);
  payer = await Payer.regular(service);
  trailLength = (await trail()).length;
});
afterEach(async () => {
  expect(await trail()).toHaveLength(trailLength);
  expect(await payer.charges()).toHaveLength(1);
});
afterAll(() => service.destroy());

it.each([
  ['amountMinor', 9.5],
  ['amountMinor', -900],
  ['amountMinor', 0],
  ['amountMinor', 1e15],
  ['amountMinor', 2 ** 53],
  ['amountMinor', '900'],
  ['amountMinor', null],
  ['currency', 'RMB'],
  ['currency', 'cny'],
  ['merchantId', ['video']],
  ['merchantId', 'vid\u0000eo'],
  ['reference', ' '],
  ['reference', 'A\ud83d'],
  ['utterance', { text: '9元' }],
  ['confirmed', true],
  ['constructor', null],
  ['hasOwnProperty', 1],
])('a payment with %s: %j gets a 400 that names the field', async (field, value) => {
  const { status, headers, body } = await payer.send(payer.body(900, { [field]: value }));
  expect([status, headers.get('content-type')]).toEqual([400, expect.stringContaining('application/problem+json')]);
  expect(body).toMatchObject({ code: 'invalid_request', detail: expect.stringMatching(new RegExp(`^${field} `)) });
});

it.each([
  ['cut short', '{"amountMinor": 9', 400, 'malformed_json'],
  ['aimed at the prototype', '{"__proto__": {"amountMinor": 1}}', 400, 'malformed_json'],
  ['a list', '[]', 400, 'invalid_request'],
  ['null', 'null', 400, 'invalid_request'],
  ['empty', '', 400, 'invalid_request'],
  ['deeply nested', `{"utterance": ${'['.repeat(30_000)}${']'.repeat(30_000)}}`, 400, 'invalid_request'],
  ['over the limit', JSON.stringify({ utterance: 'x'.repeat(70_000) }), 413, 'body_too_large'],
])('a body that is %s', async (_, text, status, code) => {
  expect(await payer.send(text)).toMatchObject({ status, body: { code } });
});

it('refuses text that is not UTF-8 wherever it comes, and reads UTF-8 however it is labelled', async () => {
  const { orchestrator, finance } = service.keys;
  const post = async (path: string, type: string, body: Buffer | string) => {
    const headers = { authorization: `Bearer ${orchestrator}`, 'content-type': type, 'idempotency-key': 'k' };
    const reply = await fetch(service.url + path, { method: 'POST', headers, body });
    const { code, outcome } = (await reply.json()) as { code?: string; outcome?: string };
    return `${reply.status} ${code ?? outcome ?? ''}`;
  };
  const saying = (utterance: string) => JSON.stringify(payer.body(900, { utterance }));
  const [json, form] = ['application/json', 'application/x-www-form-urlencoded'];

  expect(await post('/v1/payments', json, iconv.encode(saying('付9元'), 'gbk'))).toBe('400 not_utf8');
  expect(await post('/v1/payments', json, iconv.encode(saying('付9元'), 'utf16'))).toBe('400 not_utf8');
  // These bytes are valid UTF-8 as well, for other text.
  expect(await post('/v1/payments', `${json}; charset=GBK`, iconv.encode(saying('9元'), 'gbk'))).toBe('400 not_utf8');
  expect(await post('/v1/oauth/introspect', form, 'token=%B8%B6')).toBe('400 not_utf8');
  expect(await post('/v1/oauth/introspect', form, iconv.encode('token=付', 'gbk'))).toBe('400 not_utf8');
  expect((await service.request(finance, 'GET /v1/payments?reference=%B8%B6')).body.code).toBe('not_utf8');

  expect(await post('/v1/payments/dry-run', `${json}; charset="UTF-8"`, `\ufeff${saying('付9元')}`)).toBe(
    '200 authorized',
  );
  expect(await post('/v1/payments/dry-run', `${json}; charset=latin1`, saying('pay CNY 9'))).toBe('200 authorized');
  expect((await service.request(finance, 'GET /v1/payments?reference=%E4%BB%98%25')).status).toBe(200);
});

it('names what else is wrong with a request', async () => {
  const { admin, app, finance } = service.keys;
  const fault = async (token: string, route: string, body?: unknown, options = {}) => {
    const reply = await service.request(token, route, body, options);
    return `${reply.status} ${reply.body.detail ?? ''}`;
  };
  const quote = { userId: payer.userId, merchantId: 'video', amountMinor: 1, currency: 'CNY' };

  expect((await payer.send(payer.body(900), { headers: { 'content-type': 'text/plain' } })).status).toBe(415);
  expect((await payer.send(payer.body(900), { key: 'k'.repeat(256) })).body.code).toBe('idempotency_key_invalid');
  expect((await payer.send(payer.body(900, { userId: 'nobody' }))).body.code).toBe('user_not_found');
  for (const timeZone of ['Beijing', 'CST', 'bst'])
    expect(await fault(app, 'PUT /v1/users/a', { timeZone })).toMatch(/^400 timeZone must be an IANA/);
  expect(await fault(app, 'PUT /v1/users/a', { currencies: ['CNY', 'RMB'] })).toMatch(/^400 currencies\[1\] must be/);
  expect(await fault(app, 'PUT /v1/users/a%20b', {})).toMatch(/^400 The path's id/);
  expect(await fault(app, 'PUT /v1/users/%E0%A4%A', {})).toMatch(/^400 /);
  expect(await fault(app, 'POST /v1/quotes', { ...quote, items: [[[[[[[1]]]]]]] })).toMatch(/^400 items must be/);
  expect(await fault(admin, 'PUT /v1/merchants/a', { name: 'A', category: 'Medical', trusted: true })).toMatch(
    /^400 category must be/,
  );
  expect(await fault(admin, 'PUT /v1/policy/payments', { currencies: { CNY: { dailyMinor: 1 } } })).toMatch(
    /^400 currencies\.CNY\.autoMaxMinor is required/,
  );
  expect(await fault(admin, 'PUT /v1/policy/payments', { velocity: { perMinute: 1, perDay: 1, perHour: 1 } })).toMatch(
    /^400 velocity\.perHour is not/,
  );
  expect(await fault(payer.token, 'POST /v1/me/factors', { type: 'pin' })).toMatch(/^400 pin is required/);
  expect(await fault(payer.token, 'POST /v1/me/unfreeze', { factor: { type: 'pin', pin: 1234 } })).toMatch(
    /^400 factor\.pin must be/,
  );
  expect(await fault(finance, 'GET /v1/payments?limit=5000')).toMatch(/^400 limit must be/);
  expect(await fault(finance, 'GET /v1/payments?from=2027-02-30T00:00:00Z')).toMatch(/^400 from must be/);
  expect(await fault(finance, 'GET /v1/payments?cursor=nonsense')).toMatch(/^400 The cursor/);
  expect(await fault(finance, 'GET /v1/payments?user=me')).toMatch(/^400 user is not a known field/);
  expect(await fault(finance, 'GET /v1/payments/pay_1')).toBe('404 There is no such payment.');
  expect(await fault(finance, 'GET /v2/payments')).toMatch(/^404 There is no such route/);
  expect(await fault(finance, 'DELETE /v1/payments?limit=1')).toBe('405 This path takes only GET, HEAD, POST.');
  expect(await fault(finance, 'QUERY /v1/payments/dry-run')).toBe('405 This path takes only POST.');
  expect(await fault(finance, `GET /v1/payments?cursor=${'a'.repeat(17_000)}`)).toMatch(/^431 The URL and the headers/);
});
