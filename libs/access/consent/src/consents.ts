import { Injectable } from '@nestjs/common';
import { type Page, pagedByTime, type PageRequest } from '#core/database';
import { Operations } from '#context/directory';
import {
  type AgentCaller,
  type Caller,
  Factors,
  isAgent,
  ownerOf,
  pageLanguageOf,
  type Proof,
  type UserCaller,
} from '#context/identity';
import { Ledger, ReadModels, type StreamView } from '#core/ledger';
import { notFound, orThrow } from '#core/refusal';
import { isWithin, type Owner, TaskContext, unendedTask } from '#context/tasks';
import { Clock } from '#core/time';
import { Vault } from '#core/vault';
import { AccessPolicies } from './access-policies.js';
import {
  approveRequest,
  type Choice,
  type Consent,
  declineRequest,
  draftGrant,
  findConsent,
  type GrantStatus,
  type Named,
  readRequestReason,
  type RequestStatus,
  revokeGrant,
} from './domain/answers.js';
import { type Approver, GRANT_ID, REQUEST_ID } from './domain/events.js';
import { consentProjection, type ConsentTables } from './read-models/consent-projection.js';
import { type GrantView, Presenter, type RequestView } from './views.js';

const ANSWERS = { pending: 'none', lapsed: 'none', approved: 'granted', declined: 'declined' } as const;

/** A user answers for their own data. Staff answer for the organisation's, and never for a user. */
function approverOf({ principal }: Caller): Approver {
  return principal.role === 'user' ? 'user' : 'reviewer';
}

/** Requests, their answers, and the grants that come of them. */
@Injectable()
export class Consents {
  constructor(
    private readonly tasks: TaskContext,
    private readonly policies: AccessPolicies,
    private readonly operations: Operations,
    private readonly factors: Factors,
    private readonly presenter: Presenter,
    private readonly models: ReadModels,
    private readonly ledger: Ledger,
    private readonly vault: Vault,
    private readonly clock: Clock,
  ) {}

  async request(requestId: string, caller: Caller): Promise<RequestView> {
    if (isAgent(caller)) return this.ownRequest(requestId, caller);
    const { role } = caller.principal;
    const owner = await this.ownerOf(requestId, caller);
    const answers = role === 'user' || role === 'reviewer';
    const named = { requestId, as: answers ? approverOf(caller) : undefined };
    const view = (stream: StreamView): RequestView =>
      this.presenter.request(stream, this.get(stream, named), owner, answers, pageLanguageOf(caller));
    return role === 'reviewer'
      ? this.ledger.transact({ stream: owner.stream, decider: readRequestReason, input: named, origin: caller }, view)
      : this.ledger.read(owner.stream, view);
  }

  async approve(requestId: string, choice: Choice, proof: Proof | undefined, caller: Caller): Promise<GrantView> {
    const owner = await this.ownerOf(requestId, caller);
    const named = { requestId, as: approverOf(caller) };
    const { agentId } = await this.ledger.read(owner.stream, (stream) => this.get(stream, named).request.recipient);
    const approval = { ...named, choice, facts: this.policies.facts({ userKey: owner.userKey, agentId }) };
    // Looked at first, so that an approval that cannot succeed costs the user no attempt and no code.
    const isNew = await this.ledger.read(owner.stream, (stream) => orThrow(draftGrant(stream, approval)) !== undefined);
    const subject = { action: 'approve_consent', id: requestId, ...choice } as const;
    const factor =
      isNew && approval.as === 'user' ? await this.factors.verify(proof, caller as UserCaller, subject) : undefined;
    const command = { stream: owner.stream, decider: approveRequest, input: { ...approval, factor }, origin: caller };
    return this.ledger.transact(command, (stream) =>
      orThrow(this.presenter.grant(stream, this.get(stream, approval), owner) ?? notFound(GRANT_ID.subject)),
    );
  }

