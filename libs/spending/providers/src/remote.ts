import { z } from 'zod';
import { unavailable } from '#core/refusal';
import type { Unknown } from './provider.js';

export const DEFAULT_TIMEOUT_MS = 15_000;

/** No request that moves money is sent later than this after the check that allowed it. */
export const SEND_WINDOW_MS = 10 * 60_000;

/** Why a call has no usable answer. It carries only a code, since the SDKs' errors hold users' details. */
export class NoAnswer extends Error {
  constructor(readonly code: string) {
    super(code);
  }
}

/** Call it last before sending, with nothing awaited in between. */
export function checkNotStalled(checkedAt: number): void {
  if (Date.now() > checkedAt + SEND_WINDOW_MS) throw new NoAnswer('stalled');
}

export function noAnswerFor(httpStatus: number | undefined): NoAnswer {
  if (httpStatus === undefined) return new NoAnswer('provider_unreachable');
  if (httpStatus === 429) return new NoAnswer('rate_limited');
  return new NoAnswer(httpStatus === 401 || httpStatus === 403 ? 'credentials_refused' : 'provider_error');
}

/** Turns a missing answer into an unknown outcome, for calls that may have moved money. */
export async function orUnknown<T>(work: Promise<T>): Promise<T | Unknown> {
  try {
    return await work;
  } catch (error) {
    if (error instanceof NoAnswer) return { status: 'unknown', code: error.code };
    throw error;
  }
}

/** Turns a missing answer into an `unavailable` refusal, for calls that only read. */
export async function orUnavailable<T>(provider: string, work: Promise<T>): Promise<T> {
  try {
    return await work;
  } catch (error) {
    if (!(error instanceof NoAnswer)) throw error;
    throw unavailable(error.code, `${provider} gave no usable answer (${error.code}).`);
  }
}

const LOOPBACK = new Set(['localhost', '127.0.0.1', '[::1]']);

export const secureUrl = z
  .url({ protocol: /^https?$/, abort: true })
  .refine((url) => url.startsWith('https:') || LOOPBACK.has(new URL(url).hostname), 'must be https, or on loopback');

export const origin = secureUrl
  .refine((url) => new URL(url).pathname === '/', 'must have no path')
  .transform((url) => new URL(url).origin);

export const timeoutMs = z.coerce.number().int().min(100).max(120_000);

/** An environment file often leaves a variable empty rather than out. */
export function optional<T extends z.ZodType>(schema: T): z.ZodType<z.output<T> | undefined> {
  return z.preprocess((value) => (value === '' ? undefined : value), schema.optional()).optional();
}
