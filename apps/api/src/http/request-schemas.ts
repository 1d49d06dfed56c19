import type { OpenAPIObject } from '@nestjs/swagger';

interface Schema {
  readonly $ref?: string;
  readonly allOf?: readonly Schema[];
  readonly enum?: readonly unknown[];
  readonly required?: readonly string[];
  properties?: Record<string, Schema>;
  additionalProperties?: unknown;
}

function namesIn(part: unknown): string[] {
  return JSON.stringify(part ?? null).match(/(?<="#\/components\/schemas\/)\w+/g) ?? [];
}

/** In OpenAPI 3.0, `nullable` counts only beside a `type`, and an enum has to list null as well. */
function orNull({ $ref, ...schema }: Schema): Schema {
  const own = $ref === undefined ? schema : { allOf: [{ $ref }] };
  return Object.assign(own, own.allOf && { type: 'object' }, own.enum && { enum: [...own.enum, null] }, {
    nullable: true,
  });
}

/** Writes down what validation does with every body: it refuses unknown fields, and takes null as left out. */
export function describeValidation(document: OpenAPIObject): OpenAPIObject {
  const schemas = (document.components?.schemas ?? {}) as Record<string, Schema | undefined>;
  const operations = Object.values(document.paths).flatMap((methods) => Object.values(methods) as object[]);
  const names = new Set(
    operations.flatMap((operation) => ('requestBody' in operation ? namesIn(operation.requestBody) : [])),
  );
  // The set grows as it is walked, to take in nested bodies.
  for (const name of names) {
    const schema = schemas[name] ?? {};
    for (const nested of namesIn(schema)) names.add(nested);
    const { properties = {}, required = [] } = schema;
    for (const [field, type] of Object.entries(properties))
      if (!required.includes(field)) properties[field] = orNull(type);
    schema.additionalProperties = false;
  }
  return document;
}
