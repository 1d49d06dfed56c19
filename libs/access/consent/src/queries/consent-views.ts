import { Injectable } from '@nestjs/common';
import { Directory, type Language, profileSlice } from '#context/directory';
import { Links } from '#context/identity';
import { PolicyVersion } from '#context/policy';
import { type StreamView, userKeyOfId } from '#core/ledger';
import type { TaskOwner } from '#context/tasks';
import { toIso } from '#core/time';
import { type Consent, type GrantStatus, isStrong, type RequestStatus } from '../domain/answers.js';
import type { Approver, ConsentRequest, Recipient, Terms } from '../domain/events.js';
import type { DateRange } from '../domain/forms.js';
import type { AccessPolicy } from '../domain/policy.js';
import { extentOf, purposeTitleOf, statementOf, titleOf } from '../domain/statement.js';
import { treeOf } from '../domain/tree.js';
import { AccessPolicies } from './access-policies.js';

/** A waiting request, as the agent may know it. */
export interface PendingRequest {
  readonly id: string;
  readonly approver: Approver;
  readonly fields: readonly string[];
  readonly statement: string;
  readonly approvalUrl: string;
}

/** `requestId` and `approvalUrl` are those of the user's request if there is one: a host shows them to the user. */
export interface PendingConsent {
  readonly requestId?: string;
  readonly approvalUrl?: string;
  readonly requests?: readonly PendingRequest[];
}

export function pendingConsentOf(requests: readonly PendingRequest[]): PendingConsent {
  const first = requests.find(({ approver }) => approver === 'user') ?? requests[0];
  return first ? { requestId: first.id, approvalUrl: first.approvalUrl, requests } : {};
}

interface ConsentTermsView extends DateRange, Recipient {
  readonly id: string;
  readonly userId: string | null;
  readonly taskId: string;
  readonly agentName: string;
  readonly purpose: string;
  readonly purposeTitle: string;
  readonly approver: Approver;
  readonly fields: readonly string[];
  readonly items: readonly (Terms & { readonly title: string; readonly extent: string })[];
  readonly createdAt: string;
  readonly expiresAt: string;
}

export interface RequestView extends ConsentTermsView, PendingRequest {
  readonly status: RequestStatus;
  /** The agent's own words, which nothing has checked. */
  readonly reason?: string;
  readonly grantId?: string;
}

export interface GrantView extends ConsentTermsView {
  readonly grantId: string;
  readonly requestId: string;
  readonly status: GrantStatus;
  readonly statement: string;
  readonly standing: boolean;
  readonly uses?: number;
  readonly revokedAt?: string;
}

export function languageOf(stream: StreamView, words = ''): Language {
  return stream.state(profileSlice).profile?.language ?? (/\p{Script=Han}/u.test(words) ? 'zh' : 'en');
}

@Injectable()
export class ConsentViews {
  constructor(
    private readonly policies: AccessPolicies,
    private readonly directory: Directory,
    private readonly links: Links,
  ) {}

  pending(request: ConsentRequest, language: Language): PendingRequest {
    const { requestId: id, approver, items } = request;
    const fields = [...new Set(items.map(({ field }) => field))];
    const statement = statementOf(request, this.nameOf(request), this.policyOf(request).document, language);
    return { id, approver, fields, statement, approvalUrl: this.links.approval(id) };
  }

  request(
    stream: StreamView,
    consent: Consent,
    owner: TaskOwner,
    withReason: boolean,
    language?: Language,
  ): RequestView {
    const { request, raisedAt, status, given } = consent;
    const reason = reasonOf(consent, owner);
    return {
      ...this.common(request, raisedAt, owner, language ?? languageOf(stream, reason)),
      status,
      reason: withReason ? reason : undefined,
      grantId: given?.grant.grantId,
    };
  }

  grant(stream: StreamView, consent: Consent, owner: TaskOwner, language?: Language): GrantView | undefined {
    if (!consent.given) return undefined;
    const { grant, grantedAt, revokedAt, status } = consent.given;
    const { grantId, requestId, standing, uses } = grant;
    const { approvalUrl, ...common } = this.common(
      grant,
      grantedAt,
      owner,
      language ?? languageOf(stream, reasonOf(consent, owner)),
    );
    const revoked = revokedAt === undefined ? undefined : toIso(revokedAt);
    return { ...common, id: grantId, grantId, requestId, status, standing, uses, revokedAt: revoked };
  }

  private policyOf({ requestId, recipient: { agentId } }: ConsentRequest): PolicyVersion<AccessPolicy> {
    return this.policies.lastKnown({ userKey: userKeyOfId(requestId), agentId });
  }

  private common(
    terms: ConsentRequest,
    at: number,
    { userId }: TaskOwner,
    language: Language,
  ): ConsentTermsView & PendingRequest {
    const { taskId, purpose, recipient, items, range, expiresAt } = terms;
    const policy = this.policyOf(terms);
    return {
      ...this.pending(terms, language),
      ...{ userId: userId ?? null, taskId, purpose, ...recipient, agentName: this.nameOf(terms), ...range },
      purposeTitle: purposeTitleOf(purpose, policy.document, language),
      items: items.map((item) => ({
        ...item,
        strong: isStrong(item, treeOf(policy)),
        title: titleOf(item.field, policy.document, language),
        extent: extentOf(item, policy.document, language),
      })),
      createdAt: toIso(at),
      expiresAt: toIso(expiresAt),
    };
  }

  private nameOf({ recipient: { agentId } }: ConsentRequest): string {
    return this.directory.agents.lastKnown.get(agentId)?.name ?? agentId;
  }
}

function reasonOf({ request: { sealedReason, accessId } }: Consent, { key }: TaskOwner): string | undefined {
  return sealedReason === undefined ? undefined : key.open(sealedReason, accessId);
}
