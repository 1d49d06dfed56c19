import type { ApiPropertyOptions } from '@nestjs/swagger';
import {
  ArrayMaxSize,
  IsBoolean,
  IsIn,
  IsInt,
  IsISO8601,
  IsObject,
  Matches,
  Max,
  Min,
  ValidateBy,
  type ValidationOptions,
} from 'class-validator';
import { CURRENCIES, MAX_AMOUNT_MINOR } from '#core/money';
import { isTimeZone } from '#core/time';
import type { FieldType } from './fields.js';

/** For schemas, whose patterns cannot name Unicode categories. */
const UNPRINTABLE = '\\u0000-\\u001f\\u007f-\\u009f\\u202a-\\u202e\\u2066-\\u2069';

/** A type whose constraints all give one message, which says what is expected. */
function bundle(
  schema: ApiPropertyOptions,
  expected: string,
  constraints: (options: ValidationOptions) => PropertyDecorator[],
): FieldType {
  return { schema, constraints: (options) => constraints({ ...options, message: ` must be ${expected}` }) };
}

/** A constraint that class-validator does not have. */
export function Satisfies(
  test: (value: unknown) => boolean,
  options: ValidationOptions,
  name = 'satisfies',
): PropertyDecorator {
  return ValidateBy({ name, validator: { validate: test } }, options);
}

export function satisfying(schema: ApiPropertyOptions, expected: string, test: (value: unknown) => boolean): FieldType {
  return bundle(schema, expected, (options) => [Satisfies(test, options)]);
}

/** Counts UTF-16 units, as the limits on what is stored do. `MaxLength` would count an emoji's two or three as one. */
function MaxUnits(maxLength: number, options: ValidationOptions): PropertyDecorator {
  return Matches(new RegExp(`^[^]{0,${maxLength}}$`), options);
}

export function matching(pattern: RegExp, expected: string): FieldType {
  return bundle({ type: 'string', pattern: pattern.source }, expected, (options) => [Matches(pattern, options)]);
}

export function oneOf(values: readonly string[]): FieldType {
  const schema = { type: 'string', enum: [...values] } as const;
  return bundle(schema, `one of ${values.join(', ')}`, (options) => [IsIn(values, options)]);
}

export function integer(minimum: number, maximum: number, unit = ''): FieldType {
  const expected = `a whole number${unit} from ${minimum} to ${maximum}`;
  return {
    ...bundle({ type: 'integer', minimum, maximum }, expected, (options) => [
      IsInt(options),
      Min(minimum, options),
      Max(maximum, options),
    ]),
    fromText: (text) => (/^\d+$/.test(text) ? Number(text) : text),
  };
}

export function numberIn(minimum: number, maximum: number): FieldType {
  const expected = `a number from ${minimum} to ${maximum}`;
  return bundle({ type: 'number', minimum, maximum }, expected, (options) => [
    Min(minimum, options),
    Max(maximum, options),
  ]);
}

/** Anything that a person might type or paste. Use it only for text that is stored sealed. */
export function freeText(maxLength: number): FieldType {
  const expected = `text of at most ${maxLength} characters`;
  return bundle({ type: 'string', maxLength }, expected, (options) => [MaxUnits(maxLength, options)]);
}

/** One line that is stored and shown as it is, so it may hold nothing that would hide or reorder its own text. */
export function line(maxLength: number): FieldType {
  return bundle(
    { type: 'string', minLength: 1, maxLength, pattern: `^[^${UNPRINTABLE}]+$` },
    `one line of text, of 1 to ${maxLength} characters`,
    (options) => [
      MaxUnits(maxLength, options),
      Matches(/^(?=\s*\S)[^\p{Cc}\p{Cs}\u202a-\u202e\u2066-\u2069]+$/u, options),
    ],
  );
}

export function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

function isShallow(value: unknown, depth: number): boolean {
  if (typeof value !== 'object' || value === null) return true;
  return depth > 0 && Object.values(value).every((member) => isShallow(member, depth - 1));
}

