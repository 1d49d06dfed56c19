import { applyDecorators, HttpCode, SetMetadata, type Type } from '@nestjs/common';
import { RouteConfig } from '@nestjs/platform-fastify';
import {
  ApiBearerAuth,
  ApiExtension,
  ApiExtraModels,
  ApiHeader,
  ApiOperation,
  ApiResponse,
  getSchemaPath,
} from '@nestjs/swagger';
import type { Role } from '#context/identity';
import { Problem } from './replies.js';

export const OPERATION = Symbol('operation');

export interface OperationSpec {
  readonly summary: string;
  readonly description?: string;
  readonly roles: readonly Role[] | 'anyone';
  /** The route only stops things, as a freeze does, so it is served despite stale configuration or a rate limit. */
  readonly stops?: boolean;
  /** It serves a key that a restore has suspended, and itself limits what that key gets. */
  readonly evenIfSuspended?: boolean;
  /** Replaces the default limit, `MAX_BODY_BYTES`. */
  readonly maxBodyBytes?: number;
  /** Without this, `pageOf` or `text`, the reply is an empty 204. */
  readonly returns?: Type;
  readonly pageOf?: Type;
  /** The media types of a reply that is written as a file, with no class to describe it. */
  readonly text?: readonly string[];
  /** The media type of a JSON reply, if it is not `application/json`. */
  readonly jsonType?: string;
  /** The status is 201 rather than 200. */
  readonly creates?: boolean;
  /** The status is 201 the first time, and 200 for a repeat. */
  readonly idempotencyKey?: 'required' | 'optional';
}

function schemaOfFile(mediaType: string): object {
  return /[/+]json$/.test(mediaType) ? { type: 'object', additionalProperties: true } : { type: 'string' };
}

/** Who may call a route, and what it returns. A route without this decorator is closed to everyone. */
export function Operation(spec: OperationSpec): MethodDecorator {
  const { summary, roles, returns, pageOf, creates, idempotencyKey, maxBodyBytes } = spec;
  const model = returns ?? pageOf;
  const status = creates || idempotencyKey ? 201 : (model ?? spec.text) ? 200 : 204;
  const item = model && { $ref: getSchemaPath(model) };
  const page = {
    type: 'object',
    required: ['items', 'nextCursor'],
    properties: { items: { type: 'array', items: item }, nextCursor: { type: 'string', nullable: true } },
  };
  const schema = pageOf ? page : item;
  const content = spec.text && Object.fromEntries(spec.text.map((type) => [type, { schema: schemaOfFile(type) }]));
  const audience = roles === 'anyone' ? 'Needs no credential.' : `Roles: ${roles.join(', ')}.`;
  return applyDecorators(
    SetMetadata(OPERATION, spec),
    HttpCode(status),
    ...(maxBodyBytes === undefined ? [] : [RouteConfig({ maxBodyBytes })]),
    ApiOperation({ summary, description: [spec.description, audience].join(' ').trim() }),
    ApiExtraModels(Problem, ...(model ? [model] : [])),
    ApiResponse({
      status,
      description: summary,
      content: schema ? { [spec.jsonType ?? 'application/json']: { schema } } : content,
    }),
    ApiResponse({
      status: 'default',
      description: 'A problem, as in RFC 9457.',
      content: { 'application/problem+json': { schema: { $ref: getSchemaPath(Problem) } } },
    }),
    ...(roles === 'anyone' ? [] : [ApiBearerAuth(), ApiExtension('x-roles', roles)]),
    ...(idempotencyKey
      ? [
          ApiHeader({
            name: 'Idempotency-Key',
            required: idempotencyKey === 'required',
            schema: { type: 'string', minLength: 1, maxLength: 255, pattern: '\\S' },
          }),
          ApiResponse({
            status: 200,
            description: 'A repeat: what the first request made, as it stands now.',
            ...(schema && { schema }),
          }),
        ]
      : []),
  );
}
