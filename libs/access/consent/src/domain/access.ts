import type { Decider, StreamView } from '#core/ledger';
import { restoringFacts } from '#context/policy';
import { notFound, Refusal } from '#core/refusal';
import { rootIdOf, type TaskClaim } from '#context/tasks';
import { ACCESS_POLICY } from './default-policy.js';
import {
  type Access,
  type AccessDenied,
  type Approver,
  APPROVERS,
  type Channel,
  type ConsentEvent,
  type ConsentRequested,
  type DataAccessed,
} from './events.js';
import { isAccessExpired } from './expiry.js';
import type { DateRange } from './forms.js';
import { plan, type PlannedVerdict, type AccessTarget } from './plan.js';
import { type ConsentFacts, refused, TaskPermissions, type Unconsented } from './task-permissions.js';

const MAX_REQUESTS_PER_TASK = 10;
const MAX_OPEN_REQUESTS = 500;

export const ACCESS_CHANGED = 'access_changed';

export class Fetched {
  constructor(
    readonly range: DateRange,
    readonly records: readonly string[],
  ) {}

  /** The record ids are left out of the stored input: they are most of a long read, and the event holds those released. */
  toJSON(): Pick<Fetched, 'range'> {
    return { range: this.range };
  }
}

export interface AccessAttempt {
  readonly via: Channel;
  readonly subject: AccessTarget;
  readonly claim: TaskClaim;
  readonly facts: ConsentFacts;
  /** Without a reason to show, a missing consent is refused rather than asked for. */
  readonly asks: boolean;
}

export interface AccessInput extends AccessAttempt, Pick<Access, 'accessId' | 'sealedReason' | 'sealedContext'> {
  /** Set when consent is only asked for. Permitted fields are then not recorded as accessed, and use no grant. */
  readonly asksOnly?: true;
  /** The ids for any consent requests that the decision raises. */
  readonly requestIds?: Readonly<Record<Approver, string>>;
  /** For a read: what the connectors returned, by field. */
  readonly fetched?: Readonly<Record<string, Fetched>>;
}

export interface Assessment {
  readonly permissions: TaskPermissions;
  readonly verdicts: readonly (PlannedVerdict & { readonly requestId?: string })[];
}

/** What would be decided at this revision. A want that an open request already covers names it. */
export function assess(stream: StreamView, { subject, claim, facts, asks }: AccessAttempt): Assessment | Refusal {
  const permissions = TaskPermissions.of(stream, claim, facts);
  if (permissions instanceof Refusal) return permissions;
  const settle = (verdict: PlannedVerdict): Assessment['verdicts'][number] => {
    if (verdict.outcome !== 'ask') return verdict;
    const requestId = permissions.requestFor(verdict, subject.range)?.requestId;
    if (requestId !== undefined) return { ...verdict, requestId };
    if (asks && hasRoomToAsk(permissions)) return verdict;
    return { ...refused(verdict, asks ? 'too_many_requests' : 'consent_required'), records: verdict.records };
  };
  return { permissions, verdicts: plan(permissions, subject).map(settle) };
}

function hasRoomToAsk({ openRequests, task }: TaskPermissions): boolean {
  const own = openRequests.filter((request) => rootIdOf(request) === rootIdOf(task));
  return own.length < MAX_REQUESTS_PER_TASK && openRequests.length < MAX_OPEN_REQUESTS;
}

/** Denials and sensitive access are recorded in full; ordinary access, as metadata. */
export function needsContext(verdict: PlannedVerdict): boolean {
  return verdict.outcome === 'refused' || (verdict.outcome === 'permitted' && verdict.sensitive);
}

/** Whether the verdicts are the ones that the input was prepared for. */
function isPreparedFor(verdicts: Assessment['verdicts'], input: AccessInput): boolean {
  const { via, fetched = {}, sealedContext, requestIds } = input;
  return verdicts.every((verdict) => {
    if (needsContext(verdict) && sealedContext === undefined) return false;
    if (verdict.outcome === 'ask') return verdict.requestId !== undefined || requestIds !== undefined;
    if (verdict.outcome === 'refused' || via !== 'read') return true;
    const range = Object.hasOwn(fetched, verdict.field) ? fetched[verdict.field]?.range : undefined;
    return range !== undefined && range.from === verdict.range.from && range.to === verdict.range.to;
  });
}

