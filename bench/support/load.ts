import { randomUUID } from 'node:crypto';
import autocannon from 'autocannon';
import { Pool } from 'undici';
import { toDecimal } from '#core/money';
import { pause } from '#core/time';
import { quantile } from './figures.js';

export const CONNECTIONS = 64;
/** Past this, payments wait in the client, and that time counts. */
const MAX_PACED_CONNECTIONS = 3_000;

const PHRASES = [
  (price: string) => `帮我买这个，${price}元`,
  (price: string) => `付${price}块钱给他们吧`,
  (price: string) => `Please pay ${price} yuan for this one`,
];

export interface LoadResult {
  readonly executed: number;
  readonly errors: number;
  readonly p99Ms: number;
}

function pick<Item>(items: readonly Item[]): Item | undefined {
  return items[Math.floor(Math.random() * items.length)];
}

function paymentOf(token: string, userIds: readonly string[]): { headers: Record<string, string>; body: string } {
  const reference = randomUUID();
  const amountMinor = 1 + Math.floor(Math.random() * 1_000);
  const utterance = pick(PHRASES)?.(toDecimal({ amountMinor, currency: 'CNY' }));
  return {
    headers: { authorization: `Bearer ${token}`, 'content-type': 'application/json', 'idempotency-key': reference },
    body: JSON.stringify({
      userId: pick(userIds),
      agentId: 'assistant',
      merchantId: 'video',
      amountMinor,
      currency: 'CNY',
      utterance,
      reference,
    }),
  };
}

const isExecuted = (body: string): boolean => body.includes('"status":"executed"');

/** Sends distinct payments of random users, as fast as they are answered. Any other reply than `executed` is an error. */
export async function sendPayments(
  url: string,
  token: string,
  userIds: readonly string[],
  seconds: number,
  connections: number = CONNECTIONS,
): Promise<LoadResult> {
  let [executed, others] = [0, 0];
  const { errors, latency } = await autocannon({
    url,
    connections,
    duration: seconds,
    requests: [
      {
        method: 'POST',
        path: '/v1/payments',
        setupRequest: (each) => ({ ...each, ...paymentOf(token, userIds) }),
        onResponse: (_, body) => (isExecuted(body) ? executed++ : others++),
      },
    ],
  });
  return { executed, errors: errors + others, p99Ms: latency.p99 };
}

export interface PacedResult extends LoadResult {
  readonly medianMs: number;
  /** From when a payment left the client, which is later than when it was due once every connection is busy. */
  readonly sentP99Ms: number;
  /** Refused with `Retry-After`. */
  readonly shed: number;
}

/**
 * Sends them evenly whether or not they are answered, and times each from when it was due. autocannon's own rate comes
 * as one burst a second, and waits for answers.
 */
export async function pacePayments(
  url: string,
  token: string,
  userIds: readonly string[],
  seconds: number,
  perSecond: number,
): Promise<PacedResult> {
  const pool = new Pool(url, { connections: MAX_PACED_CONNECTIONS });
  const [latencies, sinceSent]: [number[], number[]] = [[], []];
  let shed = 0;
  const send = (dueAt: number): Promise<void> =>
    new Promise((done) => {
      let [text, isShed, sentAt] = ['', false, 0];
      // The lowest-level call, since this process shares its cores with the service.
      pool.dispatch(
        { method: 'POST', path: '/v1/payments', ...paymentOf(token, userIds) },
        {
          onRequestStart: () => void (sentAt = performance.now()),
          onResponseStart: (_, __, headers) => void (isShed = 'retry-after' in headers),
          onResponseData: (_, chunk) => void (text += chunk.toString()),
          onResponseError: () => done(),
          onResponseEnd() {
            if (isExecuted(text)) {
              latencies.push(performance.now() - dueAt);
              sinceSent.push(performance.now() - sentAt);
            } else if (isShed) shed++;
            done();
          },
        },
      );
    });

  const sent: Promise<void>[] = [];
  for (const startedAt = performance.now(); sent.length < seconds * perSecond;) {
    const dueAt = startedAt + (sent.length * 1_000) / perSecond;
    if (dueAt > performance.now()) await pause(1);
    else sent.push(send(dueAt));
  }
  await Promise.all(sent);
  await pool.close();
  const [medianMs, p99Ms] = [quantile(latencies, 0.5), quantile(latencies, 0.99)];
  return {
    executed: latencies.length,
    shed,
    errors: sent.length - latencies.length - shed,
    medianMs,
    p99Ms,
    sentP99Ms: quantile(sinceSent, 0.99),
  };
}
