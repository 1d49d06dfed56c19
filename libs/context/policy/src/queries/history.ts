import { type EventLog, streamPages } from '#core/event-log';
import { type Actor, type CommitContext, parseCommit } from '#core/ledger';
import type { Rollout } from '../domain/rollout.js';
import { policySlice, PolicyVersion, type VersionEvent } from '../domain/versions.js';

export const VERSION_STATUSES = ['in_force', 'rollout', 'shadow', 'superseded', 'withdrawn'] as const;
export type VersionStatus = (typeof VERSION_STATUSES)[number];

/** A version entering a status. */
export interface StatusChange {
  readonly status: VersionStatus;
  readonly rollout?: Rollout;
  readonly at: number;
  readonly position: number;
  readonly actor: readonly Actor[];
  readonly traceId: string;
}

export interface PastVersion {
  readonly version: number;
  readonly document: object;
  /** The same version as a decider takes it. Replayed decisions share it, and so share its compiled form. */
  readonly policy: PolicyVersion<object>;
  /** The version in force when it was written. The defaults have none. */
  readonly base?: number;
  /** The version that it went back to, if it is a rollback. */
  readonly restores?: number;
  /** Oldest first. */
  readonly statusChanges: [StatusChange, ...StatusChange[]];
}

export function latestStatus({ statusChanges }: PastVersion): StatusChange {
  return statusChanges.at(-1) ?? statusChanges[0];
}

/** Every version of every policy, and when each decided for whom, read from the log alone. */
export class PolicyHistory {
  private readonly versions = new Map<string, PastVersion[]>();
  private readonly inForceByKind = new Map<string, PastVersion>();

  static async read(log: EventLog): Promise<PolicyHistory> {
    const history = new PolicyHistory();
    for await (const page of streamPages(log, policySlice.streams, 0)) {
      for (const { stored, context, events } of page.map(parseCommit))
        for (const event of events) history.apply(event as VersionEvent, context, stored.position);
    }
    return history;
  }

  /** Oldest first. */
  of(kind: string): readonly PastVersion[] {
    return this.versions.get(kind) ?? [];
  }

  find(kind: string, version: number): PastVersion | undefined {
    return this.of(kind)[version - 1];
  }

  inForce(kind: string): PastVersion | undefined {
    return this.inForceByKind.get(kind);
  }

  candidate(kind: string): PastVersion | undefined {
    const newest = this.of(kind).at(-1);
    return newest && ['shadow', 'rollout'].includes(latestStatus(newest).status) ? newest : undefined;
  }

  private apply(event: VersionEvent, { at, actor, traceId }: CommitContext, position: number): void {
    const { kind, version } = event;
    const change = (status: VersionStatus): StatusChange => ({ status, at, position, actor, traceId });
    const enter = (first: StatusChange, document: object, restores?: number): PastVersion => {
      const policy = new PolicyVersion(version, document);
      const added: PastVersion = {
        version,
        document,
        policy,
        base: this.inForce(kind)?.version,
        restores,
        statusChanges: [first],
      };
      const versions = this.versions.get(kind) ?? [];
      this.versions.set(kind, versions);
      return (versions[version - 1] = added);
    };
    const known = this.find(kind, version);
    switch (event.type) {
      case 'PolicyPublished':
        this.inForce(kind)?.statusChanges.push(change('superseded'));
        known?.statusChanges.push(change('in_force'));
        this.inForceByKind.set(kind, known ?? enter(change('in_force'), event.document, event.restores));
        break;
      case 'PolicyStaged':
        enter(change('shadow'), event.document);
        break;
      case 'PolicyRolloutSet':
        known?.statusChanges.push({ ...change(event.rollout ? 'rollout' : 'shadow'), rollout: event.rollout });
        break;
      case 'PolicyWithdrawn':
        known?.statusChanges.push(change('withdrawn'));
    }
  }
}
