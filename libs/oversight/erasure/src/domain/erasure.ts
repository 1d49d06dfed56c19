import { type ErasureEvent, erasureOf, isErased } from '#context/directory';
import { enrolledFactors, type Factor, lackOfFactor } from '#context/identity';
import type { ErasureHook, Obstacle } from '#core/features';
import type { Decider, DomainEvent, StreamView } from '#core/ledger';
import { Refusal } from '#core/refusal';
import { keyDestroyed } from '#core/vault';

/** `erasing`: past the point of no return, while the key and its copies are being destroyed. */
export const ERASURE_STATUSES = ['none', 'deferred', 'erasing', 'erased'] as const;
export type ErasureStatus = (typeof ERASURE_STATUSES)[number];

export function erasureStatus(stream: StreamView): ErasureStatus {
  const { requestedAt, erasedAt, completedAt } = erasureOf(stream);
  if (erasedAt !== undefined) return completedAt === undefined ? 'erasing' : 'erased';
  return requestedAt === undefined ? 'none' : 'deferred';
}

export interface ErasureFacts {
  /** A restore may have lost a legal hold or a dispute, and no operator has looked yet. */
  readonly restoreUnchecked: boolean;
}

/** Present when the user asks for themselves. */
export interface OwnRequest {
  readonly own?: { readonly factor?: Factor };
}

/** A user who has no factor cannot be asked for one. */
function lackOfProof(stream: StreamView, { own }: OwnRequest): Refusal | undefined {
  return own && enrolledFactors(stream).length > 0 ? lackOfFactor(stream, own.factor) : undefined;
}

const event = (type: 'ErasureRequested' | 'UserErased'): ErasureEvent => ({ type });

/** The erasure deciders that consult every feature's erasure hook. */
export class ErasureRules {
  private readonly hooks: readonly ErasureHook[];

  constructor(hooks: readonly ErasureHook[]) {
    this.hooks = hooks.toSorted((a, b) => (a.erases < b.erases ? -1 : 1));
  }

  readonly request: Decider<ErasureFacts & OwnRequest> = {
    name: 'RequestErasure',
    urgent: true,
    decide: (stream, input) => {
      if (isErased(stream)) return [];
      const asked = erasureStatus(stream) === 'none' ? [event('ErasureRequested'), ...this.stops(stream)] : [];
      return lackOfProof(stream, input) ?? [...asked, ...this.erasureIfFree(stream, input)];
    },
  };

  readonly proceed: Decider<ErasureFacts> = {
    name: 'ProceedWithErasure',
    decide: (stream, facts) => (erasureStatus(stream) === 'deferred' ? this.erasureIfFree(stream, facts) : []),
  };

  /** Repeats an erasure that a restore undid. The backup's obstacles are ignored, since they had ended before that erasure. */
  readonly reapply: Decider<object> = {
    name: 'ReapplyErasure',
    decide: (stream) => {
      const erased: ErasureEvent = { type: 'UserErased', reapplied: true };
      return isErased(stream) ? [] : [...this.stops(stream), ...this.endings(stream), erased];
    },
  };

  readonly deciders: readonly Decider<never>[] = [this.request, this.proceed, this.reapply];

  obstacles(stream: StreamView, { restoreUnchecked }: ErasureFacts): Obstacle[] {
    const obstacles = this.hooks.flatMap((hook) => hook.obstacles?.(stream) ?? []);
    if (erasureOf(stream).holds?.length) obstacles.unshift({ code: 'legal_hold' });
    if (restoreUnchecked) obstacles.unshift({ code: 'restore_unchecked' });
    return obstacles;
  }

  private erasureIfFree(stream: StreamView, facts: ErasureFacts): DomainEvent[] {
    return this.obstacles(stream, facts).length > 0 ? [] : [...this.endings(stream), event('UserErased')];
  }

  private stops(stream: StreamView): DomainEvent[] {
    return this.hooks.flatMap((hook) => hook.onRequest?.(stream) ?? []);
  }

  private endings(stream: StreamView): DomainEvent[] {
    return this.hooks.flatMap((hook) => hook.onErasure?.(stream) ?? []);
  }
}

/** The user stays frozen, and unfreezes as they always do. */
export const withdrawErasure: Decider<OwnRequest, ErasureEvent> = {
  name: 'WithdrawErasure',
  decide(stream, request) {
    if (isErased(stream)) return keyDestroyed();
    return erasureStatus(stream) === 'none' ? [] : (lackOfProof(stream, request) ?? [{ type: 'ErasureWithdrawn' }]);
  },
};

export const completeErasure: Decider<object, ErasureEvent> = {
  name: 'CompleteErasure',
  decide: (stream) => (erasureStatus(stream) === 'erasing' ? [{ type: 'ErasureCompleted' }] : []),
};

/** An export opens all of a user's sealed content, so who took one is recorded first. */
export const recordExport: Decider<OwnRequest> = {
  name: 'ExportUserData',
  decide: (stream, request) =>
    isErased(stream) ? keyDestroyed() : (lackOfProof(stream, request) ?? [{ type: 'UserDataExported' }]),
};

const MAX_HOLDS = 100;

export const placeHold: Decider<{ holdId: string; sealedReason: string }, ErasureEvent> = {
  name: 'PlaceLegalHold',
  // A hold must not wait behind the erasure that it is meant to stop.
  urgent: true,
  decide(stream, hold) {
    if (isErased(stream)) return keyDestroyed();
    return (erasureOf(stream).holds?.length ?? 0) < MAX_HOLDS
      ? [{ type: 'LegalHoldPlaced', ...hold }]
      : new Refusal('conflict', 'too_many_holds', `A user can be under at most ${MAX_HOLDS} legal holds.`);
  },
};

export const releaseHold: Decider<{ holdId: string }, ErasureEvent> = {
  name: 'ReleaseLegalHold',
  decide: (stream, { holdId }) =>
    erasureOf(stream).holds?.includes(holdId)
      ? [{ type: 'LegalHoldReleased', holdId }]
      : new Refusal('not_found', 'legal_hold_not_found', 'No legal hold with that id is in force.'),
};
