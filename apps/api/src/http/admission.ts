import { type CanActivate, type ExecutionContext, Injectable } from '@nestjs/common';
import { Admission } from '#operations';
import { requestOf } from './access.js';
import { OPERATION, type OperationSpec } from './operation.js';

/** Follows the access guard, so that only a verified credential can use up its own rate. */
@Injectable()
export class AdmissionGuard implements CanActivate {
  constructor(private readonly admission: Admission) {}

  canActivate(context: ExecutionContext): true {
    const { caller } = requestOf(context);
    const refusal = caller && this.admission.refusalFor(caller.principal);
    if (refusal && !(Reflect.getMetadata(OPERATION, context.getHandler()) as OperationSpec).stops) throw refusal;
    return true;
  }
}
