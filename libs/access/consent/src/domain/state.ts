import { rootIdOf } from '#context/tasks';
import { type ClockCorrected, type Slice, USER_STREAMS } from '#core/ledger';
import { DAY_MS, SECOND_MS } from '#core/time';
import type { ConsentEvent, ConsentRequest, DataAccessed, Grant, Terms, Want } from './events.js';
import { formKey } from './forms.js';

const MAX_REMEMBERED_REFUSALS = 500;
export const QUESTION_WINDOW_MS = DAY_MS;

export type OpenRequest = ConsentRequest & { readonly raisedAt: number };

export interface HeldGrant extends Grant {
  readonly grantedAt: number;
  firstUsedAt?: number;
  timesUsed: number;
  /** The `wantKey` of each item that has been used. */
  used: string[];
}

/** What an approver turned down, which its task may not ask for again. */
interface TurnedDown {
  readonly rootTaskId: string;
  readonly items: readonly Want[];
  readonly expiresAt: number;
}

/** The state holds only what is still in force. Anything older is recalled by its request's id. */
interface ConsentState {
  requests: Map<string, OpenRequest>;
  grants: Map<string, HeldGrant>;
  turnedDown: TurnedDown[];
  /** The distinct questions answered within `QUESTION_WINDOW_MS`, whichever task or agent asked. */
  questions: { field: string; key: string; askedAt: number }[];
  /** Access records from before this time have expired. */
  expiredBefore?: number;
}

/** Events that other libs write to the same stream. */
type OtherLibsEvent =
  ClockCorrected | { readonly type: 'UserFrozen' } | { readonly type: 'TaskEnded'; readonly taskId: string };

export function wantKey({ field, operation, form }: Want): string {
  return `${field} ${operation} ${formKey(form)}`;
}

type Usage = Pick<HeldGrant, 'expiresAt' | 'uses' | 'timesUsed' | 'firstUsedAt'> & { readonly used: readonly string[] };

/** Whether time or use has run out for the item, under the given limits. */
export function isSpent(grant: Usage, item: Terms, now: number, { once, maxUseSeconds }: Terms = item): boolean {
  return (
    now >= grant.expiresAt ||
    grant.timesUsed >= (grant.uses ?? Infinity) ||
    now >= (grant.firstUsedAt ?? Infinity) + (maxUseSeconds ?? Infinity) * SECOND_MS ||
    (once && grant.used.includes(wantKey(item)))
  );
}

export const consentSlice: Slice<ConsentState, ConsentEvent | OtherLibsEvent> = {
  name: 'consent',
  version: 1,
  streams: USER_STREAMS,
  initial: () => ({ requests: new Map(), grants: new Map(), turnedDown: [], questions: [] }),
  evolve(state, event, at) {
    switch (event.type) {
      case 'ConsentRequested': {
        const { type, accessId, sealedReason, ...request } = event;
        state.requests.set(request.requestId, { ...request, raisedAt: at });
        break;
      }
      case 'ConsentGranted': {
        const { type, ...grant } = event;
        close(state, grant.requestId, grant.items);
        state.grants.set(grant.grantId, { ...grant, grantedAt: at, timesUsed: 0, used: [] });
        break;
      }
      case 'ConsentDeclined':
        close(state, event.requestId, []);
        break;
      case 'GrantRevoked':
        state.grants.delete(event.grantId);
        break;
      case 'DataAccessed':
        use(state, event, at);
        break;
      case 'UserFrozen':
        state.requests.clear();
        state.grants.clear();
        return;
      case 'ClockCorrected':
        goBack(state, at);
        break;
      case 'AccessRecordsExpired':
        state.expiredBefore = event.before;
        return;
      case 'TaskEnded':
        endTask(state, event.taskId);
        return;
      default:
        return;
    }
    forgetLapsed(state, at);
  },
  stoppableKeys: ({ requests, grants }) => [...requests.values(), ...grants.values()].map(({ requestId }) => requestId),
  keysOf(event) {
    switch (event.type) {
      case 'ConsentRequested':
      case 'ConsentGranted':
      case 'ConsentDeclined':
      case 'GrantRevoked':
        return [event.requestId];
      case 'DataAccessed':
      case 'AccessDenied':
        return event.sealedContext === undefined ? undefined : [event.accessId];
      default:
        return undefined;
    }
  },
};

function close(state: ConsentState, requestId: string, granted: readonly Want[]): void {
  const request = state.requests.get(requestId);
  if (!request) return;
  state.requests.delete(requestId);
  const items = request.items.filter((item) => !granted.some((other) => wantKey(other) === wantKey(item)));
  if (items.length > 0) state.turnedDown.push({ rootTaskId: rootIdOf(request), items, expiresAt: request.expiresAt });
}

function use(state: ConsentState, { items }: DataAccessed, at: number): void {
  const drawnOn = new Set<HeldGrant>();
  for (const item of items) {
    const { field, form, grantId = '', metered } = item;
    if (metered) state.questions.push({ field, key: formKey(form), askedAt: at });
    const grant = state.grants.get(grantId);
    if (!grant) continue;
    drawnOn.add(grant);
    // A grant of raw values also serves every lesser form, and is used up by it all the same.
    const keys = grant.items.filter((own) => own.field === field && own.operation === item.operation).map(wantKey);
    for (const key of keys) if (!grant.used.includes(key)) grant.used.push(key);
  }
  for (const grant of drawnOn) {
    grant.firstUsedAt ??= at;
    grant.timesUsed++;
  }
}

function endTask({ requests, grants }: ConsentState, endedId: string): void {
  const ends = ({ taskId, ancestors }: ConsentRequest): boolean => taskId === endedId || ancestors.includes(endedId);
  for (const request of requests.values()) if (ends(request)) requests.delete(request.requestId);
  for (const grant of grants.values()) if (!grant.standing && ends(grant)) grants.delete(grant.grantId);
}

/** What was asked or granted while the clock ran ahead ends, since it would otherwise last that much longer. */
function goBack(state: ConsentState, at: number): void {
  const { requests, grants } = state;
  for (const { requestId, raisedAt } of requests.values()) if (raisedAt > at) requests.delete(requestId);
  for (const grant of grants.values()) {
    if (grant.grantedAt > at) grants.delete(grant.grantId);
    else grant.firstUsedAt &&= Math.min(grant.firstUsedAt, at);
  }
  state.questions = state.questions.map((question) => ({ ...question, askedAt: Math.min(question.askedAt, at) }));
}

function forgetLapsed(state: ConsentState, at: number): void {
  const { requests, grants } = state;
  for (const { requestId, expiresAt } of requests.values()) if (expiresAt <= at) requests.delete(requestId);
  for (const grant of grants.values())
    if (grant.items.every((item) => isSpent(grant, item, at))) grants.delete(grant.grantId);
  // Empty lists are not replaced, because each new list in a long-lived state is more work for the garbage collector.
  if (state.turnedDown.length > 0)
    state.turnedDown = state.turnedDown.filter(({ expiresAt }) => expiresAt > at).slice(-MAX_REMEMBERED_REFUSALS);
  if (state.questions.length > 0)
    state.questions = state.questions.filter(({ askedAt }) => askedAt + QUESTION_WINDOW_MS > at);
}
