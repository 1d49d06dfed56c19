import { STATUS_CODES } from 'node:http';
import { type ArgumentsHost, Catch, type ExceptionFilter, HttpException, Logger } from '@nestjs/common';
import type { FastifyReply } from 'fastify';
import { isOutage } from '#database';
import { Refusal, type RefusalKind, unavailable } from '#refusal';

export const MAX_BODY_BYTES = 64 * 1024;

const STATUS: Record<RefusalKind, number> = {
  invalid: 400,
  unauthenticated: 401,
  forbidden: 403,
  not_found: 404,
  conflict: 409,
  outdated: 412,
  too_large: 413,
  unprocessable: 422,
  too_many: 429,
  unavailable: 503,
};

/** What the HTTP server refuses by itself, before any route sees it. */
const TRANSPORT_FAULTS: Record<number, readonly [string, string] | undefined> = {
  404: ['route_not_found', 'There is no such route. /docs lists them.'],
  413: ['body_too_large', `The body is over this route's limit, which for JSON is ${MAX_BODY_BYTES} bytes.`],
  414: ['url_too_long', 'A part of the path is too long.'],
  415: ['unsupported_media_type', 'Send the body as Content-Type: application/json.'],
};

const METHODS = ['GET', 'HEAD', 'POST', 'PUT', 'PATCH', 'DELETE'];

const logger = new Logger('Http');

interface Fault {
  readonly status: number;
  readonly code: string;
  readonly detail: string;
}

function faultOf(error: unknown): Fault {
  if (error instanceof Refusal)
    return { ...error.details, status: STATUS[error.kind], code: error.code, detail: error.message };
  const status =
    error instanceof HttpException ? error.getStatus() : (error as { statusCode?: number } | undefined)?.statusCode;
  if (status === undefined || status >= 500)
    return { status: 500, code: 'internal_error', detail: 'Something went wrong, and has been logged.' };
  const [code, detail] = TRANSPORT_FAULTS[status] ?? ['malformed_request', (error as Error).message];
  return { status, code, detail };
}

/** A path that other methods can reach is no unknown route. */
function orWrongMethod(fault: Fault, reply: FastifyReply): Fault {
  if (fault.code !== 'route_not_found') return fault;
  const { server, url, method: used } = reply.request;
  const allowed = METHODS.filter((method) => (server.findRoute({ method, url }) as object | null) !== null);
  if (allowed.length === 0 || allowed.includes(used)) return fault;
  void reply.header('Allow', allowed.join(', '));
  return { status: 405, code: 'method_not_allowed', detail: `This path takes only ${allowed.join(', ')}.` };
}

/** The one place where an error becomes a reply. */
export function sendProblem(reply: FastifyReply, thrown: unknown): void {
  const isDown = !(thrown instanceof Refusal) && isOutage(thrown);
  const error = isDown
    ? unavailable('storage_unavailable', 'A store cannot be reached. Send the same request again.', thrown)
    : thrown;
  const { status, ...fault } = orWrongMethod(faultOf(error), reply);
  if (status === 500 || (error instanceof Refusal && error.cause !== undefined)) {
    logger.error(`${reply.request.method} ${reply.request.routeOptions.url ?? ''} failed`, error, reply.request.caller);
  }
  if (status === 401) void reply.header('WWW-Authenticate', 'Bearer');
  if (error instanceof Refusal && error.details.retryAfterSeconds !== undefined)
    void reply.header('Retry-After', error.details.retryAfterSeconds);
  void reply
    .status(status)
    .type('application/problem+json')
    .send(JSON.stringify({ type: 'about:blank', title: STATUS_CODES[status], status, ...fault }));
}

@Catch()
export class ProblemFilter implements ExceptionFilter {
  catch(error: unknown, host: ArgumentsHost): void {
    sendProblem(host.switchToHttp().getResponse<FastifyReply>(), error);
  }
}
