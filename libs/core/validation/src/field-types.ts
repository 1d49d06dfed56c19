import type { ApiPropertyOptions } from '@nestjs/swagger';
import { isISO8601 } from 'class-validator';
import { CURRENCIES, isCurrency, MAX_AMOUNT_MINOR } from '#core/money';
import { isTimeZone } from '#core/time';

/** A type of value in the API. One definition gives both its check and its OpenAPI schema, so they cannot drift. */
export interface FieldType {
  readonly schema: ApiPropertyOptions;
  /** What is wrong with the value, as the rest of a sentence that starts with its name. */
  fault(value: unknown): string | undefined;
  /** In a query string, everything arrives as text. */
  fromText?(text: string): unknown;
  /** From the valid value on the wire to the one that handlers use. */
  convert?(value: unknown): unknown;
}

/** For schemas, whose patterns cannot name Unicode categories. */
const UNPRINTABLE = '\\u0000-\\u001f\\u007f-\\u009f\\u202a-\\u202e\\u2066-\\u2069';

export function satisfying(schema: ApiPropertyOptions, expected: string, test: (value: unknown) => boolean): FieldType {
  return { schema, fault: (value) => (test(value) ? undefined : ` must be ${expected}`) };
}

export function matching(pattern: RegExp, expected: string): FieldType {
  return satisfying(
    { type: 'string', pattern: pattern.source },
    expected,
    (value) => typeof value === 'string' && pattern.test(value),
  );
}

export function integer(minimum: number, maximum: number, unit = ''): FieldType {
  const test = (value: unknown): boolean =>
    typeof value === 'number' && Number.isInteger(value) && value >= minimum && value <= maximum;
  return {
    ...satisfying({ type: 'integer', minimum, maximum }, `a whole number${unit} from ${minimum} to ${maximum}`, test),
    fromText: (text) => (/^\d+$/.test(text) ? Number(text) : text),
  };
}

/** Anything that a person might type or paste. Only for what is sealed. */
export function freeText(maxLength: number): FieldType {
  return satisfying(
    { type: 'string', maxLength },
    `text of at most ${maxLength} characters`,
    (value) => typeof value === 'string' && value.length <= maxLength,
  );
}

/** One line that is stored and shown as it is, so it may hold nothing that would hide or reorder its own text. */
export function line(maxLength: number): FieldType {
  const test = (value: unknown): boolean =>
    typeof value === 'string' &&
    value.length <= maxLength &&
    /\S/.test(value) &&
    !/[\p{Cc}\p{Cs}\u202a-\u202e\u2066-\u2069]/u.test(value);
  const pattern = `^[^${UNPRINTABLE}]+$`;
  return satisfying(
    { type: 'string', minLength: 1, maxLength, pattern },
    `one line of text, of 1 to ${maxLength} characters`,
    test,
  );
}

export function oneOf(values: readonly string[]): FieldType {
  return satisfying({ type: 'string', enum: [...values] }, `one of ${values.join(', ')}`, (value) =>
    values.some((allowed) => allowed === value),
  );
}

export function listOf(item: FieldType, maxItems: number, minItems = 0): FieldType {
  return {
    schema: { ...item.schema, isArray: true, minItems, maxItems },
    fault(value) {
      if (!Array.isArray(value) || value.length < minItems || value.length > maxItems)
        return ` must be a list of ${minItems} to ${maxItems} items`;
      const index = value.findIndex((member) => item.fault(member) !== undefined);
      return index < 0 ? undefined : `[${index}]${item.fault(value[index]) ?? ''}`;
    },
    convert: item.convert && ((value) => (value as unknown[]).map((member) => item.convert?.(member))),
  };
}

export function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

function isShallow(value: unknown, depth: number): boolean {
  if (typeof value !== 'object' || value === null) return true;
  return depth > 0 && Object.values(value).every((member) => isShallow(member, depth - 1));
}

/** A list whose items are the caller's own business. */
export function anyList(maxItems: number, maxDepth: number): FieldType {
  const test = (value: unknown): boolean =>
    Array.isArray(value) && value.length <= maxItems && isShallow(value, maxDepth + 1);
  return satisfying(
    { type: 'array', items: {}, maxItems },
    `a list of at most ${maxItems} items, nested at most ${maxDepth} deep`,
    test,
  );
}

