import type { Exchange } from '../workload/client.js';
import type { Payment } from './account.js';
import type { Model } from './model.js';
import type { Check } from './records.js';

const NEVER_REFUSED_FOR_CONFIGURATION = ['freeze', 'revoke'];

/** Every answer must have been true of the log at some moment between the request and the answer. */
export function checkReplies(model: Model, exchanges: readonly Exchange[], maxSkewMs: number, check: Check): void {
  const payments = new Map(model.payments.map((payment) => [payment.id, payment]));
  const refunds = new Map(model.refunds.map((refund) => [refund.id, refund]));
  exchanges.forEach((exchange, index) => {
    const { action, sentAt, answeredAt = 0, answeredTime = 0, reply, refusal, userKey = '' } = exchange;
    const holds = (truth: unknown, rule = 'an answer is true of the log'): void => check(truth, rule, `#${index + 1}`);
    if (refusal?.kind === 'unavailable') holds(refusal.details.retryAfterSeconds, 'an outage says when to retry');
    if (NEVER_REFUSED_FOR_CONFIGURATION.includes(action))
      holds(!refusal || refusal.code === 'log_unavailable', 'only an unreachable store stops a freeze or a revocation');
    if (!reply) return;

    const { id = '', status = '', refundedMinor = 0 } = reply;
    if (id.startsWith('pay_')) {
      const payment = payments.get(id);
      const statuses = payment?.status.during(sentAt, answeredAt) ?? [];
      if (statuses.includes('needs_confirmation') && payment!.expiresAt! <= answeredTime + maxSkewMs)
        statuses.push('expired');
      holds(statuses.includes(status) && payment?.refundedMinor.during(sentAt, answeredAt).includes(refundedMinor));
    }
    if (id.startsWith('ref_')) holds(refunds.get(id)?.status.during(sentAt, answeredAt).includes(status));
    if (action === 'freeze') holds(model.accounts.get(userKey)?.frozen.during(sentAt, answeredAt).includes(true));
    if (action === 'revoke' && status !== 'expired') {
      const mandate = [...model.accounts.values()].map(({ mandates }) => mandates.get(id)).find(Boolean);
      holds(mandate?.status.during(sentAt, answeredAt).some((type) => /Revoked|Declined/.test(type)));
    }
  });
  checkKeys(model.payments, exchanges, check);
}

function checkKeys(payments: readonly Payment[], exchanges: readonly Exchange[], check: Check): void {
  const byKey = new Map<string, Exchange[]>();
  for (const exchange of exchanges) {
    const { action, key } = exchange;
    if (key && (action === 'pay' || action === 'refund')) byKey.set(key, [...(byKey.get(key) ?? []), exchange]);
  }
  for (const [key, sent] of byKey) {
    const answered = sent.filter(({ reply }) => reply);
    const made = payments.filter(({ traceId }) => sent.some((exchange) => exchange.traceId === traceId));
    const isOne = (values: unknown[]): boolean => new Set(values).size <= 1;
    check(made.length <= 1 && isOne(answered.map(({ reply }) => reply?.id)), 'a key names one thing', key);
    check(answered.filter(({ replayed }) => !replayed).length <= 1, 'a repeat says that it is one', key);
    check(isOne(answered.map(({ body }) => JSON.stringify(body))), 'a key takes one body', key);
    if (sent.some(({ refusal }) => refusal?.code === 'idempotency_key_reused'))
      check(!isOne(sent.map(({ body }) => JSON.stringify(body))), 'a true retry is never refused', key);
  }
}
