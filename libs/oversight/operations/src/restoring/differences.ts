import type { Payment } from '#spending/payments';
import { type Activity, EXTERNAL_PROVIDER } from '#spending/providers';
import { HOUR_MS } from '#core/time';

/** Covers the difference between a provider's clock and ours. */
export const CLOCK_MARGIN_MS = HOUR_MS;

interface Unexplained {
  readonly record: Activity;
  /** The status in the log, or `absent`. */
  readonly inLog: string;
}

/** A record is explained when the log has it, or when recovery will fetch it. Nobody fetches from the host's checkout. */
function isExplained(status: string, provider: string): boolean {
  return status === 'executed' || status === 'refunded' || (status === 'processing' && provider !== EXTERNAL_PROVIDER);
}

/** Which of one payment's records, listed from the time `from`, the log does not account for. */
export function unexplained(
  payment: Payment | undefined,
  records: readonly Activity[],
  provider: string,
  from: number,
): Unexplained[] {
  const refunds = payment?.refunds ?? [];
  const outside = payment?.outsideRefunds?.filter(({ failed }) => !failed) ?? [];
  // Each refund in the log accounts for one unnamed refund of its amount, unless it is too old to have been listed.
  const unmatchedAmounts = [
    ...refunds.filter(
      ({ status, requestedAt = 0 }) => status === 'processing' || (status === 'refunded' && requestedAt >= from),
    ),
    ...outside.filter(({ providerRef }) => !records.some((record) => record.providerRef === providerRef)),
  ].map(({ amountMinor }) => amountMinor);

  return records.flatMap((record) => {
    const { kind, refundId, providerRef, amountMinor, isUnnamed } = record;
    if (kind === 'refund' && outside.some((known) => known.providerRef === providerRef)) return [];
    const match = isUnnamed ? unmatchedAmounts.indexOf(amountMinor) : -1;
    if (match >= 0) {
      unmatchedAmounts.splice(match, 1);
      return [];
    }
    const known =
      kind === 'charge'
        ? payment
        : refunds.find((refund) => refund.refundId === refundId || refund.providerRef === providerRef);
    const inLog = known?.status ?? 'absent';
    // A refund can be recorded only after its charge, so that charge cannot be left to recovery.
    const awaitsCharge =
      kind === 'charge' && inLog === 'processing' && records.some((other) => other.kind === 'refund');
    const isMissed = payment?.status === 'processing' && kind === 'charge' && isOtherAttempt(payment, record, provider);
    return isExplained(inLog, provider) && !awaitsCharge && !isMissed ? [] : [{ record, inLog }];
  });
}

/** Recovery asks only about the attempt that the log names, and one that was made just after a failover may be another. */
function isOtherAttempt({ intent, authorization, providerRef }: Payment, record: Activity, provider: string): boolean {
  if (authorization?.route.provider !== provider || intent.amountMinor !== record.amountMinor) return true;
  return record.outcome.status === 'succeeded' && providerRef !== undefined && providerRef !== record.providerRef;
}
