import type { Type } from '@nestjs/common';
import { useContainer, validateSync, type ValidationError, type ValidatorOptions } from 'class-validator';
import { fieldsOf, type FieldType } from './fields.js';

export const MAX_FAULTS = 10;
export const MAX_ECHOED_NAME = 40;

const OPTIONS: ValidatorOptions = {
  whitelist: true,
  forbidNonWhitelisted: true,
  // A class without fields accepts `{}`.
  forbidUnknownValues: false,
  // A constraint can then rely on those before it: no item is looked at in a list that is too long.
  stopAtFirstError: true,
};

/** The `context` of a constraint on a list or map. It names the member at fault, which class-validator does not. */
export interface MemberSearch {
  firstFault(members: unknown): string | undefined;
}

// The default container searches a list of all constraints for each one that it runs.
const constraints = new Map<Type<object>, object>();
useContainer({
  get: (type: Type<object>) => constraints.get(type) ?? constraints.set(type, new type()).get(type),
});

/** class-validator's whitelist takes a name that every object inherits, such as `constructor`, for a known field. */
const escaped = (name: string): string => (name in Object.prototype || name.startsWith('#') ? `#${name}` : name);

/**
 * The input as an instance of its class, for class-validator to read. class-transformer is not safe for this step: it
 * drops some unknown fields silently, calls a `constructor` that the input supplies, and recurses without a bound.
 */
export function instanceOf(dto: Type<object>, plain: Record<string, unknown>): object {
  const fields = fieldsOf(dto);
  const instance = Object.create(dto.prototype as object) as Record<string, unknown>;
  // With any more names than this, the report is already full of unknown fields.
  for (const name of Object.keys(plain).slice(0, fields.size + MAX_FAULTS)) {
    const value = plain[name];
    const instantiate = value === null || value === undefined ? undefined : fields.get(name)?.instantiate;
    instance[escaped(name)] = instantiate ? instantiate(value) : value;
  }
  return instance;
}

/** The first thing wrong with a value, as the rest of a sentence that starts with its name. */
function faultOf({ value, constraints: failed = {}, contexts = {}, children: [child] = [] }: ValidationError): string {
  if (child) return Array.isArray(value) ? `[${child.property}]${faultOf(child)}` : `.${namedFault(child)}`;
  const [search] = Object.values<MemberSearch>(contexts);
  return search?.firstFault(value) ?? Object.values(failed).join();
}

function namedFault(error: ValidationError): string {
  return error.constraints?.whitelistValidation
    ? `${error.property.replace(/^#/, '').slice(0, MAX_ECHOED_NAME)} is not a known field`
    : `${error.property}${faultOf(error)}`;
}

/** One for each faulty field, starting with its name. Unknown fields come first. */
export function faultsOf(dto: Type<object>, plain: Record<string, unknown>): string[] {
  return validateSync(instanceOf(dto, plain), OPTIONS).map(namedFault);
}

const holders = new WeakMap<FieldType, Type<object>>();

/** class-validator checks only properties of classes, so a lone value is checked as the one field of such a class. */
function holderOf(type: FieldType): Type<object> {
  class Holder {
    value: unknown;
  }
  for (const decorate of type.constraints({})) decorate(Holder.prototype, 'value');
  holders.set(type, Holder);
  return Holder;
}

/** For a value that is not a field, such as a part of a path. Pass a constant `type`: class-validator keeps each. */
export function faultIn(type: FieldType, value: unknown): string | undefined {
  const Holder = holders.get(type) ?? holderOf(type);
  const holder = Object.assign(new Holder(), { value: type.instantiate ? type.instantiate(value) : value });
  const [error] = validateSync(holder, OPTIONS);
  return error && faultOf(error);
}
