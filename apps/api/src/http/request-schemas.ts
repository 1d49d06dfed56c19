import type { OpenAPIObject } from '@nestjs/swagger';

interface Schema {
  readonly $ref?: string;
  readonly allOf?: readonly Schema[];
  readonly enum?: readonly unknown[];
  readonly required?: readonly string[];
  properties?: Record<string, Schema>;
  additionalProperties?: unknown;
}

interface Operation {
  readonly requestBody?: { required?: boolean };
}

function namesIn(part: object): string[] {
  return JSON.stringify(part).match(/(?<="#\/components\/schemas\/)\w+/g) ?? [];
}

/** In OpenAPI 3.0, `nullable` counts only beside a `type`, and an enum has to list null as well. */
function orNull({ $ref, ...schema }: Schema): Schema {
  const own = $ref === undefined ? schema : { allOf: [{ $ref }] };
  return Object.assign(own, own.allOf && { type: 'object' }, own.enum && { enum: [...own.enum, null] }, {
    nullable: true,
  });
}

/** Documents how every body is read: a missing one as `{}`, null as left out, and unknown fields are refused. */
export function describeValidation(document: OpenAPIObject): OpenAPIObject {
  const schemas = (document.components?.schemas ?? {}) as Record<string, Schema | undefined>;
  const operations = Object.values(document.paths).flatMap((methods) => Object.values(methods) as Operation[]);
  const bodies = operations.flatMap(({ requestBody }) => requestBody ?? []);
  for (const body of bodies) {
    const [name] = namesIn(body);
    if (name !== undefined) body.required = schemas[name]?.required !== undefined;
  }
  const names = new Set(bodies.flatMap(namesIn));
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
