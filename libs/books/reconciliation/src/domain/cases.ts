import { type Money, sameMoney } from '#core/money';
import type { Payment } from '#spending/payments';
import type { ListedRecord, ProviderRecord } from '#spending/providers';
import type { SideSays, Standing } from './breaks.js';

export type Subject = 'payment' | 'refund';

/** A charge or refund as our ledger has it. */
export interface Entry extends SideSays {
  readonly subject: Subject;
  readonly refund?: string;
  readonly ref?: string;
  /** The money moved between these two moments, if it did. */
  readonly at: number;
  readonly until: number;
}

/** A charge or refund as the provider's API or its statement shows it. */
export interface Sighting extends SideSays {
  readonly side: 'provider' | 'statement';
  readonly subject: Subject;
  readonly at: number;
  /** The provider's id, when it is of the kind that the ledger keeps. */
  readonly ref?: string;
  /** What the statement calls it. */
  readonly label: string;
  /** The merchant's id for a refund. */
  readonly refund?: string;
  /** Its ids may be missing, or be another system's, so that only its amount can place it. */
  readonly loose?: boolean;
}

/** One charge or refund, from all three sides. */
export interface Case {
  readonly subject: Subject;
  readonly entry?: Entry;
  /** The provider's name for a refund that the ledger did not ask for. */
  readonly reference?: string;
  readonly sightings: Sighting[];
}

const STANDING_OF: Readonly<Record<string, Standing | undefined>> = {
  executed: 'paid',
  refunded: 'paid',
  succeeded: 'paid',
  processing: 'unknown',
  unknown: 'unknown',
};

export function entriesOf({ intent, status, providerRef, authorizedAt = 0, executedAt, refunds }: Payment): Entry[] {
  const entry = (state: string, { amountMinor, currency }: Money, at: number, until = at): Entry => {
    return { subject: 'payment', standing: STANDING_OF[state] ?? 'unpaid', amountMinor, currency, at, until };
  };
  const entries: Entry[] = [{ ...entry(status, intent, authorizedAt, executedAt), ref: providerRef }];
  for (const refund of refunds) {
    const { refundId, requestedAt, providerRef: ref } = refund;
    if (requestedAt !== undefined)
      entries.push({ ...entry(refund.status, refund, requestedAt), subject: 'refund', refund: refundId, ref });
  }
  return entries;
}

/** `at` dates a record that was looked up rather than listed. */
export function sightingOf(record: ProviderRecord & Partial<ListedRecord>, at: number): Sighting {
  return {
    side: 'provider',
    subject: record.kind === 'charge' ? 'payment' : 'refund',
    standing: STANDING_OF[record.outcome.status] ?? 'unpaid',
    amountMinor: record.amountMinor,
    currency: record.currency,
    at: record.createdAt ?? at,
    ref: record.providerRef,
    label: record.statementRef ?? record.providerRef,
    refund: record.refundId,
  };
}

/** The provider's API says which of its objects a statement's label stands for. */
function withRefs(sightings: readonly Sighting[]): Sighting[] {
  return sightings.map((sighting) => {
    if (sighting.ref !== undefined) return sighting;
    const listed = sightings.find(({ side, label }) => side === 'provider' && label === sighting.label);
    return listed ? { ...sighting, ref: listed.ref } : sighting;
  });
}

function isAbout({ entry, reference, sightings }: Case, { ref, label, refund }: Sighting): boolean {
  if (refund !== undefined && refund === entry?.refund) return true;
  const name = ref ?? label;
  return name === entry?.ref || name === reference || sightings.some((placed) => (placed.ref ?? placed.label) === name);
}

function awaits({ entry, sightings }: Case, { standing, amountMinor, currency }: Sighting): boolean {
  const like = entry ?? sightings[0];
  const taken = sightings.some((placed) => placed.side === 'statement' && placed.standing === standing);
  return like !== undefined && like.standing !== 'unpaid' && sameMoney(like, { amountMinor, currency }) && !taken;
}

/** Sorts all that is known of one payment into its charge, and then each of its refunds. */
export function casesOf(entries: readonly Entry[], all: readonly Sighting[]): Case[] {
  const charge: Case = {
    subject: 'payment',
    entry: entries.find(({ subject }) => subject === 'payment'),
    sightings: [],
  };
  const refunds = entries
    .filter(({ subject }) => subject === 'refund')
    .map((entry): Case => ({ subject: 'refund', entry, sightings: [] }));
  // Those that can be told by id go first, so that none of them loses its place to one with the same amount.
  const rank = ({ side, loose }: Sighting): number => (side === 'provider' ? 0 : loose ? 2 : 1);
  for (const sighting of withRefs(all).sort((a, b) => rank(a) - rank(b) || a.at - b.at)) {
    const known =
      sighting.subject === 'payment'
        ? charge
        : (refunds.find((one) => isAbout(one, sighting)) ??
          (sighting.loose ? refunds.find((one) => awaits(one, sighting)) : undefined));
    if (known) known.sightings.push(sighting);
    else refunds.push({ subject: 'refund', reference: sighting.ref ?? sighting.label, sightings: [sighting] });
  }
  return [charge, ...refunds];
}
