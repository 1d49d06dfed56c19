import type { Exchange } from '../workload/client.js';
import type { Model } from './model.js';
import type { Check } from './records.js';

const NEVER_REFUSED_FOR_CONFIGURATION = ['freeze', 'revoke', 'revoke grant'];

const userKeyIn = (id = ''): string => id.split('_')[1] ?? '';

/** Every answer must have been true of the log at some moment between the request and the answer. */
export function checkReplies(model: Model, exchanges: readonly Exchange[], maxSkewMs: number, check: Check): void {
  const payments = new Map(model.payments.map((payment) => [payment.id, payment]));
  const refunds = new Map(model.refunds.map((refund) => [refund.id, refund]));
  exchanges.forEach((exchange) => {
    const { action, number, sentAt, answeredAt = 0, answeredTime = 0, reply, refusal } = exchange;
    const account = model.accounts.get(exchange.userKey ?? userKeyIn(exchange.id));
    const [mandate, grant] = [account?.mandates.get(exchange.id), account?.consent.grants.get(exchange.id)];
    // An erasure or a restore can leave nothing to stop.
    const isGone = !account?.isSaved || account.isErased || (action !== 'freeze' && !mandate && !grant);
    const holds = (truth: unknown, rule = 'an answer is true of the log'): void => check(truth, rule, `#${number}`);
    if (refusal?.kind === 'unavailable') holds(refusal.details.retryAfterSeconds, 'an outage says when to retry');
    if (NEVER_REFUSED_FOR_CONFIGURATION.includes(action))
      holds(
        !refusal || refusal.code === 'log_unavailable' || isGone,
        'only an unreachable store stops a freeze or a revocation',
      );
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
    if (action === 'freeze') holds(account?.frozen.during(sentAt, answeredAt).includes(true));
    if (action === 'revoke' && status !== 'expired')
      holds(mandate?.status.during(sentAt, answeredAt).some((type) => /Revoked|Declined/.test(type)));
    if (action === 'revoke grant') holds(grant?.revokedAt !== undefined && grant.revokedAt <= answeredAt);
    if (reply.data) {
      const access = account?.consent.accesses.get(reply.accessId);
      const isRecorded = access && sentAt < access.position && access.position <= answeredAt;
      const fields = Object.keys(reply.data);
      holds(isRecorded && fields.every((field) => access.fields.includes(field)), 'data is recorded before it leaves');
    }
  });
}

export function checkKeys({ payments, accounts }: Model, exchanges: readonly Exchange[], check: Check): void {
  const byKey = new Map<string, Exchange[]>();
  for (const exchange of exchanges) {
    const { action, key } = exchange;
    if (key && (action === 'pay' || action === 'refund')) byKey.set(key, [...(byKey.get(key) ?? []), exchange]);
  }
  for (const [key, sent] of byKey) {
    const answered = sent.filter(({ reply }) => reply);
    const made = payments.filter(({ traceId }) => sent.some((exchange) => exchange.traceId === traceId));
    const isOne = (values: unknown[]): boolean => new Set(values).size <= 1;
    // A key belongs to a user, and whoever gets an erased user's id is another.
    const owners = new Set([...made, ...answered.map(({ reply }) => reply)].map((one) => userKeyIn(one?.id)));
    check(isOne([...owners].filter((owner) => !accounts.get(owner)?.isErased)), 'a key names one thing', key);
    for (const owner of owners) {
      const own = answered.filter(({ reply }) => userKeyIn(reply?.id) === owner);
      const count = made.filter(({ id }) => userKeyIn(id) === owner).length;
      check(count <= 1 && isOne(own.map(({ reply }) => reply?.id)), 'a key names one thing', key);
      check(own.filter(({ replayed }) => !replayed).length <= 1, 'a repeat says that it is one', key);
      check(isOne(own.map(({ body }) => JSON.stringify(body))), 'a key takes one body', key);
    }
    if (sent.some(({ refusal }) => refusal?.code === 'idempotency_key_reused'))
      check(!isOne(sent.map(({ body }) => JSON.stringify(body))), 'a true retry is never refused', key);
  }
}
