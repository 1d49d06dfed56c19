import { CommandBus, CommandHandler, type ICommandHandler } from '@nestjs/cqrs';
import { ChangeAccessPolicy, MoveAccessPolicy } from '#access/consent';
import { Directory } from '#context/directory';
import { type PolicyMove, MovePolicy, PublishPolicy, type Rollout } from '#context/policy';
import { LedgerCommand } from '#core/features';
import { Refusal } from '#core/refusal';
import { getVersion, type PolicyStatus, PolicyVersions, validDraft } from '../queries/policy-versions.js';
import { POLICY_TESTERS, type TriedKind } from '../policy-testers.js';

interface PolicyChange {
  readonly kind: TriedKind;
  /** Refuse unless one of these versions is in force. */
  readonly ifVersion?: readonly number[];
}

interface Staging extends PolicyChange {
  /** Each replaces its namesake in the version in force. Without them, the candidate stays as it is. */
  readonly sections?: object;
  /** Without one, the candidate runs in shadow. */
  readonly rollout?: Partial<Rollout>;
}

/** Puts a draft in force for everyone at once. */
export class ApplyPolicyDraft extends LedgerCommand<PolicyChange & { sections: object }, PolicyStatus> {}

@CommandHandler(ApplyPolicyDraft)
export class ApplyPolicyDraftHandler implements ICommandHandler<ApplyPolicyDraft> {
  constructor(
    private readonly versions: PolicyVersions,
    private readonly commands: CommandBus,
  ) {}

  async execute({ input: { kind, sections, ifVersion }, caller }: ApplyPolicyDraft): Promise<PolicyStatus> {
    if (kind === 'access')
      await this.commands.execute(new ChangeAccessPolicy({ replace: sections, ifVersion }, caller));
    else
      await this.commands.execute(new PublishPolicy({ kind: POLICY_TESTERS[kind].kind, sections, ifVersion }, caller));
    return this.versions.status(kind);
  }
}

/** Sends a step, such as promoting or withdrawing the candidate, to the feature that records that kind of policy. */
export class TakePolicyStep extends LedgerCommand<PolicyChange & PolicyMove, PolicyStatus> {}

@CommandHandler(TakePolicyStep)
export class TakePolicyStepHandler implements ICommandHandler<TakePolicyStep> {
  constructor(
    private readonly versions: PolicyVersions,
    private readonly commands: CommandBus,
  ) {}

  async execute({ input, caller }: TakePolicyStep): Promise<PolicyStatus> {
    await this.commands.execute(
      input.kind === 'access' ? new MoveAccessPolicy(input, caller) : new MovePolicy(input, caller),
    );
    return this.versions.status(input.kind);
  }
}

/** Puts a draft on trial, or changes whom the candidate decides for. */
export class StagePolicy extends LedgerCommand<Staging, PolicyStatus> {}

@CommandHandler(StagePolicy)
export class StagePolicyHandler implements ICommandHandler<StagePolicy> {
  constructor(
    private readonly versions: PolicyVersions,
    private readonly directory: Directory,
    private readonly commands: CommandBus,
  ) {}

  async execute({ input: { kind, sections, rollout: chosen, ifVersion }, caller }: StagePolicy): Promise<PolicyStatus> {
    const rollout = chosen && this.rolloutOf(chosen);
    const { inForce } = await this.versions.read(kind);
    const document = sections && validDraft(kind, inForce, sections);
    // The draft takes the sections that it lacks from this version, so it may not land on a later one.
    const expected = ifVersion?.filter((version) => version === inForce.version) ?? [inForce.version];
    return this.commands.execute(
      new TakePolicyStep({ kind, action: 'stage', document, rollout, ifVersion: expected }, caller),
    );
  }

  /** A misspelt agent would make a trial that never runs, and looks as if it had passed. */
  private rolloutOf({ agents = [], percent = 0 }: Partial<Rollout>): Rollout {
    const unknown = agents.find((agentId) => !this.directory.agents.current.has(agentId));
    if (unknown !== undefined) throw new Refusal('unprocessable', 'agent_unknown', `There is no agent ${unknown}.`);
    if (agents.length === 0 && percent === 0)
      throw new Refusal('invalid', 'empty_rollout', 'The rollout covers nobody. For shadow, leave it out.');
    return { agents: [...new Set(agents)], percent };
  }
}

/** Puts everyone under that version's rules, which also ends a trial. */
export class RollBackPolicy extends LedgerCommand<PolicyChange & { version: number }, PolicyStatus> {}

@CommandHandler(RollBackPolicy)
export class RollBackPolicyHandler implements ICommandHandler<RollBackPolicy> {
  constructor(
    private readonly versions: PolicyVersions,
    private readonly commands: CommandBus,
  ) {}

  async execute({ input: { kind, version, ifVersion }, caller }: RollBackPolicy): Promise<PolicyStatus> {
    const { document, statusChanges } = getVersion((await this.versions.read(kind)).history, kind, version);
    if (!statusChanges.some(({ status }) => status === 'in_force'))
      throw new Refusal('conflict', 'never_in_force', `Version ${version} was never in force, so it is no way back.`);
    return this.commands.execute(
      new TakePolicyStep({ kind, action: 'roll_back', version, document, ifVersion }, caller),
    );
  }
}
