import type { Type } from '@nestjs/common';
import { ApiExtraModels, getSchemaPath } from '@nestjs/swagger';
import { ArrayMaxSize, ArrayMinSize, ValidateNested } from 'class-validator';
import { faultIn, instanceOf, MAX_ECHOED_NAME, type MemberSearch } from './faults.js';
import { converted, type FieldType } from './fields.js';
import { isObject, Satisfies } from './field-types.js';

const NO_OBJECT = ' must be an object';
/** Each call of class-validator scans every class that it knows, so a map's entries are checked many at a time. */
const MAP_BATCH = 100;

export function nested(dto: Type<object>): FieldType {
  return {
    schema: { type: dto },
    constraints: () => [ValidateNested({ message: NO_OBJECT })],
    // `ValidateNested` would accept a list in place of an object, and descend into lists of lists without a bound.
    instantiate: (value) => isObject(value) && instanceOf(dto, value),
    convert: (value) => converted(dto, value as Record<string, unknown>),
  };
}

export function listOf(item: FieldType, maxItems: number, minItems = 0): FieldType {
  if (item.schema.isArray) throw new Error('class-validator does not check the items of a list of lists.');
  const { instantiate, convert } = item;
  const message = ` must be a list of ${minItems} to ${maxItems} items`;
  const context: MemberSearch = {
    firstFault(items: unknown[]) {
      for (const [index, value] of items.entries()) {
        const fault = faultIn(item, value);
        if (fault !== undefined) return `[${index}]${fault}`;
      }
      return undefined;
    },
  };
  return {
    schema: { ...item.schema, isArray: true, minItems, maxItems },
    constraints: () => [
      ArrayMinSize(minItems, { message }),
      ArrayMaxSize(maxItems, { message }),
      ...item.constraints({ each: true, context }),
    ],
    instantiate: instantiate && ((value) => Array.isArray(value) && value.length <= maxItems && value.map(instantiate)),
    convert: convert && ((value) => (value as unknown[]).map(convert)),
  };
}

/** `ValidateNested` checks no keys, and goes on through a map of any size after a fault. This stops at the first. */
function firstFaultInMap(key: FieldType, member: FieldType): (map: Record<string, unknown>) => string | undefined {
  const [keys, members] = [listOf(key, MAP_BATCH), listOf(member, MAP_BATCH)];
  return (map) => {
    const names = Object.keys(map);
    for (let start = 0; start < names.length; start += MAP_BATCH) {
      const batch = names.slice(start, start + MAP_BATCH);
      const values = batch.map((name) => map[name]);
      if ((faultIn(keys, batch) ?? faultIn(members, values)) === undefined) continue;
      for (const name of batch) {
        const fault = faultIn(key, name) ?? faultIn(member, map[name]);
        if (fault !== undefined) return `.${name.slice(0, MAX_ECHOED_NAME)}${fault}`;
      }
    }
    return undefined;
  };
}

/** An object whose keys are data, and whose members are not lists. A nested class has to be named in `Uses` too. */
export function mapOf(key: FieldType, member: FieldType): FieldType {
  const { type } = member.schema;
  const additionalProperties = typeof type === 'function' ? { $ref: getSchemaPath(type) } : (member.schema as object);
  const search = firstFaultInMap(key, member);
  // The fault is kept for the message, so that a large map is not searched twice.
  const faults = new WeakMap<object, string | undefined>();
  const context: MemberSearch = { firstFault: (map: object) => faults.get(map) };
  const isValid = (map: unknown): boolean => isObject(map) && faults.set(map, search(map)).get(map) === undefined;
  return {
    schema: { type: 'object', additionalProperties },
    constraints: (options) => [Satisfies(isValid, { context, ...options, message: NO_OBJECT }, 'members')],
    convert: (map) =>
      Object.fromEntries(
        Object.entries(map as object).map(([name, value]) => [name, member.convert?.(value) ?? value]),
      ),
  };
}

/** Puts classes into the OpenAPI document that it would not find, because only a `mapOf` refers to them. */
export const Uses = ApiExtraModels;

/** Adds a further check, for values that `type` has accepted. */
export function refined<Value>(
  type: FieldType,
  fault: string | ((value: Value) => string),
  test: (value: Value) => boolean,
): FieldType {
  const message = typeof fault === 'string' ? fault : ({ value }: { value: unknown }): string => fault(value as Value);
  // class-validator comes to nested objects last, so the check has to look at them first itself.
  const validateIf = type.instantiate && ((_: object, value: unknown): boolean => faultIn(type, value) === undefined);
  return {
    ...type,
    constraints: (options) => [
      ...type.constraints(options),
      Satisfies((value) => test(value as Value), { ...options, message, validateIf }),
    ],
  };
}
