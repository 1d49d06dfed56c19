import type { Actor, Decider, RecordedEvent, Slice, StreamView } from '#core/ledger';
import type { Money } from '#core/money';
import { notFound, Refusal } from '#core/refusal';
import { type AdjustmentPosted, FINANCE_STREAMS, type ProviderAccount, type ExpectedEntry } from '#books/journal';

export const BREAK_KINDS = [
  'missing_at_provider',
  'missing_in_statement',
  'missing_in_ledger',
  'duplicate',
  'amount_differs',
  'currency_differs',
  'status_differs',
] as const;
export type BreakKind = (typeof BREAK_KINDS)[number];

/** `cleared`: a later run found that the sides agree. `resolved`: a principal closed it, for good. */
export const BREAK_STATUSES = ['open', 'cleared', 'resolved'] as const;
export type BreakStatus = (typeof BREAK_STATUSES)[number];

export const SIDE_STATUSES = ['paid', 'unpaid', 'unknown'] as const;
export type SideStatus = (typeof SIDE_STATUSES)[number];

/** What one side says of a charge or refund. */
export interface SideState extends Money {
  readonly standing: SideStatus;
}

export interface Finding {
  readonly kind: BreakKind;
  readonly subject: 'payment' | 'refund';
  /** The payment's id. Under the name `paymentId`, the break would be filed as part of the payment's life. */
  readonly concerns: string;
  /** Our refund's id, when the ledger has the refund. */
  readonly refund?: string;
  /** The provider's name for a duplicate, or for what the ledger lacks. */
  readonly reference?: string;
  readonly occurredAt: number;
  readonly sides: { readonly ledger?: SideState; readonly provider?: SideState; readonly statement?: SideState };
  /** What the provider's balance has that the ledger does not account for. Negative when it has less. */
  readonly difference: Money;
}

export type BreakFacts = Finding & ProviderAccount & { readonly breakId: string };

/** A note is sealed under the key of the payment's user, if there is one, so that it is erased with them. */
export interface Note {
  readonly sealed: string;
  readonly sealedFor: string;
}

interface NoteOnBreak {
  readonly breakId: string;
  readonly by: Actor;
  readonly note: Note;
}

export type Adjustment = Pick<AdjustmentPosted, 'amountMinor' | 'currency' | 'against'>;

export type BreakEvent =
  | ({ readonly type: 'BreakRaised'; readonly runId: string } & BreakFacts)
  | { readonly type: 'BreakCleared'; readonly breakId: string; readonly runId: string }
  | ({ readonly type: 'BreakNoted' } & NoteOnBreak)
  | ({ readonly type: 'BreakResolved'; readonly adjustment?: Adjustment } & NoteOnBreak);

export interface Break {
  readonly facts: BreakFacts;
  readonly status: BreakStatus;
  readonly raisedAt: number;
  readonly closedAt?: number;
  readonly resolvedBy?: Actor;
  readonly adjustment?: Adjustment;
  readonly notes: readonly (Note & { readonly by: Actor; readonly at: number })[];
}

const MAX_NOTES = 100;
const BREAK_STREAMS = `${FINANCE_STREAMS}breaks-`;
const BREAK_ID = /^brk_([0-9a-f])[0-9a-f]{23}$/;

/** Breaks are spread over sixteen streams, so that a run with many breaks does not keep people waiting behind it. */
export function streamOfBreak(breakId: string): string {
  const shard = BREAK_ID.exec(breakId)?.[1];
  if (shard === undefined) throw notFound('break');
  return BREAK_STREAMS + shard;
}

export function isBreakEvent(event: { readonly type: string }): event is BreakEvent {
  return ['BreakRaised', 'BreakCleared', 'BreakNoted', 'BreakResolved'].includes(event.type);
}

/** Holds no state. Breaks are recalled by id, so a stream is no larger for having had many. */
export const breaksSlice: Slice<null> = {
  name: 'breaks',
  version: 1,
  streams: BREAK_STREAMS,
  initial: () => null,
  evolve: () => undefined,
  keysOf: (event) => (isBreakEvent(event) ? [event.breakId] : undefined),
};

export function evolveBreak(known: Break | undefined, event: BreakEvent, at: number): Break | undefined {
  if (event.type === 'BreakRaised') {
    const { type, runId, ...facts } = event;
    return { facts, status: 'open', raisedAt: known?.raisedAt ?? at, notes: known?.notes ?? [] };
  }
  if (!known) return undefined;
  if (event.type === 'BreakCleared') return { ...known, status: 'cleared', closedAt: at };
  const notes = [...known.notes, { ...event.note, by: event.by, at }];
  if (event.type === 'BreakNoted') return { ...known, notes };
  return { ...known, notes, status: 'resolved', closedAt: at, resolvedBy: event.by, adjustment: event.adjustment };
}

