import { STATUS_CODES } from 'node:http';
import { type ArgumentsHost, Catch, type ExceptionFilter, HttpException, Logger } from '@nestjs/common';
import type { FastifyReply } from 'fastify';
import { isOutage } from '#core/database';
import { Refusal, type RefusalKind, unavailable } from '#core/refusal';
import { sendDespiteUnreadBody } from './bodies.js';

export const PROBLEM_TYPE = 'application/problem+json';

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
  414: ['url_too_long', 'A part of the path is too long.'],
  415: ['unsupported_media_type', 'Send the body as Content-Type: application/json.'],
};

const METHODS = ['GET', 'HEAD', 'POST', 'PUT', 'PATCH', 'DELETE'];

const logger = new Logger('Http');

export interface Fault {
  readonly status: number;
  readonly code: string;
  readonly detail: string;
}

function faultOf(error: unknown, { request }: FastifyReply): Fault {
  if (error instanceof Refusal)
    return { ...error.details, status: STATUS[error.kind], code: error.code, detail: error.message };
  const status =
    error instanceof HttpException ? error.getStatus() : (error as { statusCode?: number } | undefined)?.statusCode;
  if (status === undefined || status >= 500)
    return { status: 500, code: 'internal_error', detail: 'Something went wrong, and has been logged.' };
  if (status === 413) {
    const detail = `The body is over this route's limit of ${request.routeOptions.bodyLimit} bytes.`;
    return { status, code: 'body_too_large', detail };
  }
  const [code, detail] = TRANSPORT_FAULTS[status] ?? ['malformed_request', (error as Error).message];
  return { status, code, detail };
}

/** Turns a 404 into a 405 when the path exists for other methods. */
function orWrongMethod(fault: Fault, reply: FastifyReply): Fault {
  const { is404, server, url, method: used } = reply.request;
  if (!is404) return fault;
  const matches = METHODS.flatMap((method) => {
    const route = server.findRoute({ method, url }) as { params: object } | null;
    return route ? [{ method, parameters: Object.keys(route.params).length }] : [];
  });
  if (matches.length === 0 || matches.some(({ method }) => method === used)) return fault;
  // /payments/dry-run is a path of its own, and not a payment with that id.
  const fewest = Math.min(...matches.map(({ parameters }) => parameters));
  const allowed = matches.filter(({ parameters }) => parameters === fewest).map(({ method }) => method);
  void reply.header('Allow', allowed.join(', '));
  return { status: 405, code: 'method_not_allowed', detail: `This path takes only ${allowed.join(', ')}.` };
}

export function problemText({ status, ...fault }: Fault): string {
  return JSON.stringify({ type: 'about:blank', title: STATUS_CODES[status], status, ...fault });
}

/** The one place where an error becomes a reply. */
export function sendProblem(reply: FastifyReply, thrown: unknown): void {
  // A client that hangs up in the middle of its body causes the same error code as a lost connection to a store.
  const isDown = !(thrown instanceof Refusal) && thrown !== reply.request.raw.errored && isOutage(thrown);
  const error = isDown
    ? unavailable('storage_unavailable', 'A store cannot be reached. Send the same request again.', thrown)
    : thrown;
  const fault = orWrongMethod(faultOf(error, reply), reply);
  const { status } = fault;
  if (status === 500 || (error instanceof Refusal && error.cause !== undefined)) {
    logger.error(`${reply.request.method} ${reply.request.routeOptions.url ?? ''} failed`, error, reply.request.caller);
  }
  if (status === 401) void reply.header('WWW-Authenticate', 'Bearer');
  if (error instanceof Refusal && error.details.retryAfterSeconds !== undefined)
    void reply.header('Retry-After', error.details.retryAfterSeconds);
  sendDespiteUnreadBody(reply.status(status).type(`${PROBLEM_TYPE}; charset=utf-8`), problemText(fault));
}

@Catch()
export class ProblemFilter implements ExceptionFilter {
  catch(error: unknown, host: ArgumentsHost): void {
    sendProblem(host.switchToHttp().getResponse<FastifyReply>(), error);
  }
}
