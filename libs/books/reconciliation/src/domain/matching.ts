import { type Money, sameMoney } from '#core/money';
import type { Payment } from '#spending/payments';
import type { ListedRecord, ProviderRecord } from '#spending/providers';
import type { SideState, SideStatus } from './breaks.js';

export type Subject = 'payment' | 'refund';

/** A charge or refund as our ledger has it. */
export interface LedgerItem extends SideState {
  readonly subject: Subject;
  readonly refund?: string;
  readonly ref?: string;
  /** The money moved between these two moments, if it did. */
  readonly at: number;
  readonly until: number;
}

/** A charge or refund as the provider's API or its statement shows it. */
export interface Observation extends SideState {
  readonly side: 'provider' | 'statement';
  readonly subject: Subject;
  readonly at: number;
  /** The provider's id, when it is of the kind that the ledger keeps. */
  readonly ref?: string;
  /** The id under which a statement lists it. */
  readonly label: string;
  /** The merchant's id for a refund. */
  readonly refund?: string;
  /** Set on a refund whose ids may be missing or another system's, which may then be matched by its amount. */
  readonly loose?: boolean;
}

/** One charge or refund, from all three sides. */
export interface Comparison {
  readonly subject: Subject;
  readonly item?: LedgerItem;
  /** The provider's name for a refund that the ledger did not ask for. */
  readonly reference?: string;
  readonly observations: Observation[];
}

const SIDE_STATUS_OF: Readonly<Record<string, SideStatus | undefined>> = {
  executed: 'paid',
  refunded: 'paid',
  succeeded: 'paid',
  processing: 'unknown',
  unknown: 'unknown',
};

export function ledgerItemsOf({
  intent,
  status,
  providerRef,
  authorizedAt = 0,
  executedAt,
  refunds,
}: Payment): LedgerItem[] {
  const item = (state: string, { amountMinor, currency }: Money, at: number, until = at): LedgerItem => {
    return { subject: 'payment', standing: SIDE_STATUS_OF[state] ?? 'unpaid', amountMinor, currency, at, until };
  };
  const items: LedgerItem[] = [{ ...item(status, intent, authorizedAt, executedAt), ref: providerRef }];
  for (const refund of refunds) {
    const { refundId, requestedAt, providerRef: ref } = refund;
    if (requestedAt !== undefined)
      items.push({ ...item(refund.status, refund, requestedAt), subject: 'refund', refund: refundId, ref });
  }
  return items;
}

/** `at` dates a record that was looked up rather than listed. */
export function observationOf(record: ProviderRecord & Partial<ListedRecord>, at: number): Observation {
  return {
    side: 'provider',
    subject: record.kind === 'charge' ? 'payment' : 'refund',
    standing: SIDE_STATUS_OF[record.outcome.status] ?? 'unpaid',
    amountMinor: record.amountMinor,
    currency: record.currency,
    at: record.createdAt ?? at,
    ref: record.providerRef,
    label: record.statementRef ?? record.providerRef,
    refund: record.refundId,
  };
}

/** The provider's API says which of its objects a statement's label stands for. */
function withRefs(observations: readonly Observation[]): Observation[] {
  return observations.map((observation) => {
    if (observation.ref !== undefined) return observation;
    const listed = observations.find(({ side, label }) => side === 'provider' && label === observation.label);
    return listed ? { ...observation, ref: listed.ref } : observation;
  });
}

function matchesById({ item, reference, observations }: Comparison, { ref, label, refund }: Observation): boolean {
  if (refund !== undefined && refund === item?.refund) return true;
  const name = ref ?? label;
  return (
    name === item?.ref || name === reference || observations.some((placed) => (placed.ref ?? placed.label) === name)
  );
}

function matchesByAmount(
  { item, observations }: Comparison,
  { standing, amountMinor, currency }: Observation,
): boolean {
  const like = item ?? observations[0];
  const taken = observations.some((placed) => placed.side === 'statement' && placed.standing === standing);
  return like !== undefined && like.standing !== 'unpaid' && sameMoney(like, { amountMinor, currency }) && !taken;
}

/** Sorts all that is known of one payment into its charge, and then each of its refunds. */
export function comparisonsOf(items: readonly LedgerItem[], all: readonly Observation[]): Comparison[] {
  const charge: Comparison = {
    subject: 'payment',
    item: items.find(({ subject }) => subject === 'payment'),
    observations: [],
  };
  const refunds = items
    .filter(({ subject }) => subject === 'refund')
    .map((item): Comparison => ({ subject: 'refund', item, observations: [] }));
  // Observations with ids are matched first, so that none loses its refund to another of the same amount.
  const rank = ({ side, loose }: Observation): number => (side === 'provider' ? 0 : loose ? 2 : 1);
  for (const observation of withRefs(all).sort((a, b) => rank(a) - rank(b) || a.at - b.at)) {
    const known =
      observation.subject === 'payment'
        ? charge
        : (refunds.find((one) => matchesById(one, observation)) ??
          (observation.loose ? refunds.find((one) => matchesByAmount(one, observation)) : undefined));
    if (known) known.observations.push(observation);
    else
      refunds.push({ subject: 'refund', reference: observation.ref ?? observation.label, observations: [observation] });
  }
  return [charge, ...refunds];
}
