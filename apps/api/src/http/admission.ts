import { type CanActivate, type ExecutionContext, Injectable } from '@nestjs/common';
import type { Principal } from '#context/identity';
import { Admission, Intake } from '#oversight/operations';
import { isObject } from '#core/validation';
import { requestOf } from './access.js';
import { OPERATION, type OperationSpec } from './operation.js';

/** Follows the access guard, so that only a verified credential can use up its own rate, or a place in the queue. */
@Injectable()
export class AdmissionGuard implements CanActivate {
  constructor(
    private readonly admission: Admission,
    private readonly intake: Intake,
  ) {}

  canActivate(context: ExecutionContext): true | Promise<true> {
    const { caller, body } = requestOf(context);
    if (!caller) return true;
    const refusal = this.admission.refusalFor(caller.principal);
    if ((Reflect.getMetadata(OPERATION, context.getHandler()) as OperationSpec).stops) return true;
    if (refusal) throw refusal;
    return this.intake.turnOf(partyOf(caller.principal, body));
  }
}

/** One key serves every user, so its requests queue by the user that they are for. This grants nothing. */
function partyOf(principal: Principal, body: unknown): string {
  if (principal.role === 'agent') return principal.userKey;
  const userId = principal.role === 'orchestrator' && isObject(body) ? body.userId : undefined;
  return typeof userId === 'string' ? userId : principal.id;
}
