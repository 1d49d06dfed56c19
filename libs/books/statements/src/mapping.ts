import { readFile } from 'node:fs/promises';
import { z } from 'zod';
import { isCurrency } from '#core/money';
import { Refusal } from '#core/refusal';
import { STATEMENT_LIMITS } from './limits.js';
import { parseOrRefuse, readingOptionsSchema, timeZoneSchema } from './options.js';
import { sizeOf } from './source.js';
import { ROW_KINDS } from './statement.js';

const name = z.string().trim().min(1).max(200);
const kind = z.enum(ROW_KINDS);

const columns = z
  .strictObject({
    time: name,
    amount: name.optional(),
    credit: name.optional(),
    debit: name.optional(),
    currency: name.optional(),
    kind: name.optional(),
    fee: name.optional(),
    net: name.optional(),
    transactionRef: name.optional(),
    paymentRef: name.optional(),
    refundRef: name.optional(),
    orderId: name.optional(),
    refundId: name.optional(),
    description: name.optional(),
  })
  .refine(({ amount, credit, debit }) => (amount ? !credit && !debit : credit && debit), {
    error: 'name either amount, or both credit and debit',
  })
  .refine(
    ({ amount, credit, debit, fee }) => {
      const named = [amount, credit, debit, fee].filter(Boolean);
      return new Set(named).size === named.length;
    },
    { error: 'amount, credit, debit and fee must be different columns' },
  );

const mappingSchema = z
  .strictObject({
    ...readingOptionsSchema.shape,
    timeZone: timeZoneSchema,
    columns,
    currency: z.string().toUpperCase().refine(isCurrency, 'must be an ISO 4217 code').optional(),
    kinds: z.record(name, kind).optional(),
    kindBySign: z.strictObject({ positive: kind, negative: kind }).optional(),
    signed: z.boolean().default(true),
    feeSign: z.enum(['positive', 'negative']).default('positive'),
    unit: z.enum(['major', 'minor']).default('major'),
  })
  .refine((mapping) => !mapping.currency !== !mapping.columns.currency, 'give either currency or columns.currency')
  .refine((mapping) => !mapping.kindBySign !== !mapping.columns.kind, 'give either kindBySign or columns.kind')
  .refine((mapping) => !mapping.kinds || mapping.columns.kind, 'kinds needs columns.kind')
  .refine((mapping) => mapping.signed || (mapping.columns.kind && mapping.columns.amount), {
    error: 'signed: false needs columns.kind and columns.amount',
  });

export type ColumnMapping = z.infer<typeof mappingSchema>;

export function parseColumnMapping(input: unknown): ColumnMapping {
  return parseOrRefuse(mappingSchema, input, 'mapping');
}

/** Reads a mapping from a JSON file. */
export async function readColumnMapping(path: string): Promise<ColumnMapping> {
  await sizeOf(path, STATEMENT_LIMITS.mappingBytes);
  return parseMappingText(new TextDecoder().decode(await readFile(path)));
}

export function parseMappingText(text: string): ColumnMapping {
  let input: unknown;
  try {
    input = JSON.parse(text);
  } catch (error) {
    throw new Refusal('invalid', 'statement_mapping_invalid', `The mapping is not JSON. ${String(error)}`);
  }
  return parseColumnMapping(input);
}
