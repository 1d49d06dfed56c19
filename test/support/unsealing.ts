import type { UnsealingView } from '#oversight/unsealing';
import type { Service } from './service.js';

/** The auditor asks to see the trace's sealed content, and the reviewer approves. */
export async function unseal(service: Service, traceId: string) {
  const { auditor, reviewer } = service.keys;
  const { id } = await service.call<UnsealingView>(auditor, 'POST /v1/audit/unsealings', {
    traceId,
    reason: 'a review',
  });
  return service.call<UnsealingView>(reviewer, `POST /v1/audit/unsealings/${id}/approve`);
}
