import { randomUUID } from 'node:crypto';
import autocannon from 'autocannon';
import { toDecimal } from '#money';

export const CONNECTIONS = 64;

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

function paymentFor(userId: string | undefined, reference: string): string {
  const amountMinor = 1 + Math.floor(Math.random() * 1_000);
  const utterance = pick(PHRASES)?.(toDecimal({ amountMinor, currency: 'CNY' }));
  return JSON.stringify({
    userId,
    agentId: 'assistant',
    merchantId: 'video',
    amountMinor,
    currency: 'CNY',
    utterance,
    reference,
  });
}

/** Sends distinct payments of random users. Any reply other than an executed payment is an error. */
export async function sendPayments(
  url: string,
  token: string,
  userIds: readonly string[],
  seconds: number,
  perSecond?: number,
): Promise<LoadResult> {
  let [executed, others] = [0, 0];
  const { errors, latency } = await autocannon({
    url,
    connections: CONNECTIONS,
    duration: seconds,
    overallRate: perSecond,
    requests: [
      {
        method: 'POST',
        path: '/v1/payments',
        setupRequest(request) {
          const key = randomUUID();
          const headers = {
            authorization: `Bearer ${token}`,
            'content-type': 'application/json',
            'idempotency-key': key,
          };
          return { ...request, headers, body: paymentFor(pick(userIds), key) };
        },
        onResponse(_, body) {
          if (body.includes('"status":"executed"')) executed++;
          else others++;
        },
      },
    ],
  });
  return { executed, errors: errors + others, p99Ms: latency.p99 };
}
