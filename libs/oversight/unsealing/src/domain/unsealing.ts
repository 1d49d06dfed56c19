import { isVoid, type RestoreFacts } from '#context/directory';
import type { Actor, ClockCorrected, Decider, Immutable, Slice, StreamView } from '#core/ledger';
import { notFound, Refusal } from '#core/refusal';
import { DAY_MS, MINUTE_MS } from '#core/time';

const ANSWER_WITHIN_MS = DAY_MS;
const MAX_LIVE = 200;
/** Beyond this many requests, the oldest that have ended are left to the audit trail. */
const MAX_KEPT = 1_000;

export const UNSEALING_STATUSES = ['pending', 'approved', 'declined', 'revoked', 'expired'] as const;
export type UnsealingStatus = (typeof UNSEALING_STATUSES)[number];

export interface UnsealingTerms {
  readonly unsealingId: string;
  /** Named apart from `traceId`, which every view of an event has for the request that caused it. */
  readonly ofTraceId: string;
  /** How many commits and streams the trace had, so that the approver knows how much they would open. */
  readonly extent: { readonly commits: number; readonly streams: number };
  /** How long it lasts from its approval. */
  readonly minutes: number;
  /** Sealed under the deployment's key, and bound to the unsealing's id. */
  readonly sealedReason: string;
  readonly by: Actor;
}

interface UnsealingAnswer extends RestoreFacts {
  readonly unsealingId: string;
  readonly by: Actor;
}

export interface SealedRead extends RestoreFacts {
  readonly ofTraceId: string;
  /** By default, any of the reader's unsealings that covers the trace. */
  readonly unsealingId?: string;
  /** The id of the one thing that is opened, or `trace`. */
  readonly subject: string;
  readonly by: Actor;
}

type About<Type extends string, Fields = unknown> = Readonly<{ type: Type; unsealingId: string; by: Actor } & Fields>;

type UnsealingEvent =
  | About<'UnsealingRequested', UnsealingTerms & { expiresAt: number }>
  | About<'UnsealingApproved', { expiresAt: number }>
  | About<'UnsealingDeclined' | 'UnsealingRevoked'>
  | About<'SealedContentRead', Pick<SealedRead, 'ofTraceId' | 'subject'>>;

interface UnsealingState extends UnsealingTerms {
  readonly askedAt: number;
  status: Exclude<UnsealingStatus, 'expired'>;
  expiresAt: number;
  approvedBy?: Actor;
  endedBy?: Actor;
  reads: number;
}

export type Unsealing = Immutable<UnsealingState>;

export const unsealingsSlice: Slice<Map<string, UnsealingState>, UnsealingEvent | ClockCorrected> = {
  name: 'unsealings',
  version: 1,
  streams: 'org-unsealings',
  initial: () => new Map(),
  evolve(unsealings, event, at) {
    if (event.type === 'ClockCorrected') {
      // Every unsealing expires, since the wrong clock may have set its expiry, and asking again costs little.
      for (const each of unsealings.values()) Object.assign(each, { expiresAt: Math.min(each.expiresAt, at) });
      return;
    }
    if (event.type === 'UnsealingRequested') {
      const { type, ...terms } = event;
      unsealings.set(event.unsealingId, { ...terms, askedAt: at, status: 'pending', reads: 0 });
      for (const [id, each] of unsealings) if (unsealings.size > MAX_KEPT && !isLive(each, at)) unsealings.delete(id);
      return;
    }
    const unsealing = unsealings.get(event.unsealingId);
    if (!unsealing) return;
    if (event.type === 'SealedContentRead') unsealing.reads++;
    else if (event.type === 'UnsealingApproved')
      Object.assign(unsealing, { status: 'approved', approvedBy: event.by, expiresAt: event.expiresAt });
    else
      Object.assign(unsealing, {
        status: event.type === 'UnsealingDeclined' ? 'declined' : 'revoked',
        endedBy: event.by,
      });
  },
};