function withRecords(fetched: Readonly<Record<string, Fetched>>, events: readonly ConsentEvent[]): object {
  const released = events.find((event) => event.type === 'DataAccessed')?.items ?? [];
  const recordsOf = (name: string): readonly string[] => released.find(({ field }) => field === name)?.records ?? [];
  return Object.fromEntries(
    Object.entries(fetched).map(([field, { range }]) => [field, new Fetched(range, recordsOf(field))]),
  );
}

/** The final decision on an access. It is made after the fetch, so a revocation that lands in between stops the release. */
export const decideAccess: Decider<AccessInput, ConsentEvent> = {
  name: 'DecideAccess',
  restore: (recorded: AccessInput & { facts: { policy: number } }, past) => ({
    ...restoringFacts(ACCESS_POLICY)(recorded, past),
    fetched: recorded.fetched && withRecords(recorded.fetched, past.events as readonly ConsentEvent[]),
  }),
  decide(stream, input) {
    const assessment = assess(stream, input);
    if (assessment instanceof Refusal) return assessment;
    const { permissions, verdicts } = assessment;
    if (!isPreparedFor(verdicts, input)) {
      const details = { retryAfterSeconds: 1 };
      return new Refusal('unavailable', ACCESS_CHANGED, 'The permissions kept changing. Ask again.', details);
    }
    const { accessId, via, sealedReason, sealedContext, fetched } = input;
    const { taskId, purpose, recipient } = permissions.requester;
    const events: ConsentEvent[] = [];

    const denied = verdicts.filter((verdict) => verdict.outcome === 'refused');
    if (denied.length > 0) {
      const items = denied.map(({ outcome, ...item }) => item);
      events.push({
        type: 'AccessDenied',
        accessId,
        via,
        ...permissions.requester,
        sealedReason,
        sealedContext,
        items,
      });
    }
    const unasked = verdicts.filter((verdict) => verdict.outcome === 'ask').filter(({ requestId }) => !requestId);
    if (unasked.length > 0)
      events.push(...APPROVERS.flatMap((approver) => raise(permissions, approver, unasked, input)));

    const permitted = input.asksOnly ? [] : verdicts.filter((verdict) => verdict.outcome === 'permitted');
    if (permitted.length === 0) return events;
    for (const { field, overrides } of permitted)
      for (const { rule, beats } of overrides) events.push({ type: 'OverrideUsed', accessId, field, rule, beats });
    events.push({
      type: 'DataAccessed',
      accessId,
      via,
      taskId,
      purpose,
      recipient,
      sealedReason,
      sealedContext: permitted.some(needsContext) ? sealedContext : undefined,
      items: permitted.map(({ field, operation, form, level, metered, grantId, range, records }) => ({
        field,
        operation,
        form,
        level,
        metered,
        grantId,
        range,
        records: records ?? fetched?.[field]?.records ?? [],
      })),
    });
    return events;
  },
};

function raise(
  { requester, task: { ancestors, expiresAt } }: TaskPermissions,
  approver: Approver,
  wants: readonly Unconsented[],
  { requestIds, accessId, sealedReason, subject: { range } }: AccessInput,
): ConsentRequested[] {
  const items = wants
    .filter((want) => want.approver === approver)
    .map(({ field, operation, form, level, strong, once, maxUseSeconds }) => ({
      ...{ field, operation, form },
      ...{ level, strong, once, maxUseSeconds },
    }));
  if (items.length === 0 || !requestIds) return [];
  const request = { requestId: requestIds[approver], ...requester, ancestors, approver, items, range, expiresAt };
  return [{ type: 'ConsentRequested', ...request, accessId, sealedReason }];
}

export function traceOfAccess(stream: StreamView, accessId: string): string | undefined {
  return stream.recall(accessId)[0]?.context.traceId;
}

export function sealedContextOf(stream: StreamView, accessId: string): string | undefined {
  return (stream.recall(accessId)[0]?.event as DataAccessed | AccessDenied | undefined)?.sealedContext;
}

/** An auditor sees sealed content only once the log says that they did, and why. */
export const readAccessContext: Decider<{ accessId: string; sealedReason: string }, ConsentEvent> = {
  name: 'ReadAccessContext',
  decide(stream, input) {
    const at = stream.recall(input.accessId)[0]?.context.at;
    if (at === undefined || sealedContextOf(stream, input.accessId) === undefined) return notFound('access_context');
    return isAccessExpired(stream, at)
      ? new Refusal('not_found', 'access_record_expired', 'That access record has outlived the period it is kept for.')
      : [{ type: 'AccessContextRead', ...input }];
  },
};

/** What an access's sealed context is bound to. */
export const contextBinding = (accessId: string): string => `context ${accessId}`;
