import { CommandHandler, type ICommandHandler } from '@nestjs/cqrs';
import {
  type AgentCaller,
  type Caller,
  Factors,
  ownerOf,
  pageLanguageOf,
  type Proof,
  type UserCaller,
} from '#context/identity';
import { TaskContext } from '#context/tasks';
import { LedgerCommand } from '#core/features';
import { Ledger } from '#core/ledger';
import { notFound, orThrow } from '#core/refusal';
import { lastDays } from '../dates.js';
import {
  approveRequest,
  declineRequest,
  draftGrant,
  type GrantChoice,
  readRequestReason,
  revokeGrant,
} from '../domain/answers.js';
import { GRANT_ID, rawWant } from '../domain/events.js';
import { fieldsOf } from '../domain/fields.js';
import type { Operation } from '../domain/policy.js';
import { type Withheld, withheldOf } from '../domain/refusal-messages.js';
import { AccessPolicies } from '../queries/access-policies.js';
import { actingTask } from '../queries/acting-task.js';
import {
  ConsentViews,
  type GrantView,
  type PendingConsent,
  pendingConsentOf,
  type RequestView,
} from '../queries/consent-views.js';
import { approverOf, Consents } from '../queries/consents.js';
import { AccessAuthorizer } from './authorizer.js';
import type { READ_STATUSES } from './reads.js';

export interface ConsentToRequest {
  readonly fields: readonly string[];
  readonly operation?: Operation;
  readonly reason: string;
  readonly days?: number;
}

export interface ConsentRequestResult extends PendingConsent {
  readonly status: (typeof READ_STATUSES)[number];
  readonly allowed: readonly string[];
  readonly withheld: readonly Withheld[];
}

/** Asks for consent ahead of any use. Nothing is released, and no grant is used. */
export class RequestConsent extends LedgerCommand<ConsentToRequest, ConsentRequestResult, AgentCaller> {}

@CommandHandler(RequestConsent)
export class RequestConsentHandler implements ICommandHandler<RequestConsent> {
  constructor(
    private readonly authorizer: AccessAuthorizer,
    private readonly tasks: TaskContext,
    private readonly policies: AccessPolicies,
  ) {}

  async execute({ input: request, caller }: RequestConsent): Promise<ConsentRequestResult> {
    const { operation, reason, days } = request;
    const task = await actingTask(this.tasks, caller);
    const fields = fieldsOf(request.fields, this.policies.treeFor(task.party));
    const wants = fields.map((field) => rawWant(field, operation));
    const { denied, waiting, requests } = await this.authorizer.authorize(task, {
      via: 'check',
      asksOnly: true,
      reason,
      sent: request,
      subject: (time) => ({ wants, range: days === undefined ? {} : lastDays(days, time) }),
    });
    const unavailable = new Set([...denied, ...waiting].map(({ field }) => field));
    const allowed = fields.filter((field) => !unavailable.has(field));
    return {
      status: waiting.length > 0 ? 'needs_consent' : allowed.length > 0 ? 'ok' : 'rejected',
      allowed,
      withheld: denied.map(withheldOf),
      ...pendingConsentOf(requests),
    };
  }
}

export class ApproveConsent extends LedgerCommand<
  { requestId: string; choice: GrantChoice; proof?: Proof },
  GrantView,
  Caller
> {}

@CommandHandler(ApproveConsent)
export class ApproveConsentHandler implements ICommandHandler<ApproveConsent> {
  constructor(
    private readonly consents: Consents,
    private readonly views: ConsentViews,
    private readonly policies: AccessPolicies,
    private readonly factors: Factors,
    private readonly ledger: Ledger,
  ) {}

  async execute({ input: { requestId, choice, proof }, caller }: ApproveConsent): Promise<GrantView> {
    const owner = await this.consents.ownerOf(requestId, caller);
    const ref = { requestId, as: approverOf(caller) };
    const { agentId } = await this.ledger.read(
      owner.stream,
      (stream) => this.consents.get(stream, ref).request.recipient,
    );
    const approval = { ...ref, choice, facts: this.policies.facts({ userKey: owner.userKey, agentId }) };
    // The grant is drafted before the factor is checked, so that a doomed approval costs the user no attempt or code.
    const isNew = await this.ledger.read(owner.stream, (stream) => orThrow(draftGrant(stream, approval)) !== undefined);
    const subject = { action: 'approve_consent', id: requestId, ...choice } as const;
    const factor =
      isNew && approval.as === 'user' ? await this.factors.verify(proof, caller as UserCaller, subject) : undefined;
    const command = { stream: owner.stream, decider: approveRequest, input: { ...approval, factor }, origin: caller };
    return this.ledger.transact(command, (stream) =>
      orThrow(this.views.grant(stream, this.consents.get(stream, approval), owner) ?? notFound(GRANT_ID.subject)),
    );
  }
}

export class DeclineConsent extends LedgerCommand<{ requestId: string }, RequestView, Caller> {}

@CommandHandler(DeclineConsent)
export class DeclineConsentHandler implements ICommandHandler<DeclineConsent> {
  constructor(
    private readonly consents: Consents,
    private readonly views: ConsentViews,
    private readonly ledger: Ledger,
  ) {}

  async execute({ input: { requestId }, caller }: DeclineConsent): Promise<RequestView> {
    const owner = await this.consents.ownerOf(requestId, caller);
    const input = { requestId, as: approverOf(caller) };
    return this.ledger.transact({ stream: owner.stream, decider: declineRequest, input, origin: caller }, (stream) =>
      this.views.request(stream, this.consents.get(stream, input), owner, input.as === 'user'),
    );
  }
}

export class RevokeGrant extends LedgerCommand<{ grantId: string }, void, Caller> {}

@CommandHandler(RevokeGrant)
export class RevokeGrantHandler implements ICommandHandler<RevokeGrant> {
  constructor(
    private readonly tasks: TaskContext,
    private readonly ledger: Ledger,
  ) {}

  async execute({ input: { grantId }, caller }: RevokeGrant): Promise<void> {
    const { stream } = await this.tasks.owner(ownerOf(grantId, GRANT_ID, caller), GRANT_ID.subject);
    const input = { grantId, as: approverOf(caller) };
    await this.ledger.transact({ stream, decider: revokeGrant, input, origin: caller });
  }
}

/** Shows a reviewer a request with the agent's sealed reason, and records that they saw it. */
export class ReadConsentReason extends LedgerCommand<{ requestId: string }, RequestView, Caller> {}

@CommandHandler(ReadConsentReason)
export class ReadConsentReasonHandler implements ICommandHandler<ReadConsentReason> {
  constructor(
    private readonly consents: Consents,
    private readonly views: ConsentViews,
    private readonly ledger: Ledger,
  ) {}

  async execute({ input: { requestId }, caller }: ReadConsentReason): Promise<RequestView> {
    const owner = await this.consents.ownerOf(requestId, caller);
    const input = { requestId, as: approverOf(caller) };
    return this.ledger.transact({ stream: owner.stream, decider: readRequestReason, input, origin: caller }, (stream) =>
      this.views.request(stream, this.consents.get(stream, input), owner, true, pageLanguageOf(caller)),
    );
  }
}
