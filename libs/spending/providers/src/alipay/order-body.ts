import { OUR_MARK } from '../news.js';
import type { Purchase } from '../provider.js';

// A trade's `body` comes back in notifications, bills and the list of sales. Ours is the mark and then the purchase.

const MAX_BODY_BYTES = 128;
const SEPARATOR = ';';

/** Escapes the separator, and the three characters that Alipay's reference rules out. */
const escaped = (text = ''): string => text.replace(/[%;/=&]/g, (character) => encodeURIComponent(character));

/** The fields that do not fit are left out whole, from the end. */
export function bodyOf({ deployment, merchantId, reference, quoteId, agentId }: Purchase): string {
  const fields = [OUR_MARK, ...[deployment, merchantId, reference, quoteId, agentId].map((field) => escaped(field))];
  while (Buffer.byteLength(fields.join(SEPARATOR)) > MAX_BODY_BYTES) fields.pop();
  return fields.join(SEPARATOR);
}

/** Undefined for a trade that is not ours. */
export function purchaseIn(body: string | null | undefined): Purchase | undefined {
  const [mark, deployment, merchantId, reference, quoteId, agentId] = (body ?? '')
    .split(SEPARATOR)
    .map((field) => field.replace(/%(25|3B|2F|3D|26)/g, (code) => decodeURIComponent(code)) || undefined);
  return mark === OUR_MARK ? { deployment, merchantId, reference, quoteId, agentId } : undefined;
}
