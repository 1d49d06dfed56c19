import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import type { IssuedKey } from '#context/identity';
import type { HealthReport } from '#oversight/operations';
import { Payer, PIN, stockDirectory } from '../support/payer.js';
import { listenLocally } from '../support/ports.js';
import { eventually, Service, times } from '../support/service.js';
import { scrape } from './support.js';

interface Span {
  name: string;
  traceId: string;
  spanId: string;
  parentSpanId?: string;
  attributes: { key: string; value: object }[];
}

const METRICS_TOKEN = 'm'.repeat(32);
const WORDS = 'for my insulin, pay 2 yuan';

const spans: Span[] = [];
const collector = createServer((request, response) => {
  void json(request).then((body) => {
    const { resourceSpans } = body as { resourceSpans: { scopeSpans: { spans: Span[] }[] }[] };
    if (request.url === '/v1/traces')
      spans.push(...resourceSpans.flatMap(({ scopeSpans }) => scopeSpans.flatMap((scope) => scope.spans)));
    response.end('{}');
  });
});
let service: Service, payer: Payer;

beforeAll(async () => {
  const { url } = await listenLocally(collector);
  const env = {
    METRICS_TOKEN,
    OTEL_EXPORTER_OTLP_ENDPOINT: `${url}/`,
    OTEL_BSP_SCHEDULE_DELAY: '50',
    RATE_LIMIT_PER_SESSION: '5',
    DRAIN_SECONDS: '2',
  };
  service = await Service.create({ env, flags: ['--no-jobs'] });
  await stockDirectory(service);
  payer = await Payer.regular(service);
});
afterAll(async () => {
  await service.destroy();
  collector.close();
});

describe('metrics', () => {
  it('are for the metrics token and admins only', async () => {
    const { admin, orchestrator } = service.keys;
    const tokens = [undefined, 'x'.repeat(32), orchestrator, payer.token, admin, METRICS_TOKEN];
    const replies = await Promise.all(tokens.map((token) => service.request(token, 'GET /metrics')));
    expect(replies.map(({ status }) => status)).toEqual([401, 401, 401, 401, 200, 200]);
  });

  it('count each decision once, and time routes by their pattern', async () => {
    const body = payer.body(200);
    await times(3, () => payer.send(body, { key: 'once' }));
    await payer.pay(200, { merchantId: 'fraud' });
    await service.request(undefined, 'GET /somewhere/secret');

    const metrics = await scrape(service, METRICS_TOKEN);
    expect(metrics).toMatchObject({
      'countersign_decisions_total{outcome="needs_confirmation",tier="confirm"}': 1,
      'countersign_decisions_total{outcome="authorized",tier="confirm"}': 1,
      'countersign_decisions_total{outcome="authorized",tier="auto"}': 1,
      'countersign_decision_reasons_total{outcome="rejected",tier="strong",reason="merchant_blocked"}': 1,
      'countersign_events_total{type="Executed"}': 2,
      'countersign_http_request_duration_seconds_count{method="PUT",route="/v1/merchants/:id",status="200"}': 7,
      countersign_oldest_unknown_payment_seconds: 0,
      countersign_ready: 1,
    });
    expect(Object.keys(metrics).join()).not.toMatch(/secret|pay_|user-/);
  });

  it('show the age of an unknown payment, as the health route does', async () => {
    const unlucky = await Payer.regular(service);
    await unlucky.useMethod('timeout_after_charge');
    await unlucky.pay(200);
    await eventually(async () =>
      expect((await scrape(service)).countersign_oldest_unknown_payment_seconds).toBeGreaterThan(0),
    );
    expect(await service.call<HealthReport>(service.keys.admin, 'GET /v1/health')).toMatchObject({
      ready: true,
      pausedAt: null,
      unknownOutcomes: { count: 1 },
    });
  });
});

