import { CommandHandler, type ICommandHandler } from '@nestjs/cqrs';
import { Deployment, Directory, Users } from '#context/directory';
import { type Caller, Factors, ownerOf, type Proof, type UserCaller } from '#context/identity';
import { type Idempotent, Ledger } from '#core/ledger';
import { scopedKey, TaskContext } from '#context/tasks';
import { LedgerCommand } from '#core/features';
import { MANDATE_ID } from '../domain/ids.js';
import { endMandate, getMandate, grantMandate, type MandateTerms, proposeMandate } from '../domain/mandates.js';
import { PaymentPresenter } from '../queries/payment-presenter.js';
import type { MandateView } from '../queries/views.js';
import { fingerprintOf } from './fingerprint.js';
import { type Parties, PartyFinder } from './parties.js';

export interface MandateRequest extends Omit<MandateTerms, 'agentId'>, Partial<Parties> {
  readonly description?: string;
}

export class ProposeMandate extends LedgerCommand<
  { request: MandateRequest; idempotencyKey: string },
  Idempotent<MandateView>,
  Caller
> {}

@CommandHandler(ProposeMandate)
export class ProposeMandateHandler implements ICommandHandler<ProposeMandate> {
  constructor(
    private readonly parties: PartyFinder,
    private readonly tasks: TaskContext,
    private readonly directory: Directory,
    private readonly deployment: Deployment,
    private readonly ledger: Ledger,
    private readonly presenter: PaymentPresenter,
  ) {}

  async execute({ input: { request, idempotencyKey }, caller }: ProposeMandate): Promise<Idempotent<MandateView>> {
    const { currency, maxPerPaymentMinor, budgetMinor, period, maxCount, expiresAt, description } = request;
    const parties = await this.parties.of(request, caller);
    const { userKey, stream, key } = parties.user;
    // The user must be shown who they are agreeing to, so every party has to exist already.
    const agentId = this.directory.agent(parties.agentId).id;
    const merchantIds = request.merchantIds.map((id) => this.directory.merchant(id).id);
    const terms = { agentId, merchantIds, currency, maxPerPaymentMinor, budgetMinor, period, maxCount, expiresAt };
    const mandateId = this.deployment.idFor(MANDATE_ID.prefix, userKey, scopedKey(caller, idempotencyKey));
    const sealedDescription = description === undefined ? undefined : key.seal(description, mandateId);
    const fingerprint = fingerprintOf(key, [terms, description]);
    const input = { mandateId, fingerprint, terms, sealedDescription, task: this.tasks.claimOf(caller) };
    return this.ledger.transact({ stream, decider: proposeMandate, input, origin: caller }, (view, events) => ({
      result: this.presenter.mandate(view, getMandate(view, mandateId)),
      replayed: events.length === 0,
    }));
  }
}

export class GrantMandate extends LedgerCommand<{ mandateId: string; proof?: Proof }, MandateView, UserCaller> {}

@CommandHandler(GrantMandate)
export class GrantMandateHandler implements ICommandHandler<GrantMandate> {
  constructor(
    private readonly users: Users,
    private readonly factors: Factors,
    private readonly ledger: Ledger,
    private readonly presenter: PaymentPresenter,
  ) {}

  async execute({ input: { mandateId, proof }, caller }: GrantMandate): Promise<MandateView> {
    const { stream, key } = await this.users.byKey(ownerOf(mandateId, MANDATE_ID, caller));
    const { terms } = await this.ledger.read(stream, (view) => getMandate(view, mandateId));
    const { currency, merchantIds, maxPerPaymentMinor, budgetMinor } = terms;
    const shown = { id: mandateId, currency, merchantIds, maxPerPaymentMinor, budgetMinor };
    const input = {
      mandateId,
      factor: await this.factors.verify(proof, caller, { action: 'grant_mandate', ...shown }),
    };
    return this.ledger.transact({ stream, decider: grantMandate, input, origin: caller }, (view) =>
      this.presenter.mandate(view, getMandate(view, mandateId), key),
    );
  }
}

export class EndMandate extends LedgerCommand<{ mandateId: string }, MandateView, Caller> {}

@CommandHandler(EndMandate)
export class EndMandateHandler implements ICommandHandler<EndMandate> {
  constructor(
    private readonly users: Users,
    private readonly ledger: Ledger,
    private readonly presenter: PaymentPresenter,
  ) {}

  async execute({ input: { mandateId }, caller }: EndMandate): Promise<MandateView> {
    const { stream } = await this.users.byKey(ownerOf(mandateId, MANDATE_ID, caller), 'mandate');
    return this.ledger.transact({ stream, decider: endMandate, input: { mandateId }, origin: caller }, (view) =>
      this.presenter.mandate(view, getMandate(view, mandateId)),
    );
  }
}