  async decline(requestId: string, caller: Caller): Promise<RequestView> {
    const owner = await this.ownerOf(requestId, caller);
    const input = { requestId, as: approverOf(caller) };
    return this.ledger.transact({ stream: owner.stream, decider: declineRequest, input, origin: caller }, (stream) =>
      this.presenter.request(stream, this.get(stream, input), owner, input.as === 'user'),
    );
  }

  async revoke(grantId: string, caller: Caller): Promise<void> {
    const { stream } = await this.tasks.owner(ownerOf(grantId, GRANT_ID, caller), GRANT_ID.subject);
    const input = { grantId, as: approverOf(caller) };
    await this.ledger.transact({ stream, decider: revokeGrant, input, origin: caller });
  }

  /** The caller's own, or for staff the reviewers' queue. */
  requests(query: PageRequest & { readonly status?: RequestStatus }, caller: Caller): Promise<Page<RequestView>> {
    const { status } = query;
    const filter = { ...query, answer: status && ANSWERS[status], unexpired: status === 'pending' };
    return this.list(filter, caller, (stream, consent, owner) =>
      consent.status === (status ?? consent.status)
        ? this.presenter.request(stream, consent, owner, approverOf(caller) === 'user', pageLanguageOf(caller))
        : undefined,
    );
  }

  grants(query: PageRequest & { readonly status?: GrantStatus }, caller: Caller): Promise<Page<GrantView>> {
    const { status } = query;
    return this.list(
      { ...query, answer: 'granted', unexpired: status === 'active' },
      caller,
      (stream, consent, owner) =>
        status === undefined || consent.given?.status === status
          ? this.presenter.grant(stream, consent, owner, pageLanguageOf(caller))
          : undefined,
    );
  }

  /** The read model only finds them. What each is now comes from its stream, so a page may be short. */
  private async list<View>(
    filter: PageRequest & { readonly answer?: ConsentTables['consents']['answer']; readonly unexpired: boolean },
    caller: Caller,
    view: (stream: StreamView, consent: Consent, owner: Owner) => View | undefined,
  ): Promise<Page<View>> {
    const { principal } = caller;
    let query = (await this.models.fresh(consentProjection))
      .tables<ConsentTables>()
      .selectFrom('consents')
      .select(['id', 'user_key', 'at', 'position'])
      .where('approver', '=', approverOf(caller));
    if (principal.role === 'user') query = query.where('user_key', '=', principal.userKey);
    if (filter.answer) query = query.where('answer', '=', filter.answer);
    if (filter.unexpired) query = query.where('expires_at', '>', this.clock.now());
    const { items, nextCursor } = await pagedByTime(filter, query);
    const views = items.map(async ({ id: requestId, user_key }): Promise<View[]> => {
      // One user's erasure must not take the queue down for everyone.
      if (!(await this.vault.find(user_key))) return [];
      const owner = await this.tasks.owner(user_key);
      const shown = await this.ledger.read(owner.stream, (stream) =>
        view(stream, this.get(stream, { requestId }), owner),
      );
      return shown === undefined ? [] : [shown];
    });
    return { items: (await Promise.all(views)).flat(), nextCursor };
  }

  /** One of the agent's own task, or of a task above or below it. Any other looks as if it did not exist. */
  private async ownRequest(requestId: string, caller: AgentCaller): Promise<RequestView> {
    const owner = await this.ownerOf(requestId, caller);
    const ref = this.tasks.ref(caller.principal);
    return this.ledger.read(owner.stream, (stream) => {
      const task = orThrow(unendedTask(stream, ref));
      const consent = this.get(stream, { requestId });
      const { taskId, ancestors } = consent.request;
      if (!isWithin(task, taskId) && !ancestors.includes(task.taskId)) throw notFound(REQUEST_ID.subject);
      return this.presenter.request(stream, consent, owner, false);
    });
  }

  private ownerOf(requestId: string, caller: Caller): Promise<Owner> {
    return this.tasks.owner(ownerOf(requestId, REQUEST_ID, caller), REQUEST_ID.subject);
  }

  private get(stream: StreamView, named: Named): Consent {
    return orThrow(findConsent(stream, named, this.operations.lastKnown) ?? notFound(REQUEST_ID.subject));
  }
}
