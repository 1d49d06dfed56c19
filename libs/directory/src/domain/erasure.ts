import type { DomainEvent, StreamView } from '#ledger';

export type ErasureEvent =
  | { readonly type: 'ErasureRequested' | 'ErasureWithdrawn' }
  /** The point of no return. The key is destroyed next, and `ErasureCompleted` says that it has been. */
  | { readonly type: 'UserErased'; readonly reapplied?: true }
  | { readonly type: 'ErasureCompleted' }
  /** The reason is bound to the hold's id. */
  | { readonly type: 'LegalHoldPlaced'; readonly holdId: string; readonly sealedReason: string }
  | { readonly type: 'LegalHoldReleased'; readonly holdId: string };

/** Empty for nearly every user. */
export interface ErasureState {
  requestedAt?: number;
  erasedAt?: number;
  completedAt?: number;
  /** The ids of the legal holds in force. */
  holds?: readonly string[];
}

export function evolveErasure(state: ErasureState, event: ErasureEvent, at: number): void {
  switch (event.type) {
    case 'ErasureRequested':
      state.requestedAt = at;
      break;
    case 'ErasureWithdrawn':
      state.requestedAt = undefined;
      break;
    case 'UserErased':
      state.erasedAt = at;
      break;
    case 'ErasureCompleted':
      state.completedAt = at;
      break;
    case 'LegalHoldPlaced':
      state.holds = [...(state.holds ?? []), event.holdId];
      break;
    case 'LegalHoldReleased':
      state.holds = state.holds?.filter((holdId) => holdId !== event.holdId);
  }
}

export const OBSTACLE_CODES = [
  'legal_hold',
  'open_dispute',
  'unsettled_payment',
  'unsettled_refund',
  'restore_unchecked',
] as const;
export type ObstacleCode = (typeof OBSTACLE_CODES)[number];

/** Why an erasure has to wait. */
export interface Obstacle {
  readonly code: ObstacleCode;
  /** The payment or refund concerned. */
  readonly id?: string;
}

/** A lib's part in deciding an erasure. Pure: the events go into the erasure's own commit. */
export interface ErasureHook {
  /** What it looks after. Hooks are asked in the order of this, so that a replay gives the same events. */
  readonly erases: string;
  obstacles?(stream: StreamView): readonly Obstacle[];
  /** What stops at once, even if the erasure has to wait. */
  onRequest?(stream: StreamView): readonly DomainEvent[];
  /** What ends for good. */
  onErasure?(stream: StreamView): readonly DomainEvent[];
}

/** A service that keeps something of a user outside the log. It may be called again for the same user. */
export interface Purger {
  purge(userKey: string): Promise<void>;
}