/** A list whose items may have any form. Its depth is bounded, so that walking it cannot overflow the stack. */
export function anyList(maxItems: number, maxDepth: number): FieldType {
  return bundle(
    { type: 'array', items: {}, maxItems },
    `a list of at most ${maxItems} items, nested at most ${maxDepth} deep`,
    (options) => [ArrayMaxSize(maxItems, options), Satisfies((list) => isShallow(list, maxDepth + 1), options)],
  );
}

export const anyObject = bundle({ type: 'object', additionalProperties: true }, 'an object', (options) => [
  IsObject(options),
]);

export const flag = bundle({ type: 'boolean' }, 'true or false', (options) => [IsBoolean(options)]);

/** An id that the caller chose, or is handing back. */
export const id: FieldType = {
  ...matching(/^[^\s\p{Cc}\p{Cf}\p{Cs}]{1,128}$/u, 'an id of 1 to 128 characters, without spaces'),
  schema: { type: 'string', minLength: 1, maxLength: 128, pattern: `^[^\\s${UNPRINTABLE}]+$` },
};

/** Often a file's path, so it may have spaces. */
export const documentId = line(1_024);

export const slug = matching(/^[a-z][a-z0-9_-]{0,63}$/, 'a lower-case name such as digital or health_assistant');

export const amountMinor = integer(1, MAX_AMOUNT_MINOR, ' of minor units (fen, cents)');

export const limitMinor = integer(0, Number.MAX_SAFE_INTEGER, ' of minor units (fen, cents)');

export const currency = bundle(
  { type: 'string', pattern: '^[A-Z]{3}$', enum: [...CURRENCIES], example: 'CNY' },
  'an ISO 4217 currency code, such as CNY or USD',
  (options) => [IsIn(CURRENCIES, options)],
);

/** Why someone asks for something, in their own words. */
export const reason: FieldType = {
  ...freeText(1_000),
  constraints: (options) => [
    ...freeText(1_000).constraints(options),
    Matches(/\S/, { ...options, message: ' must not be blank' }),
  ],
};

const NODE_PATH = /^(?=.{1,128}$)[A-Za-z][\w-]*(\.[\w-]+){0,7}$/;
const A_NODE_PATH = 'a path such as health.vitals.steps, of at most 8 parts and 128 characters';

/** A node of the permission tree. */
export const node = matching(NODE_PATH, A_NODE_PATH);

/** The tree's root is written `*`. */
export const nodeOrRoot: FieldType = {
  ...matching(new RegExp(`^\\*$|${NODE_PATH.source}`), A_NODE_PATH),
  schema: { type: 'string' },
};

export const timeZone = satisfying(
  { type: 'string', example: 'Asia/Shanghai' },
  'an IANA time zone, such as Asia/Shanghai',
  isTimeZone,
);

/** ISO 8601 has many forms. `pattern` picks one, and `Date.parse` has to be able to read it too. */
function isoText(format: string, pattern: RegExp, expected: string): FieldType {
  return bundle({ type: 'string', format }, expected, (options) => [
    Matches(pattern, options),
    IsISO8601({ strict: true }, options),
    Satisfies((text) => !Number.isNaN(Date.parse(String(text))), options),
  ]);
}

export const date = isoText('date', /^\d{4}-\d\d-\d\d$/, 'a date such as 2027-01-31');

/** Handlers get it in milliseconds. Without an offset it would be ambiguous, so one is required. */
export const instant: FieldType = {
  ...isoText(
    'date-time',
    /^\d{4}-\d\d-\d\dT[\d:.]+(Z|[+-]\d\d:\d\d)$/,
    'a time with its offset, such as 2027-01-31T09:00:00+08:00',
  ),
  // An unescaped plus sign arrives as a space.
  fromText: (text) => text.replace(/ (?=\d\d:\d\d$)/, '+'),
  convert: (value) => Date.parse(String(value)),
};
