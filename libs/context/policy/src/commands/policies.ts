import { CommandHandler, type ICommandHandler } from '@nestjs/cqrs';
import { LedgerCommand } from '#core/features';
import { type PolicyMove, movePolicy } from '../domain/moves.js';
import {
  type PolicyKind,
  policySlice,
  PolicyVersion,
  publishDefaultPolicy,
  publishPolicy,
} from '../domain/versions.js';
import { Policies } from '../queries/policies.js';

export class PublishPolicy<Document extends object = object> extends LedgerCommand<
  { kind: PolicyKind<Document>; sections: NoInfer<Partial<Document>>; ifVersion?: readonly number[] },
  PolicyVersion<Document>
> {}

@CommandHandler(PublishPolicy)
export class PublishPolicyHandler implements ICommandHandler<PublishPolicy> {
  constructor(private readonly policies: Policies) {}

  execute({ input: { kind, sections, ifVersion }, caller }: PublishPolicy): Promise<PolicyVersion<object>> {
    return this.policies.followed.change(publishPolicy, { kind: kind.name, sections, ifVersion }, caller, (stream) =>
      this.policies.versionOf(stream.state(policySlice), kind),
    );
  }
}

export class PublishDefaultPolicy extends LedgerCommand<PolicyKind<object>> {}

@CommandHandler(PublishDefaultPolicy)
export class PublishDefaultPolicyHandler implements ICommandHandler<PublishDefaultPolicy> {
  constructor(private readonly policies: Policies) {}

  async execute({ input: { name, defaults }, caller }: PublishDefaultPolicy): Promise<void> {
    const { followed } = this.policies;
    // Look first, because deciding needs the archive and a process has to be able to start without it.
    await followed.refresh();
    if (!followed.lastKnown.has(name))
      await followed.change(publishDefaultPolicy, { kind: name, sections: defaults }, caller);
  }
}

/** Stages, withdraws or promotes a candidate, or rolls back to an earlier version. */
export class MovePolicy extends LedgerCommand<PolicyMove> {}

@CommandHandler(MovePolicy)
export class MovePolicyHandler implements ICommandHandler<MovePolicy> {
  constructor(private readonly policies: Policies) {}

  execute({ input, caller }: MovePolicy): Promise<void> {
    return this.policies.followed.change(movePolicy, input, caller);
  }
}
