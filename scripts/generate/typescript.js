import openapiTS, { astToString } from 'openapi-typescript';
import ts from 'typescript';
import { JSON_TYPE, NOTICE, objectOf } from './operations.js';

const FOLDER = 'libs/client/src/generated';
const TEXT = { type: 'string' };

/** An operation as one schema, of what a call takes and gives. It is a tenth the size of the `paths` type. */
function callOf({ method, path, summary, pathNames, query, key, body, reply }) {
  const queryNames = query.map(({ name, schema, required }) => [name, schema, required]);
  const request = [
    pathNames.length > 0 && ['path', objectOf(pathNames.map((name) => [name, TEXT, true])), true],
    query.length > 0 && ['query', objectOf(queryNames), query.some(({ required }) => required)],
    body && ['body', body.schema, body.required],
    key && ['idempotencyKey', TEXT, key === 'required'],
  ];
  const parts = [...request, ['reply', reply ?? { type: 'null' }, true]].filter(Boolean);
  return { ...objectOf(parts), description: `${summary}: \`${method} ${path}\`` };
}

/** One line to a member, and a line break before each comment, without which editors do not show it. */
function compact(member) {
  return astToString(member)
    .replace(/@description |@example \S+|@enum \{\w+\}|Format: \S+/g, '')
    .replace(/\n\s*\*(?!\/)/g, ' ')
    .replace(/\s+/g, ' ')
    .replaceAll('/** */ ', '')
    .replaceAll('components["schemas"]', 'Schemas')
    .replaceAll(' /** ', '\n    /** ')
    .trim();
}

function printed(name, members) {
  return `export interface ${name} {\n${members.map((member) => `  ${compact(member)}\n`).join('')}}\n`;
}

function routeOf({ id, method, path, key, body }) {
  const route = { method, path, key, mediaType: body?.mediaType === JSON_TYPE ? undefined : body?.mediaType };
  return `  ${id}: ${JSON.stringify(route)},\n`;
}

export async function typescriptFiles(schemas, operations) {
  const $defs = objectOf(operations.map((operation) => [operation.id, callOf(operation), true]));
  const nodes = await openapiTS(
    { openapi: '3.0.3', info: { title: 'Countersign', version: '1' }, paths: {}, components: { schemas }, $defs },
    {
      defaultNonNullable: false,
      emptyObjectsUnknown: true,
      transform: ({ format }) => (format === 'binary' ? ts.factory.createTypeReferenceNode('Blob') : undefined),
    },
  );
  const membersOf = (name) => nodes.find((node) => node.name?.text === name).members;
  const models = membersOf('components').find((member) => member.name.text === 'schemas').type.members;
  return {
    [`${FOLDER}/types.ts`]: `// ${NOTICE}\n${printed('Schemas', models)}\n${printed('Operations', membersOf('$defs'))}`,
    [`${FOLDER}/routes.ts`]: `// ${NOTICE}\nexport const ROUTES = {\n${operations.map(routeOf).join('')}} as const;\n`,
  };
}
