import { JSON_TYPE, NOTICE } from './operations.js';

const FOLDER = 'libs/python-client/src/countersign/generated';
const SCALARS = { string: 'str', integer: 'int', number: 'float', boolean: 'bool' };
// Python's keywords that could name a parameter, and the names that every method takes already.
const TAKEN = /^(and|as|async|class|del|for|from|global|import|in|is|not|or|pass|return|with|body|headers|timeout)$/;

function snakeCase(name) {
  const snake = name.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`).replace(/\W/g, '_');
  return TAKEN.test(snake) ? `${snake}_` : snake;
}

function literalOf(value) {
  return { true: 'True', false: 'False', null: 'None' }[JSON.stringify(value)] ?? JSON.stringify(value);
}

const isPage = ({ properties = {} } = {}) => Object.keys(properties).join() === 'items,nextCursor';

/** `modelOf` writes a reference to a model, which each file does in its own way. */
function typeOf(schema, modelOf) {
  const of = (inner) => typeOf(inner, modelOf);
  const { $ref, nullable, type, items = {}, additionalProperties: members } = schema;
  const choices = schema.oneOf ?? schema.anyOf ?? (schema.allOf?.length === 1 ? schema.allOf : undefined);
  if (nullable) return `t.Optional[${of({ ...schema, nullable: false })}]`;
  if ($ref) return modelOf($ref.split('/').at(-1));
  if (choices) return choices.length === 1 ? of(choices[0]) : `t.Union[${choices.map(of).join(', ')}]`;
  if (schema.enum) return `t.Literal[${schema.enum.map(literalOf).join(', ')}]`;
  if (schema.format === 'binary') return 'bytes';
  if (type === 'array') return `list[${of(items)}]`;
  if (isPage(schema)) return `Page[${of(schema.properties.items.items)}]`;
  if (type === 'object') return `dict[str, ${typeof members === 'object' ? of(members) : 't.Any'}]`;
  return SCALARS[type] ?? 't.Any';
}

/** In the call form, since some keys, such as `from`, cannot be attributes. */
function modelOf([name, { properties = {}, required = [] }]) {
  const fields = Object.entries(properties).map(([field, schema]) => {
    const type = typeOf(schema, JSON.stringify);
    return `"${field}": ${required.includes(field) ? type : `t.NotRequired[${type}]`}`;
  });
  return `${name} = t.TypedDict("${name}", {${fields.join(', ')}})\n`;
}

function methodOf({ id, summary, method, path, pathNames, query, key, body, reply }) {
  const type = (schema) => typeOf(schema, (name) => `m.${name}`);
  const parameter = (name, schema, isRequired) => `${name}: ${type(schema)}${isRequired ? '' : ' | None = None'}`;
  const named = [
    ...query.map(({ name, schema, required }) => parameter(snakeCase(name), schema, required)),
    ...(key ? [parameter('idempotency_key', { type: 'string' }, key === 'required')] : []),
  ];
  const parameters = [
    'self',
    ...pathNames.map((name) => `${snakeCase(name)}: str`),
    body && parameter('body', body.schema, body.required),
    ...(named.length > 0 ? ['*', ...named] : []),
    '**options: t.Unpack[Options]',
  ];
  const dictionary = (names) => `{${names.map((name) => `"${name}": ${snakeCase(name)}`).join(', ')}}`;
  const parts = [
    `"${method}", "${path}", options`,
    pathNames.length > 0 && `path=${dictionary(pathNames)}`,
    query.length > 0 && `query=${dictionary(query.map(({ name }) => name))}`,
    body && 'body=body',
    body && body.mediaType !== JSON_TYPE && `media_type="${body.mediaType}"`,
    key && `key=${key === 'required' ? 'idempotency_key' : 'or_random(idempotency_key)'}, takes_key=True`,
  ];
  return `    @${isPage(reply) ? 'listing' : 'operation'}
    def ${snakeCase(id)}(${parameters.filter(Boolean).join(', ')}) -> Call[${reply ? type(reply) : 'None'}]:
        ${JSON.stringify(`${summary}.`)}; return Call(${parts.filter(Boolean).join(', ')})\n`;
}

export function pythonFiles(schemas, operations) {
  // Python cannot name the type of a field, and webhooks need this one.
  const noticeKind = `NoticeKind = ${typeOf(schemas.Notice.properties.kind)}\n`;
  return {
    [`${FOLDER}/models.py`]: `# ${NOTICE}\nimport typing as t\n\n${Object.entries(schemas).map(modelOf).join('')}${noticeKind}`,
    [`${FOLDER}/operations.py`]: `# ${NOTICE}
import typing as t

from .._binding import listing, operation
from .._request import Call, Options, Page, or_random
from . import models as m

class Operations:
${operations.map(methodOf).join('')}`,
  };
}
