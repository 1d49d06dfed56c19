import type { Decider, Slice } from '#core/ledger';
import { Refusal } from '#core/refusal';

export interface Restore {
  /** What happened between this and `restoredAt` is missing from the log. */
  readonly backupAt: number;
  readonly restoredAt: number;
  /** Set when no operator announced the restore, but an instance found commits or keys missing, as after a failover. */
  readonly detected?: true;
}

export interface PauseState {
  pausedAt?: number;
  /** A restore that no operator has yet compared with the providers. */
  unchecked?: Restore;
  /** The time of the last restore. Earlier grants are void, since their revocation may be among the lost commits. */
  voidBefore?: number;
}

/** What a decision records about the service's own state. A paused service makes no such decision. */
export interface RestoreFacts {
  readonly voidBefore?: number;
}

/** What an operator knew and accepted when they resumed a restored service. */
export interface RestoreAcceptance {
  readonly restoredAt: number;
  readonly differences: number;
  readonly uncompared: readonly string[];
}

type ServiceStateEvent =
  | { readonly type: 'ServicePaused' }
  | ({ readonly type: 'ServiceRestored' } & Restore)
  | { readonly type: 'ServiceResumed'; readonly accepted?: RestoreAcceptance };

export const serviceStateSlice: Slice<PauseState, ServiceStateEvent> = {
  name: 'operations',
  version: 1,
  streams: 'org-operations',
  initial: () => ({}),
  evolve(state, event, at) {
    switch (event.type) {
      case 'ServicePaused':
        state.pausedAt = at;
        break;
      case 'ServiceRestored':
        state.pausedAt = at;
        state.voidBefore = Math.max(state.voidBefore ?? 0, event.restoredAt);
        state.unchecked = {
          // A backup of a restore that was never checked still lacks what the first one lost.
          backupAt: Math.min(event.backupAt, state.unchecked?.backupAt ?? Infinity),
          restoredAt: event.restoredAt,
          ...(event.detected && { detected: true }),
        };
        break;
      case 'ServiceResumed':
        state.pausedAt = undefined;
        state.unchecked = undefined;
    }
  },
};

/** Whether a session, a token or a standing permission from that time was voided by a restore. It stays void. */
export function isVoid(grantedAt: number, { voidBefore }: RestoreFacts): boolean {
  return voidBefore !== undefined && grantedAt <= voidBefore;
}

export const pauseService: Decider<object, ServiceStateEvent> = {
  name: 'PauseService',
  urgent: true,
  worksRegardless: () => true,
  decide: (stream) => (stream.state(serviceStateSlice).pausedAt === undefined ? [{ type: 'ServicePaused' }] : []),
};

export const recordRestore: Decider<Restore, ServiceStateEvent> = {
  name: 'RecordRestore',
  decide: (_, restore) => [{ type: 'ServiceRestored', ...restore }],
};

export interface Loss extends Pick<Restore, 'backupAt'> {
  /** When an instance last saw a commit that is now missing. */
  readonly seenAt: number;
  /** The latest date of anything that remains in the log. */
  readonly latestDate: number;
}

/** Every instance that notices a loss reports it, so a report is ignored if a restore was recorded after `seenAt`. */
export const recordLoss: Decider<Loss, ServiceStateEvent> = {
  name: 'RecordLoss',
  urgent: true,
  decide: (stream, { backupAt, seenAt, latestDate }) =>
    isVoid(seenAt, stream.state(serviceStateSlice))
      ? []
      : [{ type: 'ServiceRestored', backupAt, restoredAt: Math.max(stream.now, latestDate), detected: true }],
};

export const resumeService: Decider<{ accepted?: RestoreAcceptance }, ServiceStateEvent> = {
  name: 'ResumeService',
  decide(stream, { accepted }) {
    const { pausedAt, unchecked } = stream.state(serviceStateSlice);
    if (pausedAt === undefined) return [];
    if (unchecked?.restoredAt !== accepted?.restoredAt) {
      return new Refusal(
        'conflict',
        'restore_unchecked',
        'The log has lost commits. `countersign resume` compares it with the providers first.',
      );
    }
    return [{ type: 'ServiceResumed', accepted }];
  },
};
