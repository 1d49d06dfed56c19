import type { AlipayCURLOptions, AlipayRequestError, AlipaySdk } from 'alipay-sdk';
import { z } from 'zod';
import { toMinor } from '#core/money';
import { DEFAULT_TIMEOUT_MS, NoAnswer, noAnswerFor, SEND_WINDOW_MS } from '../remote.js';
import type { AlipayOptions } from './options.js';

export const LIVE_URL = 'https://openapi.alipay.com';

/** How long after signing Alipay may still accept a request. */
const SIGNATURE_LIFE_MS = 10 * 60_000;
const MAX_CLOCK_SKEW_MS = 5 * 60_000;

/**
 * A trade or refund that does not exist cannot be closed, and a stalled request could still create it. Once the last
 * request that any instance may have signed has expired, none can. The SDK signs by the system clock.
 */
export const ABSENCE_FINAL_AFTER_MS = SEND_WINDOW_MS + SIGNATURE_LIFE_MS + MAX_CLOCK_SKEW_MS;

/** Alipay's answer to a request that it understood. `reason` is its own code; ours is that in snake case. */
export class BusinessError extends NoAnswer {
  constructor(readonly reason: string) {
    super(
      reason
        .replace(/^\w+\./, '')
        .replace(/\W/g, '_')
        .toLowerCase(),
    );
  }
}

export async function connect(options: AlipayOptions): Promise<AlipaySdk> {
  const { AlipaySdk: Sdk } = await import('alipay-sdk');
  const endpoint = options.baseUrl ?? LIVE_URL;
  return new Sdk({
    appId: options.appId,
    // The SDK takes a final line break for part of the key.
    privateKey: options.privateKey.trim(),
    alipayPublicKey: options.alipayPublicKey.trim(),
    keyType: 'PKCS8',
    endpoint,
    gateway: `${endpoint}/gateway.do`,
    timeout: options.timeoutMs ?? DEFAULT_TIMEOUT_MS,
    additionalAuthInfo: `expired_seconds=${SIGNATURE_LIFE_MS / 1000}`,
  });
}

/** Calls API v3, which signs before it first yields, and whose successful replies the SDK always verifies. */
export async function call(sdk: AlipaySdk, path: string, request: AlipayCURLOptions): Promise<unknown> {
  try {
    return (await sdk.curl<unknown>(request.body ? 'POST' : 'GET', `/v3/alipay/${path}`, request)).data;
  } catch (error) {
    const { code, responseHttpStatus: status } = error as Partial<AlipayRequestError>;
    if (code === 'response-signature-verify-error') throw new NoAnswer('invalid_signature');
    throw status === 400 && code ? new BusinessError(code) : noAnswerFor(status);
  }
}

/** Returns a business error as a value, and throws any other error. */
export function businessError(error: unknown): BusinessError {
  if (error instanceof BusinessError) return error;
  throw error;
}

/** Undefined when Alipay has no such trade. */
export async function query<T>(
  sdk: AlipaySdk,
  path: string,
  body: Record<string, string>,
  schema: z.ZodType<T>,
): Promise<T | undefined> {
  const reply = await call(sdk, path, { body }).catch(businessError);
  if (!(reply instanceof BusinessError)) return read(schema, reply);
  if (reply.code !== 'trade_not_exist') throw reply;
  return undefined;
}

export function read<T>(schema: z.ZodType<T>, reply: unknown): T {
  const parsed = schema.safeParse(reply);
  if (!parsed.success) throw new NoAnswer('unreadable_reply');
  return parsed.data;
}

/** Yuan, which Alipay's reference shows both as text and as a number, in fen. */
export const yuan = z
  .union([z.string(), z.number()])
  .transform((value) => toMinor(String(value), 'CNY'))
  .pipe(z.number());
