import { CommandHandler, type ICommandHandler } from '@nestjs/cqrs';
import { DEPLOYMENT_SUBJECT } from '#context/directory';
import type { UnsealingCheck } from '#context/identity';
import { Configuration, Ledger } from '#core/ledger';
import { type PolicyMove, policySlice, PolicyVersion } from '#context/policy';
import { LedgerCommand } from '#core/features';
import { notFound, orThrow } from '#core/refusal';
import { Vault } from '#core/vault';
import { ACCESS_POLICY } from '../domain/default-policy.js';
import {
  changeAccessPolicy,
  faultOfSize,
  moveAccessPolicy,
  POLICY_CHANGE_BINDING,
  type PolicyChange,
  readPolicyContext,
  sealedChangeOf,
  traceOfChange,
} from '../domain/policy-change.js';
import type { AccessPolicy } from '../domain/policy.js';

/** A larger change has only its reason sealed, because its commit holds the change anyway and must fit in an append. */
const MAX_SEALED_CHANGE_BYTES = 72 * 1024;

export class ChangeAccessPolicy extends LedgerCommand<
  PolicyChange & { reason?: string },
  PolicyVersion<AccessPolicy>
> {}

@CommandHandler(ChangeAccessPolicy)
export class ChangeAccessPolicyHandler implements ICommandHandler<ChangeAccessPolicy> {
  constructor(
    private readonly configuration: Configuration,
    private readonly vault: Vault,
    private readonly ledger: Ledger,
  ) {}

  async execute({
    input: { reason, ...change },
    caller: origin,
  }: ChangeAccessPolicy): Promise<PolicyVersion<AccessPolicy>> {
    const key = await this.vault.get(DEPLOYMENT_SUBJECT);
    const fault = faultOfSize({ nodes: {}, purposes: {}, ...change.replace, ...change.put });
    if (fault) throw fault;
    const whole = JSON.stringify({ reason, ...change });
    const context = Buffer.byteLength(whole) > MAX_SEALED_CHANGE_BYTES ? JSON.stringify({ reason }) : whole;
    const input = { ...change, sealedContext: key.seal(context, POLICY_CHANGE_BINDING) };
    const command = { stream: policySlice.streams, decider: changeAccessPolicy, input, origin };
    const published = await this.ledger.transact(command, (stream) => {
      const { version = 0, document = {} } = stream.state(policySlice).get(ACCESS_POLICY.name) ?? {};
      return new PolicyVersion(version, document as AccessPolicy);
    });
    await this.configuration.refresh();
    return published;
  }
}

/** Stages, promotes, withdraws or rolls back a version of the permission tree. */
export class MoveAccessPolicy extends LedgerCommand<PolicyMove> {}

@CommandHandler(MoveAccessPolicy)
export class MoveAccessPolicyHandler implements ICommandHandler<MoveAccessPolicy> {
  constructor(
    private readonly configuration: Configuration,
    private readonly vault: Vault,
    private readonly ledger: Ledger,
  ) {}

  async execute({ input: move, caller: origin }: MoveAccessPolicy): Promise<void> {
    const key = await this.vault.get(DEPLOYMENT_SUBJECT);
    const sealedContext = key.seal(JSON.stringify({ ...move, document: undefined }), POLICY_CHANGE_BINDING);
    const input = { ...move, sealedContext };
    await this.ledger.transact({ stream: policySlice.streams, decider: moveAccessPolicy, input, origin });
    await this.configuration.refresh();
  }
}

/** Opens the change that made a version, with its author's reason, after recording that the caller saw it. */
export class ReadPolicyContext extends LedgerCommand<
  { version: number; reason: string; checkUnsealed: UnsealingCheck },
  object
> {}

@CommandHandler(ReadPolicyContext)
export class ReadPolicyContextHandler implements ICommandHandler<ReadPolicyContext> {
  constructor(
    private readonly vault: Vault,
    private readonly ledger: Ledger,
  ) {}

  async execute({ input: { version, reason, checkUnsealed }, caller: origin }: ReadPolicyContext): Promise<object> {
    await checkUnsealed(
      await this.ledger.read(policySlice.streams, (stream) =>
        orThrow(traceOfChange(stream, version) ?? notFound('policy_change')),
      ),
    );
    const key = await this.vault.get(DEPLOYMENT_SUBJECT);
    const input = { version, sealedReason: key.seal(reason, `opened access policy ${version}`) };
    const command = { stream: policySlice.streams, decider: readPolicyContext, input, origin };
    const sealed = await this.ledger.transact(command, (stream) => sealedChangeOf(stream, version) ?? '');
    return JSON.parse(key.open(sealed, POLICY_CHANGE_BINDING)) as object;
  }
}
