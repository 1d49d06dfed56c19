export const JSON_TYPE = 'application/json';
export const NOTICE = 'Generated from the OpenAPI document by `npm run generate`. Do not edit.';
const BYTES = { type: 'string', format: 'binary' };

function replyOf(responses) {
  const [, success] = Object.entries(responses).find(([status]) => status.startsWith('2')) ?? [];
  const types = Object.keys(success?.content ?? {});
  if (types.length === 0) return undefined;
  // The clients decode by the reply's own type: JSON to a value, text to a string, anything else to bytes.
  const decoded = types.map((type) => {
    if (/[/+]json$/.test(type)) return success.content[type].schema;
    return type.startsWith('text/') ? { type: 'string' } : BYTES;
  });
  const distinct = [...new Map(decoded.map((schema) => [JSON.stringify(schema), schema])).values()];
  return distinct.length === 1 ? distinct[0] : { oneOf: distinct };
}

function bodyOf({ content, required }) {
  if (JSON_TYPE in content) return { schema: content[JSON_TYPE].schema, required, mediaType: JSON_TYPE };
  return { schema: BYTES, required, mediaType: Object.keys(content)[0] };
}

/** What both clients need to know of each operation, in order of name. */
export function operationsOf({ paths }) {
  const operations = Object.entries(paths).flatMap(([path, methods]) =>
    Object.entries(methods).map(([method, { operationId, summary, parameters = [], requestBody, responses }]) => {
      const key = parameters.find(({ name }) => name.toLowerCase() === 'idempotency-key');
      return {
        id: operationId,
        summary,
        method: method.toUpperCase(),
        path,
        pathNames: [...path.matchAll(/\{(\w+)\}/g)].map(([, name]) => name),
        query: parameters.filter((parameter) => parameter.in === 'query'),
        key: key && (key.required ? 'required' : 'optional'),
        body: requestBody && bodyOf(requestBody),
        reply: replyOf(responses),
      };
    }),
  );
  operations.sort((a, b) => (a.id < b.id ? -1 : 1));
  const twin = operations.find(({ id }, index) => operations[index + 1]?.id === id);
  if (twin) throw new Error(`Two controller methods are named ${twin.id}. The name is the operation's id: rename one.`);
  return operations;
}

/** Takes `[name, schema, isRequired]` for each property. */
export function objectOf(properties) {
  return {
    type: 'object',
    properties: Object.fromEntries(properties.map(([name, schema]) => [name, schema])),
    required: properties.filter(([, , isRequired]) => isRequired).map(([name]) => name),
  };
}

/** A request may hold null for a field that it leaves out. The types offer the one way, so replies need no null checks. */
function withoutNull({ nullable, ...schema }) {
  if (!nullable) return schema;
  return {
    ...schema,
    type: schema.allOf ? undefined : schema.type,
    enum: schema.enum?.filter((value) => value !== null),
  };
}

/** In order of name, so that moving a route changes nothing. */
export function modelsOf({ components }) {
  const models = Object.entries(components.schemas).map(([name, { properties = {}, required = [] }]) => {
    const fields = Object.entries(properties).map(([field, schema]) =>
      required.includes(field) ? [field, schema, true] : [field, withoutNull(schema), false],
    );
    return [name, objectOf(fields)];
  });
  return JSON.parse(JSON.stringify(Object.fromEntries(models.sort(([a], [b]) => (a < b ? -1 : 1)))));
}
