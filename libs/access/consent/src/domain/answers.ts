import { isVoid, type RestoreFacts } from '#context/directory';
import { type Factor, lackOfFactor } from '#context/identity';
import type { Decider, StreamView } from '#core/ledger';
import { restoringFacts } from '#context/policy';
import { notFound, Refusal } from '#core/refusal';
import { DAY_MS } from '#core/time';
import { ACCESS_POLICY } from './default-policy.js';
import {
  type Approver,
  type ConsentEvent,
  type ConsentGranted,
  type ConsentRequested,
  GRANT_ID,
  grantIdOf,
  REQUEST_ID,
  requestIdOf,
  type Terms,
} from './events.js';
import { type DateRange, intersection } from './forms.js';
import { isInSubtree } from './policy.js';
import { consentSlice, isSpent } from './state.js';
import { type ConsentFacts, termsOf } from './task-permissions.js';
import { PermissionTree, treeOf } from './tree.js';

export const MAX_STANDING_DAYS = 90;
const MAX_LIVE_GRANTS = 1_000;

export const REQUEST_STATUSES = ['pending', 'approved', 'declined', 'lapsed'] as const;
export type RequestStatus = (typeof REQUEST_STATUSES)[number];

export const GRANT_STATUSES = ['active', 'revoked', 'ended'] as const;
export type GrantStatus = (typeof GRANT_STATUSES)[number];

/** A consent request with its answer, and the grant if it was approved. */
export interface Consent {
  readonly request: ConsentRequested;
  readonly raisedAt: number;
  readonly status: RequestStatus;
  readonly given?: {
    readonly grant: ConsentGranted;
    readonly grantedAt: number;
    readonly revokedAt?: number;
    readonly status: GrantStatus;
  };
}

export interface RequestRef {
  readonly requestId: string;
  /** Who is answering. Another approver's request looks like one that does not exist. */
  readonly as?: Approver;
}

export function findConsent(
  stream: StreamView,
  { requestId, as }: RequestRef,
  facts: RestoreFacts,
): Consent | undefined {
  const history = stream.recall(requestId).map(({ event, context: { at } }) => ({ event: event as ConsentEvent, at }));
  const [raised, answered, revoked] = history;
  if (raised?.event.type !== 'ConsentRequested' || raised.event.approver !== (as ?? raised.event.approver))
    return undefined;
  const asked = { request: raised.event, raisedAt: raised.at };
  const { requests, grants } = stream.state(consentSlice);
  if (!answered) {
    const isOpen = requests.has(requestId) && stream.now < raised.event.expiresAt && !isVoid(raised.at, facts);
    return { ...asked, status: isOpen ? 'pending' : 'lapsed' };
  }
  if (answered.event.type !== 'ConsentGranted') return { ...asked, status: 'declined' };
  const held = grants.get(answered.event.grantId);
  const isLive = held?.items.some((item) => !isSpent(held, item, stream.now)) && !isVoid(answered.at, facts);
  const status = revoked ? 'revoked' : isLive ? 'active' : 'ended';
  const given = { grant: answered.event, grantedAt: answered.at, revokedAt: revoked?.at, status } as const;
  return { ...asked, status: 'approved', given };
}

export interface GrantChoice extends DateRange {
  /** Fields of the request, or nodes above them. */
  readonly fields: readonly string[];
  readonly uses?: number;
  /** Makes it a standing grant, which outlasts the task. */
  readonly until?: number;
}

interface Approval extends RequestRef {
  readonly choice: GrantChoice;
  readonly facts: ConsentFacts;
  readonly factor?: Factor;
}

function notPending({ status }: Consent): Refusal {
  const message = `The request is not waiting for an answer: it has ${status === 'lapsed' ? '' : 'been '}${status}.`;
  return new Refusal('conflict', 'request_not_pending', message, { requestStatus: status });
}

