import { Webhook } from 'standardwebhooks';
import { WebhookVerificationError } from './errors.js';
import type { Schemas } from './generated/types.js';

export type WebhookEvent =
  | { type: Schemas['Notice']['kind']; timestamp: string; data: Schemas['Notice'] }
  | { type: 'ping'; timestamp: string; data: { id: string; webhookId: string } };

type ReceivedHeaders = Headers | Readonly<Record<string, string | string[] | undefined>>;

/** Takes the body exactly as it arrived. A delivery can come twice, so drop repeats by `data.id`. */
export function verifyWebhook(secret: string, body: string | Uint8Array, headers: ReceivedHeaders): WebhookEvent {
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
