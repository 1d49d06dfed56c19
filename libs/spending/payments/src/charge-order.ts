import { userKeyOfId, userStream } from '#core/ledger';
import { notFound } from '#core/refusal';
import type { ChargeOrder } from '#spending/providers';
import type { Payment } from './domain/payment.js';

export function streamOf(id: string): string {
  return userStream(ownerKeyOf(id));
}

function ownerKeyOf(id: string): string {
  const userKey = userKeyOfId(id);
  if (userKey === undefined) throw notFound('payment');
  return userKey;
}

export function orderOf({ intent, authorization, authorizedAt, providerRef }: Payment): ChargeOrder {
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
