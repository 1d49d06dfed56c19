import type { PolicyStatus } from '#oversight/backtest';
import type { PaymentExplanation } from '#oversight/replay';
import type { PaymentView } from '#spending/payments';
import type { Service } from '../support/service.js';

/** Short ways to call a service that may not have started yet. */
export function staffOf(serviceOf: () => Service) {
  const admin = <Body = PolicyStatus>(route: string, body?: object) =>
    serviceOf().call<Body>(serviceOf().keys.admin, route, body);
  const auditor = <Body = object>(route: string, body?: object) =>
    serviceOf().call<Body>(serviceOf().keys.auditor, route, body);
  const codeOf = async (token: string, route: string, body?: object) =>
    (await serviceOf().request(token, route, body)).body.code;
  const explain = ({ id }: PaymentView) => auditor<PaymentExplanation>(`GET /v1/audit/payments/${id}/explanation`);
  return { admin, auditor, codeOf, explain };
}
