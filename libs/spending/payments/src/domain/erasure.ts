import type { ErasureHook, Obstacle } from '#core/features';
import type { StreamView } from '#core/ledger';
import { type ControlEvent, controlsSlice } from './controls.js';
import type { PaymentEvent } from './events.js';
import { REFUNDS_AND_DISPUTES_KEY, recall } from './history.js';
import { endingOf, mandatesSlice } from './mandates.js';
import { waitingIds } from './recent.js';
import { spendingSlice } from './spending.js';

/** The refunds and disputes that have begun and not ended. */
function openRefundsAndDisputes(stream: StreamView): Obstacle[] {
  const open = new Map<string, Obstacle>();
  for (const { event } of recall(stream, REFUNDS_AND_DISPUTES_KEY)) {
    if (event.type === 'DisputeOpened') open.set(event.disputeId, { code: 'open_dispute', id: event.paymentId });
    else if (event.type === 'DisputeClosed') open.delete(event.disputeId);
    else if (event.type === 'RefundProposed' || event.type === 'RefundRequested')
      open.set(event.refundId, { code: 'unsettled_refund', id: event.refundId });
    else if ('refundId' in event) open.delete(event.refundId ?? '');
  }
  return [...open.values()];
}

export const paymentsErasure: ErasureHook = {
  erases: 'payments',
  obstacles: (stream) => [
    ...stream.state(spendingSlice).unsettled.map(({ paymentId: id }): Obstacle => ({ code: 'unsettled_payment', id })),
    ...openRefundsAndDisputes(stream),
  ],

  // A freeze also stops tasks and ends grants. Without it, new payments could put the erasure off for ever.
  onRequest: (stream): ControlEvent[] => (stream.state(controlsSlice).frozen ? [] : [{ type: 'UserFrozen' }]),

  onErasure: (stream) => [
    ...waitingIds(stream).map((paymentId): PaymentEvent => ({ type: 'PaymentCancelled', paymentId })),
    ...[...stream.state(mandatesSlice).byId.values()].flatMap((mandate) => endingOf(mandate, stream.now)),
    ...(stream.state(controlsSlice).route ? [{ type: 'PaymentMethodDetached' } satisfies ControlEvent] : []),
  ],
};
