import { Webhook } from 'standardwebhooks';
import { WebhookVerificationError } from './errors.js';
import type { Schemas } from './generated/types.js';

export type WebhookEvent =
  | { type: Schemas['Notice']['kind']; timestamp: string; data: Schemas['Notice'] }
  | { type: 'ping'; timestamp: string; data: { id: string; webhookId: string } };

type ReceivedHeaders = Headers | Readonly<Record<string, string | string[] | undefined>>;

/** Takes the body exactly as it arrived. A delivery can come twice, so drop repeats by `data.id`. */
export function verifyWebhook(
  secret: string,
  raw: string | Uint8Array | ArrayBuffer,
  headers: ReceivedHeaders,
): WebhookEvent {
  if (!secret) throw new TypeError("The webhook's secret is missing.");
  const body = raw instanceof ArrayBuffer ? new Uint8Array(raw) : raw;
  if (typeof body !== 'string' && !ArrayBuffer.isView(body))
    throw new TypeError('The signature covers the raw body. Pass its text or bytes, before any JSON parser.');
  const verifier = new Webhook(secret);
  const received = Symbol.iterator in headers ? Object.fromEntries(headers) : headers;
  try {
    return verifier.verify(body, received as Record<string, string>) as WebhookEvent;
  } catch (cause) {
    throw new WebhookVerificationError((cause as Error).message, { cause });
  }
}
