export type ErasureEvent =
  | { readonly type: 'ErasureRequested' | 'ErasureWithdrawn' }
  /** The point of no return. The key is destroyed next, and `ErasureCompleted` says that it has been. */
  | { readonly type: 'UserErased'; readonly reapplied?: true }
  | { readonly type: 'ErasureCompleted' }
  /** The reason is bound to the hold's id. */
  | { readonly type: 'LegalHoldPlaced'; readonly holdId: string; readonly sealedReason: string }
  | { readonly type: 'LegalHoldReleased'; readonly holdId: string };

/** How far a user's erasure has got. It is empty for nearly every user. */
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
