import { type CanActivate, createParamDecorator, type ExecutionContext, Injectable } from '@nestjs/common';
import type { FastifyRequest } from 'fastify';
import { ApiKeys, type Caller, callerOf, type Principal, Sessions } from '#identity';
import { newTraceId } from '#ledger';
import { Refusal } from '#refusal';
import { TaskTokens } from '#tasks';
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

/** Guards every route. Identity comes from the bearer credential and from nothing else. */
@Injectable()
export class AccessGuard implements CanActivate {
  constructor(
    private readonly keys: ApiKeys,
    private readonly sessions: Sessions,
    private readonly taskTokens: TaskTokens,
  ) {}

  canActivate(context: ExecutionContext): boolean | Promise<boolean> {
    const { roles = [], stops = false } = (Reflect.getMetadata(OPERATION, context.getHandler()) ??
      {}) as Partial<OperationSpec>;
    if (roles === 'anyone') return true;
    const request = requestOf(context);
    const admit = (principal: Principal | undefined): true => {
      if (!principal)
        throw new Refusal(
          'unauthenticated',
          'unauthenticated',
          'The bearer credential is missing, unknown, expired or revoked.',
        );
      if (!roles.includes(principal.role))
        throw new Refusal('forbidden', 'forbidden', `The ${principal.role} role may not do this.`);
      request.caller = callerOf(principal, TRACEPARENT.exec(String(request.headers.traceparent))?.[1] ?? newTraceId());
      return true;
    };
    const token = /^bearer +(\S+)$/i.exec(request.headers.authorization ?? '')?.[1] ?? '';
    if (token.startsWith('css_')) return this.sessions.authenticate(token).then(admit);
    // Of the three kinds of credential, only a signed token has a dot in it.
    if (token.includes('.')) return this.taskTokens.authenticate(token).then(admit);
    return admit(this.keys.authenticate(token, stops));
  }
}

/** The verified caller. */
export const By = createParamDecorator((_: unknown, context: ExecutionContext) => requestOf(context).caller);
