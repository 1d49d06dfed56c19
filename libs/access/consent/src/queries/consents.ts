import { Injectable } from '@nestjs/common';
import { type Page, pagedByTime, type PageRequest } from '#core/database';
import { ServiceState } from '#context/directory';
import { type Caller, isAgent, ownerOf, pageLanguageOf } from '#context/identity';
import { Ledger, type StreamView } from '#core/ledger';
import { notFound, orThrow } from '#core/refusal';
import { isWithin, type TaskOwner, TaskContext, unendedTask } from '#context/tasks';
import { ReadModels } from '#core/projections';
import { Clock } from '#core/time';
import { Vault } from '#core/vault';
import { type Consent, findConsent, type GrantStatus, type RequestRef, type RequestStatus } from '../domain/answers.js';
import { type Approver, REQUEST_ID } from '../domain/events.js';
import { consentProjection, type ConsentTables } from '../read-models/consent-projection.js';
import { ConsentViews, type GrantView, type RequestView } from './consent-views.js';

const ANSWERS = { pending: 'none', lapsed: 'none', approved: 'granted', declined: 'declined' } as const;

/** A user answers for their own data. Staff answer for the organisation's, and never for a user. */
export function approverOf({ principal }: Caller): Approver {
  return principal.role === 'user' ? 'user' : 'reviewer';
}

/** Requests, their answers, and the grants that come of them. */
@Injectable()
export class Consents {
  constructor(
    private readonly tasks: TaskContext,
    private readonly serviceState: ServiceState,
    private readonly views: ConsentViews,
    private readonly models: ReadModels,
    private readonly ledger: Ledger,
    private readonly vault: Vault,
    private readonly clock: Clock,
  ) {}

  /** Only the user is shown the agent's reason here. A reviewer sends `ReadConsentReason`, which is recorded. */
  async request(requestId: string, caller: Caller): Promise<RequestView> {
    const owner = await this.ownerOf(requestId, caller);
    const isUser = caller.principal.role === 'user';
    return this.ledger.read(owner.stream, (stream) => {
      const task = isAgent(caller) ? orThrow(unendedTask(stream, this.tasks.ref(caller.principal))) : undefined;
      const consent = this.get(stream, { requestId, as: isUser ? 'user' : undefined });
      const { taskId, ancestors } = consent.request;
      // An agent sees the requests of its own task and of those above and below it. No other seems to exist.
      if (task && !isWithin(task, taskId) && !ancestors.includes(task.taskId)) throw notFound(REQUEST_ID.subject);
      return this.views.request(stream, consent, owner, isUser, pageLanguageOf(caller));
    });
  }

  /** A user gets their own requests, and staff get the reviewers' queue. */
  requests(query: PageRequest & { readonly status?: RequestStatus }, caller: Caller): Promise<Page<RequestView>> {
    const { status } = query;
    const filter = { ...query, answer: status && ANSWERS[status], unexpired: status === 'pending' };
    return this.list(filter, caller, (stream, consent, owner) =>
      consent.status === (status ?? consent.status)
        ? this.views.request(stream, consent, owner, approverOf(caller) === 'user', pageLanguageOf(caller))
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
          ? this.views.grant(stream, consent, owner, pageLanguageOf(caller))
          : undefined,
    );
  }

  /** The read model only finds the requests. Their statuses come from their streams, so a page may come out short. */
  private async list<View>(
    filter: PageRequest & { readonly answer?: ConsentTables['consents']['answer']; readonly unexpired: boolean },
    caller: Caller,
    view: (stream: StreamView, consent: Consent, owner: TaskOwner) => View | undefined,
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

  ownerOf(requestId: string, caller: Caller): Promise<TaskOwner> {
    return this.tasks.owner(ownerOf(requestId, REQUEST_ID, caller), REQUEST_ID.subject);
  }

  get(stream: StreamView, ref: RequestRef): Consent {
    return orThrow(findConsent(stream, ref, this.serviceState.lastKnown) ?? notFound(REQUEST_ID.subject));
  }
}
