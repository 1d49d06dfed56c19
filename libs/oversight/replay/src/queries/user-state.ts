import { type ConsentRequest, consentSlice, isSpent } from '#access/consent';
import { isVoid, type RestoreFacts, serviceStateSlice, type Profile, profileSlice } from '#context/directory';
import type { EventLog, StoredCommit } from '#core/event-log';
import { enrolledFactors } from '#context/identity';
import { parseCommit, type Slice, type StreamView } from '#core/ledger';
import { spendingSummaryOf, type SpendingSummary } from '#spending/payments';
import { Refusal } from '#core/refusal';
import { taskStatus, tasksSlice } from '#context/tasks';
import { toIso } from '#core/time';
import { PastStream } from '../past-stream.js';

/** A point in a stream's history. With neither field, it is now. */
export interface Moment {
  /** Inclusive. */
  readonly at?: number;
  /** Just after the commit that holds the event of this revision. */
  readonly revision?: number;
}

export interface ConsentSummary {
  readonly id: string;
  readonly agentId: string;
  readonly purpose: string;
  readonly taskId: string;
  readonly fields: readonly string[];
  readonly expiresAt: string;
}

export interface TaskSummary {
  readonly id: string;
  readonly agentId: string;
  readonly purpose: string;
  readonly traceId: string;
  readonly expiresAt: string;
}

/** Each part is picked by name, so that nothing which a slice holds, now or later, gets out by accident. */
export interface UserState extends SpendingSummary {
  readonly stream: string;
  readonly at: string;
  /** The revision of the last event that counts. */
  readonly revision: number;
  /** The hash of that event's commit. */
  readonly hash: string;
  readonly profile: Profile | null;
  readonly factors: readonly { readonly id: string; readonly type: string }[];
  readonly tasks: readonly TaskSummary[];
  readonly consentRequests: readonly ConsentSummary[];
  readonly grants: readonly ConsentSummary[];
}

/** What the rules knew of a user at a moment, folded from the log alone. It needs no key, so it outlasts an erasure. */
export async function userStateAt(
  log: EventLog,
  slices: readonly Slice[],
  name: string,
  { at, revision }: Moment,
  now: number,
): Promise<UserState> {
  const stream = new PastStream(name, slices);
  let hash = '';
  const visit = (stored: StoredCommit): boolean => {
    if (stored.revision > (revision ?? Infinity) || !takeUntil(stream, stored, at)) return false;
    ({ hash } = stored);
    return true;
  };
  return stream.walk(log, visit, async () => {
    if (stream.nextRevision === 0) throw new Refusal('not_found', 'user_not_found', 'There was no such user then.');
    if (stream.nextRevision <= (revision ?? -1))
      throw new Refusal('not_found', 'revision_not_found', `The stream ends at revision ${stream.nextRevision - 1}.`);
    if (revision === undefined) stream.now = at ?? Math.max(now, stream.now);
    const position = { stream: name, at: toIso(stream.now), revision: stream.nextRevision - 1, hash };
    return { ...position, ...stateOf(stream, await operatingAt(log, stream.now)) };
  });
}

function takeUntil(stream: PastStream, stored: StoredCommit, at: number = Infinity): boolean {
  const { context, events } = parseCommit(stored);
  if (context.at > at) return false;
  stream.enter(context);
  stream.append(events);
  return true;
}

function operatingAt(log: EventLog, at: number): Promise<RestoreFacts> {
  const stream = new PastStream(serviceStateSlice.streams, [serviceStateSlice]);
  return stream.walk(
    log,
    (stored) => takeUntil(stream, stored, at),
    () => stream.state(serviceStateSlice),
  );
}

function stateOf(stream: StreamView, operating: RestoreFacts): Omit<UserState, 'stream' | 'at' | 'revision' | 'hash'> {
  const { requests, grants } = stream.state(consentSlice);
  return {
    profile: stream.state(profileSlice).profile ?? null,
    ...spendingSummaryOf(stream, operating),
    factors: enrolledFactors(stream).map(({ factorId, type }) => ({ id: factorId, type })),
    tasks: [...stream.state(tasksSlice).newest.values()]
      .filter((task) => taskStatus(stream, task, operating) === 'live')
      .map(({ taskId: id, agentId, purpose, traceId, expiresAt }) => ({
        id,
        agentId,
        purpose,
        traceId,
        expiresAt: toIso(expiresAt),
      })),
    consentRequests: [...requests.values()]
      .filter(({ expiresAt, raisedAt }) => stream.now < expiresAt && !isVoid(raisedAt, operating))
      .map((request) => consentSummary(request.requestId, request)),
    grants: [...grants.values()]
      .filter(
        (grant) => grant.items.some((item) => !isSpent(grant, item, stream.now)) && !isVoid(grant.grantedAt, operating),
      )
      .map((grant) => consentSummary(grant.grantId, grant)),
  };
}

function consentSummary(id: string, { recipient, purpose, taskId, items, expiresAt }: ConsentRequest): ConsentSummary {
  const fields = [...new Set(items.map(({ field }) => field))];
  return { id, agentId: recipient.agentId, purpose, taskId, fields, expiresAt: toIso(expiresAt) };
}
