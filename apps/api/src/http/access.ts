import { type CanActivate, createParamDecorator, type ExecutionContext, Injectable } from '@nestjs/common';
import type { FastifyRequest } from 'fastify';
import { LANGUAGES } from '#context/directory';
import {
  ApiKeys,
  type Caller,
  callerOf,
  isStaffRole,
  type Principal,
  type Role,
  Sessions,
  StaffSessions,
} from '#context/identity';
import { newTraceId } from '#core/ledger';
import { Refusal } from '#core/refusal';
import { TaskTokens } from '#context/tasks';
import { Cookies, SESSION_HEADER } from './cookies.js';
import { OPERATION, type OperationSpec } from './operation.js';

declare module 'fastify' {
  interface FastifyRequest {
    caller?: Caller;
  }
}

const TRACEPARENT = /^(?!ff)[0-9a-f]{2}-(?!0{32})([0-9a-f]{32})-(?!0{16})[0-9a-f]{16}-[0-9a-f]{2}/;

export function requestOf(context: ExecutionContext): FastifyRequest {
  return context.getArgByIndex<FastifyRequest>(0);
}

export function traceIdOf({ headers }: FastifyRequest): string {
  return TRACEPARENT.exec(String(headers.traceparent))?.[1] ?? newTraceId();
}

/** Guards every route. Identity comes from the bearer credential or, without one, from a session's cookie. */
@Injectable()
export class AccessGuard implements CanActivate {
  constructor(
    private readonly keys: ApiKeys,
    private readonly sessions: Sessions,
    private readonly taskTokens: TaskTokens,
    private readonly staffSessions: StaffSessions,
    private readonly cookies: Cookies,
  ) {}

  canActivate(context: ExecutionContext): boolean | Promise<boolean> {
    const { roles = [], stops = false } = (Reflect.getMetadata(OPERATION, context.getHandler()) ??
      {}) as Partial<OperationSpec>;
    if (roles === 'anyone') return true;
    const request = requestOf(context);
    const token = /^bearer +(\S+)$/i.exec(request.headers.authorization ?? '')?.[1];
    const admit = (principal: Principal | undefined): true => {
      if (!principal)
        throw new Refusal(
          'unauthenticated',
          'unauthenticated',
          token?.includes('.')
            ? 'The task token has expired, or is not valid. The orchestrator renews it with POST /v1/tasks/{id}/token.'
            : 'The credential is missing, unknown, expired or revoked.',
        );
      if (!roles.includes(principal.role))
        throw new Refusal('forbidden', 'forbidden', `The ${principal.role} role may not do this.`);
      request.caller = callerOf(principal, traceIdOf(request));
      return true;
    };
    if (token === undefined) return this.byCookie(request, roles, stops).then(admit);
    if (token.startsWith('css_')) return this.sessions.authenticate(token, stops).then(admit);
    // Of the three kinds of credential, only a signed token has a dot in it.
    if (token.includes('.')) return this.taskTokens.authenticate(token).then(admit);
    return admit(this.keys.authenticate(token, stops));
  }

  private async byCookie(
    request: FastifyRequest,
    roles: readonly Role[],
    stops: boolean,
  ): Promise<Principal | undefined> {
    // A browser may hold both cookies. A plain link, as to a download, cannot name one, so there the route decides.
    const isStaff = roles.some(isStaffRole) && this.cookies.read(request, 'staff') !== undefined;
    const kind = request.headers[SESSION_HEADER] ?? (isStaff ? 'staff' : 'user');
    const token = kind === 'user' || kind === 'staff' ? this.cookies.read(request, kind) : undefined;
    if (token === undefined) return undefined;
    this.cookies.refuseForgery(request);
    if (kind === 'user') {
      const user = await this.sessions.authenticate(token, stops);
      const language = LANGUAGES.find((code) => request.headers['accept-language']?.startsWith(code));
      return user && { ...user, language };
    }
    const session = await this.staffSessions.authenticate(token, stops);
    if (!session) return undefined;
    return {
      role: session.roles.find((role) => roles.includes(role)) ?? session.roles[0],
      id: session.memberId,
      session,
    };
  }
}

/** The verified caller. */
export const By = createParamDecorator((_: unknown, context: ExecutionContext) => requestOf(context).caller);
