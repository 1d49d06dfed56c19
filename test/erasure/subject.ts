import type { ErasureView } from '#oversight/erasure';
import type { PaymentView } from '#spending/payments';
import { grantMandate } from '../operations/support.js';
import { Errand, GENES, STEPS } from '../support/errand.js';
import { Payer } from '../support/payer.js';
import type { Service } from '../support/service.js';

export const WORDS = '帮我买妈妈的生日礼物，3元';

export const erasureOf = ({ service, userId }: Payer, at: Service = service) =>
  at.call<ErasureView>(service.keys.app, `GET /v1/users/${userId}/erasure`);

export const erase = ({ service, userId }: Payer, at: Service = service) =>
  at.call<ErasureView>(service.keys.app, `POST /v1/users/${userId}/erasure`);

/** A user who has left something in every corner. */
export async function busyUser(service: Service) {
  const { admin, app, auditor, orchestrator } = service.keys;
  const payer = await Payer.regular(service);
  await payer.enrolPin();
  await payer.useMethod('succeed');
  const paid = await payer.pay(300, { utterance: WORDS });
  const refund = (await payer.refund(paid, 50, { key: 'before' })).body;
  const quote = { userId: payer.userId, merchantId: 'books', amountMinor: 900, currency: 'CNY', items: ['a diary'] };
  const { id: quoteId } = await service.call<{ id: string }>(app, 'POST /v1/quotes', quote);
  const waiting: PaymentView = await payer.pay(900, { merchantId: 'books', quoteId });
  const mandateId = await grantMandate(payer);
  const errand = await Errand.open(service, {}, payer);
  const grant = await errand.grant([STEPS]);
  await errand.read([STEPS, GENES]);
  const step = await service.call<{ id: string }>(orchestrator, `POST /v1/tasks/${errand.task.id}/steps`, {
    kind: 'output',
    text: 'You walked a lot',
  });
  const asking = { traceId: errand.task.traceId, reason: 'An audit' };
  const unsealing = await service.call<{ id: string }>(auditor, 'POST /v1/audit/unsealings', asking);
  await service.call(admin, `POST /v1/audit/unsealings/${unsealing.id}/approve`);
  await service.call(auditor, `POST /v1/trace-steps/${step.id}/read`, { reason: 'a complaint' });
  const { pseudonym } = await erasureOf(payer);
  return { payer, pseudonym, paid, refund, waiting, mandateId, errand, grant, step, unsealing };
}
