import { type CanActivate, type ExecutionContext, Injectable } from '@nestjs/common';
import type { Principal } from '#context/identity';
import { Admission, Intake } from '#oversight/operations';
import { isObject } from '#core/validation';
import { requestOf } from './access.js';
import { OPERATION, type OperationSpec } from './operation.js';

/** Applies rate limits and fair queueing. It follows the access guard, so that nobody can use up another's rate. */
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
    const { stops, evenIfSuspended } = Reflect.getMetadata(OPERATION, context.getHandler()) as OperationSpec;
    if (stops) return true;
    if (refusal && !(evenIfSuspended && refusal.code === 'service_paused')) throw refusal;
    return this.intake.turnOf(queueKeyOf(caller.principal, body));
  }
}

/** An orchestrator's key serves all users, so its requests queue by the body's `userId`. That id grants no access. */
function queueKeyOf(principal: Principal, body: unknown): string {
  if (principal.role === 'agent') return principal.userKey;
  const userId = principal.role === 'orchestrator' && isObject(body) ? body.userId : undefined;
  return typeof userId === 'string' ? userId : principal.id;
}
