import { Info } from 'luxon';
import { z } from 'zod';
import { Refusal } from '#core/refusal';

function isEncoding(label: string): boolean {
  try {
    return Boolean(new TextDecoder(label));
  } catch {
    return false;
  }
}

export const timeZoneSchema = z
  .string()
  // Luxon takes these three for the machine's own zone, which would make the result depend on the machine.
  .refine((zone) => !/^(local|system|default)$/i.test(zone) && Info.normalizeZone(zone).isValid, {
    error: 'must be a time zone, such as Asia/Shanghai or UTC+8',
  });

export const readingOptionsSchema = z.object({
  timeZone: timeZoneSchema.optional(),
  dateOrder: z.enum(['dmy', 'mdy']).optional(),
  decimalMark: z.enum(['.', ',']).optional(),
  encoding: z.string().refine(isEncoding, 'must be an encoding, such as utf-8, gbk or windows-1252').optional(),
});

/** What a person can state about a file whose notation is ambiguous. */
export type ReadingOptions = z.infer<typeof readingOptionsSchema>;

export function parseOrRefuse<T>(schema: z.ZodType<T>, input: unknown, subject: 'mapping' | 'options'): T {
  const result = schema.safeParse(input);
  if (result.success) return result.data;
  const causes = result.error.issues.map(({ path, message }) => [path.join('.'), message].filter(Boolean).join(': '));
  throw new Refusal('invalid', `statement_${subject}_invalid`, `Cannot use the ${subject}. ${causes.join('; ')}.`);
}

/** Checks options that a person typed. */
export function parseReadingOptions(input: unknown): ReadingOptions {
  return parseOrRefuse(readingOptionsSchema, input, 'options');
}
