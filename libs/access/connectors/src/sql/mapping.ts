import { z } from 'zod';

const column = z.string().regex(/^[\p{L}_][\p{L}\p{N}_ $]{0,62}$/u, 'must be the name of a column');

const field = z.strictObject({
  table: z.string().regex(/^[\p{L}_][\p{L}\p{N}_$]*(\.[\p{L}_][\p{L}\p{N}_$]*)?$/u, 'must be a table, or schema.table'),
  /** Null for the organisation's own data. It cannot be left out, so that forgetting it opens no table. */
  userColumn: column.nullable(),
  /** One column, or for a value with parts, such as an address, the column of each. */
  value: z.union([column, z.record(z.string(), column)]),
  idColumn: column.optional(),
  timeColumn: column.optional(),
  timeFormat: z.enum(['iso', 'unix_seconds', 'unix_milliseconds']).default('iso'),
  unit: z.string().optional(),
});

/** Which column holds which field. No other column can be read. */
export const sqlMapping = z.strictObject({
  /** What the user columns hold: the host's user id, or an id that each user is linked to. */
  users: z.enum(['user_id', 'linked']),
  fields: z.record(z.string().regex(/^[\w-]+(\.[\w-]+)+$/), field),
});

export type SqlMapping = z.output<typeof sqlMapping>;
export type SqlField = z.output<typeof field>;
