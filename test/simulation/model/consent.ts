import type { Exchange } from '../workload/client.js';
import type { Check, Entry, Event } from './records.js';

const STRONG_FIELDS = 'health.medication';

interface Grant {
  readonly event: Event;
  readonly at: number;
  readonly position: number;
  usesLeft: number;
  endedBy?: string;
  revokedAt?: number;
}

/** What one user has consented to, and what has been released. Every field that the workload reads needs consent. */
export class Consent {
  readonly grants = new Map<string | undefined, Grant>();
  readonly accesses = new Map<string | undefined, { position: number; fields: string[] }>();
  private readonly taskEnds = new Map<string, number>();

  constructor(private readonly check: Check) {}

  /** `isVoid` says whether a restore has ended what was granted at a position. */
  apply(event: Event, entry: Entry, request: Exchange | undefined, isVoid: (position: number) => boolean): void {
    const { type } = event;
    if (type === 'TaskOpened') this.taskEnds.set(event.taskId, event.expiresAt);
    if (type === 'ConsentGranted') this.grant(event, entry, request);
    if (type === 'DataAccessed') this.release(event, entry, isVoid);
    if (type === 'GrantRevoked')
      Object.assign(this.grants.get(event.grantId)!, { endedBy: type, revokedAt: entry.position });
    for (const grant of this.grants.values())
      if (type === 'UserFrozen' || (type === 'ClockCorrected' && grant.at > entry.at)) grant.endedBy ??= type;
  }

  private grant(event: Event, { at, position, actor }: Entry, request: Exchange | undefined): void {
    const { grantId, requestId, items, uses, standing, expiresAt, taskId } = event;
    const choice = request?.id === requestId && actor[0]?.role === 'user' ? request.choice : undefined;
    const isChosen =
      choice &&
      items.every(({ field }) => choice.fields.includes(field)) &&
      uses === choice.uses &&
      standing === (choice.until !== undefined) &&
      expiresAt <= (choice.until ?? this.taskEnds.get(taskId)!);
    this.check(isChosen && !this.grants.has(grantId), 'a grant is what the user chose', grantId);
    if (standing || items.some(({ field }) => field.startsWith(STRONG_FIELDS)))
      this.check(request?.pin === 'right', 'a strong step has its factor', grantId);
    this.grants.set(grantId, { event, at, position, usesLeft: uses ?? Infinity });
  }

  private release({ accessId, taskId, items }: Event, { at, position }: Entry, isVoid: (at: number) => boolean): void {
    this.accesses.set(accessId, { position, fields: items.map(({ field }) => field) });
    this.check(at < this.taskEnds.get(taskId)!, 'data is released only to a live task', accessId);
    for (const { field, grantId } of items) {
      const grant = this.grants.get(grantId);
      const covers =
        grant?.event.items.some((item) => item.field === field) &&
        (grant.event.standing || grant.event.taskId === taskId);
      const isLive = grant && !grant.endedBy && grant.usesLeft > 0 && at < grant.event.expiresAt;
      this.check(covers && isLive, 'data is released only under a live grant', `${accessId} ${grant?.endedBy ?? ''}`);
      this.check(!grant || !isVoid(grant.position), 'a restore voids what was granted', accessId);
    }
    for (const grant of new Set(items.map(({ grantId }) => this.grants.get(grantId)))) if (grant) grant.usesLeft--;
  }
}
