import type { ChargeOrder } from '#spending/providers';
import { ownerKeyOf } from './ids.js';
import type { Payment } from './payment.js';

/** What a provider is told of an authorized payment. */
export function chargeOrderOf({ intent, authorization, authorizedAt, providerRef }: Payment): ChargeOrder {
  const { paymentId, merchantId, agentId, reference, quoteId, amountMinor, currency } = intent;
  if (!authorization || authorizedAt === undefined) throw new Error(`${paymentId} has not been authorized`);
  return {
    paymentId,
    userKey: ownerKeyOf(paymentId),
    merchantId,
    agentId,
    reference,
    quoteId,
    amountMinor,
    currency,
    route: authorization.route,
    authorizedAt,
    providerRef,
  };
}