/** An unsealing from before a restore counts as expired, since its revocation may have been lost. */
export function unsealingStatus(
  { status, expiresAt, askedAt }: Unsealing,
  now: number,
  facts: RestoreFacts = {},
): UnsealingStatus {
  const isOpen = status === 'pending' || status === 'approved';
  return isOpen && (now >= expiresAt || isVoid(askedAt, facts)) ? 'expired' : status;
}

function isLive(unsealing: Unsealing, now: number): boolean {
  return ['pending', 'approved'].includes(unsealingStatus(unsealing, now));
}

export function getUnsealing(stream: StreamView, unsealingId: string): Unsealing {
  const unsealing = stream.state(unsealingsSlice).get(unsealingId);
  if (!unsealing) throw notFound('unsealing');
  return unsealing;
}

export const requestUnsealing: Decider<UnsealingTerms, UnsealingEvent> = {
  name: 'RequestUnsealing',
  decide(stream, terms) {
    const live = [...stream.state(unsealingsSlice).values()].filter((each) => isLive(each, stream.now));
    if (live.length >= MAX_LIVE)
      return new Refusal('conflict', 'too_many_unsealings', `${MAX_LIVE} requests are open already. End some first.`);
    return [{ type: 'UnsealingRequested', ...terms, expiresAt: stream.now + ANSWER_WITHIN_MS }];
  },
};

export const approveUnsealing: Decider<UnsealingAnswer, UnsealingEvent> = {
  name: 'ApproveUnsealing',
  decide(stream, { unsealingId, by, voidBefore }) {
    const unsealing = getUnsealing(stream, unsealingId);
    if (unsealing.by.id === by.id)
      return new Refusal(
        'forbidden',
        'second_principal_required',
        'You asked for this. Another principal has to approve it.',
      );
    const status = unsealingStatus(unsealing, stream.now, { voidBefore });
    // Approving again must not extend it.
    if (status === 'approved') return [];
    if (status !== 'pending')
      return new Refusal(
        'conflict',
        'unsealing_not_pending',
        `The request has ${status === 'expired' ? '' : 'been '}${status}.`,
      );
    return [{ type: 'UnsealingApproved', unsealingId, by, expiresAt: stream.now + unsealing.minutes * MINUTE_MS }];
  },
};

/** Declines a request that waits, and revokes one that was approved. */
export const endUnsealing: Decider<UnsealingAnswer, UnsealingEvent> = {
  name: 'EndUnsealing',
  urgent: true,
  worksRegardless: () => true,
  decide(stream, { unsealingId, by }) {
    const unsealing = getUnsealing(stream, unsealingId);
    // A request that seems to have expired is ended too, because the clock may be ahead.
    if (!isLive(unsealing, -Infinity)) return [];
    return [{ type: unsealing.status === 'pending' ? 'UnsealingDeclined' : 'UnsealingRevoked', unsealingId, by }];
  },
};

/** The one rule: an auditor sees sealed content only while another principal's approval of its trace lasts. */
export const readSealedContent: Decider<SealedRead, UnsealingEvent> = {
  name: 'ReadSealedContent',
  decide(stream, { ofTraceId, unsealingId, subject, by, voidBefore }) {
    const serving = [...stream.state(unsealingsSlice).values()].find(
      (each) =>
        each.ofTraceId === ofTraceId &&
        each.by.id === by.id &&
        each.unsealingId === (unsealingId ?? each.unsealingId) &&
        unsealingStatus(each, stream.now, { voidBefore }) === 'approved',
    );
    if (serving) return [{ type: 'SealedContentRead', unsealingId: serving.unsealingId, ofTraceId, subject, by }];
    const message = `You have no approval in force to unseal the trace ${ofTraceId}. Ask at POST /v1/audit/unsealings.`;
    return new Refusal('forbidden', 'unsealing_required', message, { sealedTraceId: ofTraceId });
  },
};
