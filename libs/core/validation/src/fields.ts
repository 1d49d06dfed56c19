import { applyDecorators, type Type } from '@nestjs/common';
import { ApiExtraModels, ApiProperty, type ApiPropertyOptions, getSchemaPath } from '@nestjs/swagger';
import { ValidateBy, validateSync } from 'class-validator';
import { Refusal } from '#core/refusal';
import { type FieldType, isObject } from './field-types.js';

const FIELDS = Symbol('fields');
const MAX_FAULTS = 10;
const MAX_ECHOED_NAME = 40;

interface Field extends FieldType {
  /** As `fault`, for a value that may have been left out. */
  readonly check: FieldType['fault'];
}

function fieldsOf(dto: object): ReadonlyMap<string, Field> {
  return (Reflect.getMetadata(FIELDS, dto) as Map<string, Field> | undefined) ?? new Map();
}

function field(kind: FieldType, required: boolean, description: string | undefined): PropertyDecorator {
  const check = (value: unknown): string | undefined =>
    value === undefined || value === null ? (required ? ' is required' : undefined) : kind.fault(value);
  return applyDecorators(
    ApiProperty({ ...kind.schema, required, description } as ApiPropertyOptions),
    ValidateBy({
      name: 'field',
      validator: {
        validate: (value) => check(value) === undefined,
        defaultMessage: (args) => check(args?.value) ?? '',
      },
    }),
    (target: object, name: string | symbol) => {
      const fields = new Map([...fieldsOf(target.constructor), [name, { ...kind, check }]]);
      Reflect.defineMetadata(FIELDS, fields, target.constructor);
    },
  );
}

export function Required(kind: FieldType, description?: string): PropertyDecorator {
  return field(kind, true, description);
}

/** Null counts as left out, since that is how many clients write it. */
export function Optional(kind: FieldType, description?: string): PropertyDecorator {
  return field(kind, false, description);
}

function isSound(fields: ReadonlyMap<string, Field>, plain: Record<string, unknown>): boolean {
  for (const name in plain) if (!fields.has(name)) return false;
  for (const [name, { check }] of fields) if (check(plain[name]) !== undefined) return false;
  return true;
}

/** Each fault starts with the name of its field. */
function faultsOf(dto: Type<object>, plain: Record<string, unknown>): string[] {
  const fields = fieldsOf(dto);
  // class-validator builds a report for each field, faulty or not, which is a fifth of all that a payment allocates.
  if (isSound(fields, plain)) return [];
  const instance = new dto() as Record<string, unknown>;
  const faults: string[] = [];
  for (const name in plain) {
    if (fields.has(name)) instance[name] = plain[name];
    else faults.push(`${name.slice(0, MAX_ECHOED_NAME)} is not a known field`);
  }
  for (const { property, constraints } of validateSync(instance))
    faults.push(`${property}${constraints?.field ?? ' is invalid'}`);
  return faults;
}

/** A plain object with only the fields that were given, in the order of their declaration. */
function converted(dto: Type<object>, plain: Record<string, unknown>): object {
  const result: Record<string, unknown> = {};
  for (const [name, kind] of fieldsOf(dto)) {
    const value = plain[name];
    if (value !== undefined && value !== null) result[name] = kind.convert ? kind.convert(value) : value;
  }
  return result;
}

export function nested(dto: Type<object>): FieldType {
  return {
    schema: { type: dto },
    fault(value) {
      if (!isObject(value)) return ' must be an object';
      const [first] = faultsOf(dto, value);
      return first && `.${first}`;
    },
    convert: (value) => converted(dto, value as Record<string, unknown>),
  };
}

/** An object whose keys are data. A nested class has to be named in the parent's `Uses` as well. */
export function mapOf(key: FieldType, member: FieldType): FieldType {
  const { type } = member.schema;
  const additionalProperties = typeof type === 'function' ? { $ref: getSchemaPath(type) } : (member.schema as object);
  return {
    schema: { type: 'object', additionalProperties },
    fault(value) {
      if (!isObject(value)) return ' must be an object';
      for (const [name, entry] of Object.entries(value)) {
        const fault = key.fault(name) ?? member.fault(entry);
        if (fault !== undefined) return `.${name.slice(0, MAX_ECHOED_NAME)}${fault}`;
      }
      return undefined;
    },
    convert: (value) =>
      Object.fromEntries(
        Object.entries(value as object).map(([name, entry]) => [name, member.convert ? member.convert(entry) : entry]),
      ),
  };
}

export const Uses = ApiExtraModels;

export function invalid(...faults: string[]): Refusal {
  const errors = faults.slice(0, MAX_FAULTS);
  return new Refusal('invalid', 'invalid_request', `${errors.join('; ')}.`, { errors });
}

export function parse<Dto extends object>(dto: Type<Dto>, plain: unknown): Dto {
  if (!isObject(plain)) throw invalid('The body must be a JSON object');
  const faults = faultsOf(dto, plain);
  if (faults.length > 0) throw invalid(...faults);
  return converted(dto, plain) as Dto;
}

export function parseQuery<Dto extends object>(dto: Type<Dto>, query: object): Dto {
  const fields = fieldsOf(dto);
  const read = ([name, text]: [string, unknown]): [string, unknown] => [
    name,
    typeof text === 'string' ? (fields.get(name)?.fromText?.(text) ?? text) : text,
  ];
  return parse(dto, Object.fromEntries(Object.entries(query).map(read)));
}

/** What is wrong with a value that is no field of a class, as the rest of a sentence that starts with its name. */
export function faultIn(type: FieldType, value: unknown): string | undefined {
  return type.fault(value);
}