/** The grant that the approval would make, whatever factor comes with it. Undefined if it has already been made. */
export function draftGrant(stream: StreamView, approval: Approval): ConsentGranted | Refusal | undefined {
  const consent = findConsent(stream, approval, approval.facts);
  if (!consent) return notFound(REQUEST_ID.subject);
  const { type, accessId, sealedReason, ...request } = consent.request;
  const { fields, uses, until } = approval.choice;
  const stray = fields.find((name) => !request.items.some(({ field }) => isInSubtree(field, name)));
  if (stray !== undefined)
    return new Refusal('unprocessable', 'field_not_requested', `The request does not ask for ${stray}.`);
  const range = intersection(request.range, approval.choice);
  if (!range) return new Refusal('unprocessable', 'range_not_requested', 'The request asks for none of those dates.');

  const grant: ConsentGranted = {
    type: 'ConsentGranted',
    ...request,
    grantId: grantIdOf(request.requestId),
    items: request.items.filter(({ field }) => fields.some((name) => isInSubtree(field, name))),
    asked: request.range,
    range,
    uses,
    standing: until !== undefined,
    expiresAt: until ?? request.expiresAt,
  };
  if (consent.given && extentOf(consent.given.grant) === extentOf(grant)) return undefined;
  if (consent.status !== 'pending') return notPending(consent);
  if (until !== undefined && (until <= stream.now || until > stream.now + MAX_STANDING_DAYS * DAY_MS))
    return new Refusal(
      'unprocessable',
      'until_invalid',
      `\`until\` must be within the next ${MAX_STANDING_DAYS} days.`,
    );
  const held = [...stream.state(consentSlice).grants.values()].filter(({ expiresAt }) => stream.now < expiresAt);
  return held.length < MAX_LIVE_GRANTS
    ? grant
    : new Refusal('conflict', 'too_many_grants', `At most ${MAX_LIVE_GRANTS} grants can be live. Revoke one first.`);
}

function extentOf({ items, range, uses, expiresAt }: ConsentGranted): string {
  return JSON.stringify([items.map(({ field }) => field), range.from, range.to, uses, expiresAt]);
}

/** Whether the item needs a factor, by the tree at the time of the request or by today's, whichever is stricter. */
export function isStrong(item: Terms, tree: PermissionTree): boolean {
  const traits = tree.node(item.field)?.traits;
  return item.strong || (traits !== undefined && termsOf(item, traits).strong);
}

export const approveRequest: Decider<Approval, ConsentEvent> = {
  name: 'ApproveConsent',
  restore: restoringFacts(ACCESS_POLICY),
  prefetch: ({ requestId }) => [requestId],
  decide(stream, approval) {
    const grant = draftGrant(stream, approval);
    if (!grant || grant instanceof Refusal) return grant ?? [];
    const { facts, factor } = approval;
    const tree = treeOf(facts.policy);
    const needsFactor =
      grant.approver === 'user' && (grant.standing || grant.items.some((item) => isStrong(item, tree)));
    return (needsFactor ? lackOfFactor(stream, factor) : undefined) ?? [{ ...grant, factor }];
  },
};

export const declineRequest: Decider<RequestRef, ConsentEvent> = {
  name: 'DeclineConsent',
  urgent: true,
  prefetch: ({ requestId }) => [requestId],
  decide(stream, ref) {
    const consent = findConsent(stream, ref, {});
    if (!consent) return notFound(REQUEST_ID.subject);
    if (consent.status === 'pending') return [{ type: 'ConsentDeclined', requestId: ref.requestId }];
    return consent.status === 'declined' ? [] : notPending(consent);
  },
};

export const revokeGrant: Decider<{ grantId: string; as: Approver }, ConsentEvent> = {
  name: 'RevokeGrant',
  urgent: true,
  worksRegardless: () => true,
  prefetch: ({ grantId }) => [requestIdOf(grantId)],
  decide(stream, { grantId, as }) {
    const requestId = requestIdOf(grantId);
    const given = findConsent(stream, { requestId, as }, {})?.given;
    if (!given) return notFound(GRANT_ID.subject);
    return given.status === 'revoked' ? [] : [{ type: 'GrantRevoked', requestId, grantId }];
  },
};

/** The agent's reason is sealed, so the log says which reviewer saw it. */
export const readRequestReason: Decider<RequestRef, ConsentEvent> = {
  name: 'ReadConsentReason',
  prefetch: ({ requestId }) => [requestId],
  decide: (stream, ref) =>
    findConsent(stream, ref, {})
      ? [{ type: 'ConsentReasonRead', requestId: ref.requestId }]
      : notFound(REQUEST_ID.subject),
};
