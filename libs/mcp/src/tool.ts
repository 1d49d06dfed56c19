import type { StandardSchemaWithJSON, ToolAnnotations } from '@modelcontextprotocol/server';
import { z } from 'zod';
import type { Api } from './api.js';
import { type ToolReply, wrongArgument } from './replies.js';

export interface Session {
  /** Tools act only through the REST API, so they can do nothing that the token's holder could not. */
  readonly api: Api;
  /** False once the caller has gone, or the service is shutting down. */
  readonly mayWait: () => boolean;
}

interface Definition<Input> {
  readonly name: string;
  readonly title: string;
  readonly description: string;
  readonly annotations: ToolAnnotations;
  readonly input: z.ZodType<Input>;
  /** A tool is run again after an elicitation, so running it twice must be the same as running it once. */
  run(input: Input, session: Session): Promise<ToolReply>;
}

export interface Tool extends Omit<Definition<unknown>, 'input'> {
  readonly inputSchema: StandardSchemaWithJSON;
}

export const READ_ONLY: ToolAnnotations = { readOnlyHint: true, openWorldHint: false };
export const PROPOSES: ToolAnnotations = { destructiveHint: false, idempotentHint: true, openWorldHint: false };

/** Many models write null or "" for what they leave out. */
function withoutBlanks(value: unknown): unknown {
  if (typeof value !== 'object' || value === null || Array.isArray(value)) return value;
  const members = Object.entries(value).filter(([, member]) => member !== null && member !== '');
  return Object.fromEntries(members);
}

/**
 * Over HTTP each request gets a new server, which would otherwise work the JSON Schema out again. Arguments are left
 * for the tool to check, because the SDK's own refusal would not say what to do next.
 */
export function schemaOf(schema: z.ZodType, io: 'input' | 'output'): StandardSchemaWithJSON {
  const json = z.toJSONSchema(schema, { io });
  const validate: StandardSchemaWithJSON['~standard']['validate'] = (value) =>
    io === 'input' ? { value } : schema['~standard'].validate(value);
  return {
    '~standard': { version: 1, vendor: 'zod', validate, jsonSchema: { input: () => json, output: () => json } },
  };
}

function faultOf({ path, message }: z.core.$ZodIssue): string {
  if (path.length === 0) return message;
  return `${path.join('.')}${message.startsWith('must') ? '' : ':'} ${message}`;
}

export function tool<Input>({ input, ...definition }: Definition<Input>): Tool {
  return {
    ...definition,
    inputSchema: schemaOf(input, 'input'),
    async run(given, session) {
      const { data, error } = input.safeParse(withoutBlanks(given));
      if (error) throw wrongArgument(`${error.issues.map(faultOf).join('; ')}.`);
      return definition.run(data, session);
    },
  };
}
