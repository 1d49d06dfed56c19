import type { Host } from '../workload/host.js';
import type { Bank } from '../world/bank.js';
import { isIn, type Payment, type Refund } from './account.js';
import type { Model } from './model.js';
import type { Check } from './records.js';

const isExternal = ({ authorized }: Payment): boolean => authorized?.route.provider === 'external';

type Subject = Pick<Refund, 'id' | 'amountMinor' | 'payment' | 'status' | 'releasedAt'>;

function subjectsOf(model: Model): Subject[] {
  return [
    ...model.payments.map((payment) => ({ ...payment, payment, releasedAt: payment.authorized?.position })),
    ...model.refunds,
  ].filter(({ payment }) => !isExternal(payment));
}

/**
 * Once the faults have stopped and the jobs have had their time, the ledger and the providers must agree. `lost` is the
 * log as it was before a restore or a failover.
 */
export function checkBooks(
  model: Model,
  lost: Model | undefined,
  bank: Pick<Bank, 'books' | 'calls'>,
  check: Check,
): void {
  const [subjects, lostSubjects] = [subjectsOf(model), lost ? subjectsOf(lost) : []];

  for (const { id, position, afterLoss } of bank.calls) {
    const [now, before] = [subjects, lostSubjects].map(
      (all) => all.find((one) => one.id === id)?.releasedAt ?? Infinity,
    );
    const wasDurable = afterLoss ? now! <= position || before! < Infinity : (lost ? before! : now!) <= position;
    check(wasDurable, 'the intent is durable before the provider is called', id);
  }
  for (const { id, state } of bank.books.values())
    if (state === 'succeeded')
      check(
        subjects.some((subject) => subject.id === id),
        'every charge and refund is in the ledger',
        id,
      );
  for (const subject of subjects) {
    const { id, amountMinor, payment, releasedAt } = subject;
    const moved = [...bank.books.values()].filter((movement) => movement.id === id && movement.state === 'succeeded');
    check(moved.length <= 1, 'money moves at most once', id);
    check(!isIn(subject, 'processing'), 'open work is settled', id);
    if (id === payment.id && payment.chargedOtherAmount) {
      check(
        lostSubjects.some((other) => other.id === id && other.amountMinor !== amountMinor),
        'an alert is true',
        id,
      );
      continue;
    }
    if (!isIn(subject, 'processing'))
      check(moved.length > 0 === isIn(subject, 'executed', 'refunded'), "the ledger equals the provider's books", id);
    for (const movement of moved) {
      const { route, currency } = payment.authorized!;
      // A recovered payment knows its provider, but only the lost log knew its method.
      const pinned = [route, lost?.payments.find((other) => other.id === payment.id)?.authorized?.route];
      const isAsPinned =
        pinned.some(
          (each) => each?.provider === route.provider && movement.source === `${each.provider} ${each.method}`,
        ) && movement.currency === currency;
      check(isAsPinned && movement.amountMinor === amountMinor, 'money moves as it was authorized', id);
    }
    if (releasedAt !== undefined && isIn(subject, 'failed', 'cancelled')) {
      // A refund that its provider has cancelled counts as failed.
      const endings = id === payment.id ? [subject.status.now] : ['failed', 'cancelled'];
      const wasTold = bank.calls.some((call) => call.id === id && endings.includes(call.answer));
      check(wasTold, "only the provider's word ends an attempt", id);
    }
  }
}

export function checkHost(model: Model, host: Pick<Host, 'goAheads' | 'reports'>, check: Check): void {
  const said = (id: string, status: string): boolean => host.reports.get(id)?.includes(status) ?? false;
  for (const payment of model.payments.filter(isExternal)) {
    const { id, redeemed, unknown } = payment;
    const goAheads = host.goAheads.filter((other) => other === id).length;
    check(goAheads <= (redeemed ? 1 : 0), 'money moves at most once', id);
    if (isIn(payment, 'processing')) check(redeemed && unknown, 'open work is settled', id);
    else if (isIn(payment, 'cancelled', 'expired')) check(!redeemed, "only the provider's word ends an attempt", id);
    else
      check(said(id, isIn(payment, 'failed') ? 'failed' : 'succeeded'), "the ledger equals the provider's books", id);
  }
  for (const refund of model.refunds.filter((one) => isExternal(one.payment) && isIn(one, 'refunded', 'failed')))
    check(
      said(refund.id, isIn(refund, 'failed') ? 'failed' : 'succeeded'),
      "the ledger equals the provider's books",
      refund.id,
    );
}