export const flag: FieldType = satisfying({ type: 'boolean' }, 'true or false', (value) => typeof value === 'boolean');

/** An id that the caller chose, or is handing back. */
export const id: FieldType = satisfying(
  { type: 'string', minLength: 1, maxLength: 128, pattern: `^[^\\s${UNPRINTABLE}]+$` },
  'an id of 1 to 128 characters, without spaces',
  (value) => typeof value === 'string' && /^[^\s\p{Cc}\p{Cf}\p{Cs}]{1,128}$/u.test(value),
);

export const slug: FieldType = matching(
  /^[a-z][a-z0-9_-]{0,63}$/,
  'a lower-case name such as digital or health_assistant',
);

export const amountMinor: FieldType = integer(1, MAX_AMOUNT_MINOR, ' of minor units (fen, cents)');

export const limitMinor: FieldType = integer(0, Number.MAX_SAFE_INTEGER, ' of minor units (fen, cents)');

export const currency: FieldType = satisfying(
  { type: 'string', pattern: '^[A-Z]{3}$', enum: [...CURRENCIES], example: 'CNY' },
  'an ISO 4217 currency code, such as CNY or USD',
  isCurrency,
);

export const timeZone: FieldType = satisfying(
  { type: 'string', example: 'Asia/Shanghai' },
  'an IANA time zone, such as Asia/Shanghai',
  isTimeZone,
);

function isDate(pattern: RegExp): (value: unknown) => boolean {
  return (value) =>
    typeof value === 'string' &&
    pattern.test(value) &&
    isISO8601(value, { strict: true }) &&
    !Number.isNaN(Date.parse(value));
}

export const date: FieldType = satisfying(
  { type: 'string', format: 'date' },
  'a date such as 2027-01-31',
  isDate(/^\d{4}-\d\d-\d\d$/),
);

/** Handlers get it in milliseconds. Without an offset it would be ambiguous, so one is required. */
export const instant: FieldType = {
  ...satisfying(
    { type: 'string', format: 'date-time' },
    'a time with its offset, such as 2027-01-31T09:00:00+08:00',
    isDate(/^\d{4}-\d\d-\d\dT[\d:.]+(Z|[+-]\d\d:\d\d)$/),
  ),
  // An unescaped plus sign arrives as a space.
  fromText: (text) => text.replace(/ (?=\d\d:\d\d$)/, '+'),
  convert: (value) => Date.parse(String(value)),
};

const NODE_PATH = /^(?=.{1,128}$)[A-Za-z][\w-]*(\.[\w-]+){0,7}$/;
const A_NODE_PATH = 'a path such as health.vitals.steps, of at most 8 parts and 128 characters';

/** A node of the permission tree. */
export const node: FieldType = matching(NODE_PATH, A_NODE_PATH);

/** The tree's root is written `*`. */
export const nodeOrRoot: FieldType = {
  ...matching(new RegExp(`^\\*$|${NODE_PATH.source}`), A_NODE_PATH),
  schema: { type: 'string' },
};

/** Often a file's path, so it may have spaces. */
export const documentId: FieldType = line(1_024);

export const reason: FieldType = refined(freeText(1_000), ' must not be blank', (text: string) => /\S/.test(text));

export function numberIn(minimum: number, maximum: number): FieldType {
  return {
    schema: { type: 'number', minimum, maximum },
    fault: (value) =>
      typeof value === 'number' && value >= minimum && value <= maximum
        ? undefined
        : ` must be a number from ${minimum} to ${maximum}`,
  };
}

export const anyObject: FieldType = satisfying({ type: 'object', additionalProperties: true }, 'an object', isObject);

/** Adds a test for values that `type` has accepted. */
export function refined<Value>(
  type: FieldType,
  fault: string | ((value: Value) => string),
  test: (value: Value) => boolean,
): FieldType {
  const faultOf = typeof fault === 'string' ? () => fault : fault;
  return {
    ...type,
    fault: (value) => type.fault(value) ?? (test(value as Value) ? undefined : faultOf(value as Value)),
  };
}