describe('traces', () => {
  const recordedTraceId = async ({ id }: { id: string }) =>
    (await service.all<{ traceId: string }>(service.keys.auditor, `/v1/payments/${id}/events`))[0]!.traceId;
  const traceOf = (traceId: string) =>
    eventually(() => {
      const found = spans.filter((span) => span.traceId === traceId);
      expect(found).toHaveLength(4);
      return Object.fromEntries(found.map((span) => [span.name, span]));
    });

  it("continue the caller's, under the trace id that the log records", async () => {
    const [traceId, parentId] = ['4bf92f3577b34da6a3ce929d0e0e4736', '00f067aa0ba902b7'];
    const paid = await payer.pay(220, {}, { headers: { traceparent: `00-${traceId}-${parentId}-01` } });

    const trace = await traceOf(traceId);
    const underRequest = { parentSpanId: trace['POST /v1/payments']?.spanId };
    expect(trace).toMatchObject({
      'POST /v1/payments': { parentSpanId: parentId },
      'decide ProposePayment': underRequest,
      'provider charge': underRequest,
      'decide RecordCharge': underRequest,
    });
    expect(trace['decide ProposePayment']?.attributes).toContainEqual({
      key: 'countersign.outcome',
      value: { stringValue: 'authorized' },
    });
    expect(await recordedTraceId(paid)).toBe(traceId);
  });

  it('start with the recorded trace id when the caller has none, and hold nothing private', async () => {
    await payer.enrolPin();
    const trace = await traceOf(await recordedTraceId(await payer.pay(200, { utterance: WORDS })));
    expect(trace['POST /v1/payments']?.parentSpanId).toBeUndefined();
    const sent = JSON.stringify(spans);
    for (const secret of ['insulin', `"${PIN.pin}"`, payer.userId, payer.token, ...Object.values(service.keys)])
      expect(sent).not.toContain(secret);
  });
});

describe('rate limits', () => {
  it('hold back a key that an admin has limited, and no other, until the limit is removed', async () => {
    const { admin } = service.keys;
    const { id, key } = await service.call<IssuedKey>(admin, 'POST /v1/keys', { role: 'admin', name: 'script' });
    const flood = (token: string, route = 'GET /v1/agents') => times(40, () => service.request(token, route));
    const refusals = async (replies: ReturnType<typeof flood>) =>
      (await replies).filter(({ status }) => status === 429);
    expect(await service.call(admin, `PUT /v1/keys/${id}/rate-limit`, { perSecond: 2 })).toEqual({
      perSecond: 2,
      isDefault: false,
    });

    const [first, ...others] = await refusals(flood(key));
    expect([first?.body.code, first?.headers.get('retry-after')]).toEqual(['rate_limited', '1']);
    expect(others.length).toBeLessThan(38);
    expect(await refusals(flood(key, 'POST /v1/agents/nobody/disable'))).toEqual([]);
    expect(await refusals(flood(admin))).toEqual([]);

    await service.call(admin, `DELETE /v1/keys/${id}/rate-limit`);
    await eventually(() => service.call(key, 'GET /v1/agents'));
    expect(await refusals(flood(key))).toEqual([]);
    expect((await service.request(admin, 'PUT /v1/keys/nothing/rate-limit', { perSecond: 2 })).status).toBe(404);
  });

  it('hold back a session, which can still freeze', async () => {
    const user = await Payer.create(service);
    expect((await times(60, () => user.request('GET /v1/me'))).map(({ status }) => status)).toContain(429);
    expect((await times(20, () => user.request('POST /v1/me/freeze'))).map(({ status }) => status)).not.toContain(429);
  });
});

it('is alive and serving, but not ready, while it drains', async () => {
  const stopped = service.stop();
  await eventually(async () =>
    expect((await service.request(undefined, 'GET /readyz')).body.detail).toContain('shutting down'),
  );
  expect((await service.request(undefined, 'GET /healthz')).status).toBe(200);
  await service.call(service.keys.admin, 'GET /v1/agents');
  await stopped;
});

it('reports how far behind the projections are', async () => {
  await service.start(['--no-projections', '--no-jobs']);
  const lag = async (unit: string) =>
    (await scrape(service))[`countersign_projection_lag_${unit}{projection="payments"}`]!;
  const before = await lag('commits');
  await times(250, (index) => service.call(service.keys.app, `PUT /v1/users/lag-${index}`, {}));
  expect(await lag('commits')).toBe(before + 250);
  expect(await lag('seconds')).toBeGreaterThan(0);
});

it("serves a worker's probes and metrics on its port", async () => {
  await service.stop();
  await service.start([], 'worker');
  expect((await service.request(undefined, 'GET /readyz')).status).toBe(200);
  expect((await service.request(undefined, 'GET /metrics')).status).toBe(401);
  await eventually(async () =>
    expect(await scrape(service, METRICS_TOKEN)).toMatchObject({
      'countersign_events_total{type="Executed"}': 1,
      countersign_unknown_payments: 0,
    }),
  );
});
