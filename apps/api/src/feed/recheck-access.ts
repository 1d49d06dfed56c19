import { type CallHandler, type ExecutionContext, Injectable, type NestInterceptor } from '@nestjs/common';
import { ModuleRef } from '@nestjs/core';
import { concatMap, type Observable } from 'rxjs';
import { AccessGuard } from '../http/access.js';

/** Checks access again after a long poll, so that a credential revoked meanwhile gets nothing. */
@Injectable()
export class RecheckAccess implements NestInterceptor {
  constructor(private readonly services: ModuleRef) {}

  intercept(context: ExecutionContext, next: CallHandler): Observable<unknown> {
    return next
      .handle()
      .pipe(concatMap(async (page: unknown) => (await this.services.get(AccessGuard).canActivate(context)) && page));
  }
}
