import type { DomainEvent, StreamView } from '#core/ledger';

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
