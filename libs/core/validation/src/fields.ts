import { applyDecorators, type Type } from '@nestjs/common';
import { ApiProperty, type ApiPropertyOptions } from '@nestjs/swagger';
import { IsDefined, IsOptional, type ValidationOptions } from 'class-validator';

const FIELDS = Symbol('fields');

/** A named bundle of class-validator's decorators, kept beside its OpenAPI schema so that the two cannot drift. */
export interface FieldType {
  readonly schema: ApiPropertyOptions;
  /**
   * They run in order, until one fails. Each message is the rest of a sentence that starts with the field's name.
   * A list passes `options` that apply them to each of its items.
   */
  constraints(options: ValidationOptions): PropertyDecorator[];
  /** Reads the value from a query string, where everything arrives as text. */
  readonly fromText?: (text: string) => unknown;
  /** Turns plain objects into the class instances that `ValidateNested` needs. */
  readonly instantiate?: (value: unknown) => unknown;
  /** Turns the valid value on the wire into the one that handlers use. */
  readonly convert?: (value: unknown) => unknown;
}

/** In the order of their declaration, with those of a base class first. */
export function fieldsOf(dto: object): ReadonlyMap<string, FieldType> {
  return (Reflect.getMetadata(FIELDS, dto) as Map<string, FieldType> | undefined) ?? new Map();
}

function Field(type: FieldType, required: boolean, description: string | undefined): PropertyDecorator {
  return applyDecorators(
    ApiProperty({ ...type.schema, required, description } as ApiPropertyOptions),
    required ? IsDefined({ message: ' is required' }) : IsOptional(),
    ...type.constraints({}),
    ({ constructor: dto }: object, property: string | symbol) => {
      const name = String(property);
      const fields = fieldsOf(dto);
      // class-validator would keep the base class's `IsOptional`, and so let a required field be left out.
      if (fields.has(name)) throw new Error(`${dto.name} declares ${name}, which its base class has too.`);
      Reflect.defineMetadata(FIELDS, new Map([...fields, [name, type]]), dto);
    },
  );
}

export function Required(type: FieldType, description?: string): PropertyDecorator {
  return Field(type, true, description);
}

/** Null counts as left out, since that is how many clients write it. */
export function Optional(type: FieldType, description?: string): PropertyDecorator {
  return Field(type, false, description);
}

/** A plain object with the fields that were given, in the order of their declaration. Fingerprints depend on both. */
export function converted(dto: Type<object>, valid: Record<string, unknown>): object {
  const result: Record<string, unknown> = {};
  for (const [name, { convert }] of fieldsOf(dto)) {
    const value = valid[name];
    if (value !== undefined && value !== null) result[name] = convert ? convert(value) : value;
  }
  return result;
}
