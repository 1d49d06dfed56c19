import { CommandBus } from '@nestjs/cqrs';
import type { Ledger, Origin } from '#core/ledger';
import { findPayment, RecordNews, streamOf } from '#spending/payments';
import { EXTERNAL_PROVIDER, type RefundNews } from '#spending/providers';
import { Refusal } from '#core/refusal';
import type { ProviderAccount } from '#books/journal';
import type { BreakFacts, SideState } from './domain/breaks.js';

interface OutsideRefund {
  readonly paymentId: string;
  readonly reference: string;
  readonly seen: SideState;
}

/** Tells the payment of a refund that we did not ask for, just as the provider's webhook would have. */
export async function recordOutsideRefund(
  commands: CommandBus,
  { provider, account }: ProviderAccount,
  { paymentId, reference: providerRef, seen: { standing, amountMinor, currency } }: OutsideRefund,
  origin: Origin,
): Promise<void> {
  const outcome: RefundNews['outcome'] =
    standing === 'unpaid' ? { status: 'failed', code: 'refund_failed' } : { status: 'succeeded', providerRef };
  const news: RefundNews = { kind: 'refund', paymentId, providerRef, amountMinor, currency, outcome };
  try {
    await commands.execute(new RecordNews({ provider, account, news }, origin));
  } catch (error) {
    // Nothing is refundable of a payment that the ledger does not have, or does not have as paid.
    if (!(error instanceof Refusal && ['payment_not_found', 'payment_not_settled'].includes(error.code))) throw error;
  }
}

/** Records an outside refund that a run could not, since its row had no id, once a person has adjusted for it. */
export async function recordAdjustedRefund(
  ledger: Ledger,
  commands: CommandBus,
  facts: BreakFacts,
  origin: Origin,
): Promise<void> {
  const { kind, subject, provider, concerns: paymentId, reference, sides } = facts;
  const seen = sides.provider ?? sides.statement;
  if (kind !== 'missing_in_ledger' || subject !== 'refund' || reference === undefined || !seen) return;
  const known = await ledger.read(
    streamOf(paymentId),
    (stream) => findPayment(stream, paymentId)?.outsideRefunds ?? [],
  );
  // The provider's webhook may already have recorded the refund under its real id.
  if (provider !== EXTERNAL_PROVIDER && known.some(({ amountMinor }) => amountMinor === seen.amountMinor)) return;
  await recordOutsideRefund(commands, facts, { paymentId, reference, seen }, origin);
}