function findBreak(stream: StreamView, breakId: string): Break | undefined {
  const history = stream.recall(breakId) as readonly RecordedEvent<BreakEvent>[];
  return history.reduce<Break | undefined>(
    (known, { event, context }) => evolveBreak(known, event, context.at),
    undefined,
  );
}

export function getBreak(stream: StreamView, breakId: string): Break {
  const found = findBreak(stream, breakId);
  if (!found) throw notFound('break');
  return found;
}

interface Findings {
  readonly runId: string;
  readonly found: readonly BreakFacts[];
  readonly disproved: readonly string[];
}

/** A cleared `missing_in_statement` stays cleared: rows are never removed, so this run's range just misses it. */
function isNew(known: Break | undefined): boolean {
  return !known || (known.status === 'cleared' && known.facts.kind !== 'missing_in_statement');
}

export const recordFindings: Decider<Findings, BreakEvent> = {
  name: 'RecordFindings',
  prefetch: ({ found, disproved }) => [...found.map(({ breakId }) => breakId), ...disproved],
  decide: (stream, { runId, found, disproved }) => [
    ...found
      .filter(({ breakId }) => isNew(findBreak(stream, breakId)))
      .map((facts) => ({ type: 'BreakRaised' as const, runId, ...facts })),
    ...disproved
      .filter((breakId) => findBreak(stream, breakId)?.status === 'open')
      .map((breakId) => ({ type: 'BreakCleared' as const, breakId, runId })),
  ],
};

export const noteBreak: Decider<NoteOnBreak, BreakEvent> = {
  name: 'NoteBreak',
  prefetch: ({ breakId }) => [breakId],
  decide: (stream, noted) =>
    getBreak(stream, noted.breakId).notes.length < MAX_NOTES
      ? [{ type: 'BreakNoted', ...noted }]
      : new Refusal('conflict', 'too_many_notes', `A break can have at most ${MAX_NOTES} notes.`),
};

export type AdjustmentRequest = Pick<Adjustment, 'against'> & { readonly amountMinor?: number };

export interface Resolving extends NoteOnBreak {
  readonly adjust?: AdjustmentRequest;
  /** Whom the payment was for. The journal knows that only of payments that were paid. */
  readonly merchantId?: string;
  /** The payment's own events book the difference, so the adjustment must post nothing. */
  readonly isOnPayment?: boolean;
}

/** What the payment's own events would book, should the provider come to say what the break's other side says. */
function expectedEntryOf({ kind, concerns, refund, sides: { ledger } }: BreakFacts): ExpectedEntry | undefined {
  if (kind !== 'status_differs' || !ledger) return undefined;
  const isPaid = ledger.standing === 'paid';
  if (refund !== undefined) return { kind: isPaid ? 'refund_failure' : 'refund', id: refund };
  return isPaid ? undefined : { kind: 'payment', id: concerns };
}

/** With no amount, the adjustment is the break's whole difference. */
export const resolveBreak: Decider<Resolving, BreakEvent | AdjustmentPosted> = {
  name: 'ResolveBreak',
  prefetch: ({ breakId }) => [breakId],
  decide(stream, { adjust, merchantId, isOnPayment, ...noted }) {
    const { facts, status, adjustment: earlier, resolvedBy } = getBreak(stream, noted.breakId);
    const { breakId, provider, account, sandbox, concerns, occurredAt, difference } = facts;
    const adjustment = adjust && {
      amountMinor: adjust.amountMinor ?? difference.amountMinor,
      currency: difference.currency,
      against: adjust.against,
    };
    if (status !== 'open') {
      const isSame = earlier?.amountMinor === adjustment?.amountMinor && earlier?.against === adjustment?.against;
      if (isSame && resolvedBy?.id === noted.by.id) return [];
      return new Refusal('conflict', 'break_not_open', `The break is already ${status}.`);
    }
    const resolved = { type: 'BreakResolved' as const, ...noted, adjustment };
    if (!adjustment || isOnPayment) return [resolved];
    if (adjustment.amountMinor === 0)
      return new Refusal('unprocessable', 'nothing_to_adjust', 'The break has no difference to post. Give an amount.');
    const posted = { breakId, provider, account, sandbox, concerns, merchantId, occurredAt, ...adjustment };
    return [resolved, { type: 'AdjustmentPosted', ...posted, standsInFor: expectedEntryOf(facts) }];
  },
};
