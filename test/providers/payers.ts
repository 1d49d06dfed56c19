import { Payer } from '../support/payer.js';
import type { Service } from '../support/service.js';

export async function stripePayer(service: Service, method = 'pm_card', currency = 'CNY') {
  const payer = await Payer.create(service, { currencies: [currency] });
  const references = { provider: 'stripe', method, customer: 'cus_payer' };
  await service.call(service.keys.app, `PUT /v1/users/${payer.userId}/payment-method`, references);
  return payer;
}

export async function alipayPayer(service: Service, agreement: string, currency = 'CNY') {
  const payer = await Payer.create(service, { currencies: [currency] });
  await payer.useMethod(agreement, 'alipay');
  return payer;
}
