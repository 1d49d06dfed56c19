import { createReadStream, existsSync } from 'node:fs';
import { createInterface } from 'node:readline';
import { z } from 'zod';
import { userKeyOfId } from '#core/ledger';
import { isCurrency } from '#core/money';
import { PAYMENT_ID, REFUND_ID } from '#spending/payments';
import type { Activity } from '#spending/providers';
import { Refusal } from '#core/refusal';

const text = z.string().min(1).max(200);
const optionalText = text.nullish().transform((value) => value ?? undefined);

const line = z
  .object({
    paymentId: text.refine((id) => userKeyOfId(id, PAYMENT_ID.prefix) !== undefined, "must be a payment's id"),
    kind: z.enum(['charge', 'refund']).optional(),
    refundId: optionalText,
    providerRef: text,
    amountMinor: z.int().positive(),
    currency: z.string().refine(isCurrency, 'must be an ISO 4217 code'),
    at: z.iso.datetime({ offset: true }),
    merchantId: optionalText,
    agentId: optionalText,
    reference: optionalText,
    quoteId: optionalText,
  })
  .refine(
    ({ paymentId, refundId }) =>
      refundId === undefined || userKeyOfId(refundId, REFUND_ID.prefix) === userKeyOfId(paymentId),
    { path: ['refundId'], error: "must be the id of a refund to the payment's user" },
  );

function recordOf(fields: z.output<typeof line>): Activity {
  const { paymentId, refundId, providerRef, amountMinor, currency, at, kind, ...purchase } = fields;
  return {
    kind: kind ?? (refundId === undefined ? 'charge' : 'refund'),
    ...{ paymentId, refundId, providerRef, amountMinor, currency, purchase },
    statementRef: providerRef,
    outcome: { status: 'succeeded', providerRef },
    createdAt: Date.parse(at),
  };
}

function jsonOf(source: string): unknown {
  try {
    return JSON.parse(source);
  } catch {
    return undefined;
  }
}

/** Charges and refunds that succeeded, as JSON lines. One bad line refuses the file, because skipping it could lose a charge. */
export async function readRecordFile(file: string): Promise<Activity[]> {
  if (!existsSync(file)) throw new Refusal('invalid', 'records_invalid', `There is no ${file}.`);
  const records: Activity[] = [];
  let number = 0;
  for await (const source of createInterface({ input: createReadStream(file), crlfDelay: Infinity })) {
    number++;
    if (source.trim() === '') continue;
    const { data, error } = line.safeParse(jsonOf(source.trim()));
    if (error) {
      const causes = error.issues.map(({ path, message }) => `${String(path[0] ?? 'It must be JSON')}: ${message}`);
      throw new Refusal(
        'invalid',
        'records_invalid',
        `Line ${number} of ${file} is not a record. ${causes.join('; ')}.`,
      );
    }
    records.push(recordOf(data));
  }
  return records;
}
