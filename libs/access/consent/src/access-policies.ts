import { Injectable } from '@nestjs/common';
import { DEPLOYMENT_SUBJECT, Directory, Operations } from '#context/directory';
import type { Warrant } from '#context/identity';
import { Configuration, Ledger, type Origin } from '#core/ledger';
import { type Move, type Party, Policies, policySlice, PolicyVersion } from '#context/policy';
import { notFound, orThrow } from '#core/refusal';
import { Vault } from '#core/vault';
import { ACCESS_POLICY } from './domain/default-policy.js';
import { CONSENT_RULES_VERSION, type ConsentFacts } from './domain/judge.js';
import {
  changeAccessPolicy,
  faultOfSize,
  moveAccessPolicy,
  type PolicyChange,
  readPolicyContext,
  sealedChangeOf,
  traceOfChange,
} from './domain/policy-change.js';
import type { AccessPolicy, Operation } from './domain/policy.js';
import { type Asker, type Explanation, Tree, treeOf } from './domain/tree.js';

/** What the sealed context of a policy change is bound to. */
export const POLICY_CHANGE_BINDING = 'access policy change';
/** Of a larger change only the reason is sealed. Its commit holds the change anyway, and has to fit in an append. */
const MAX_SEALED_CHANGE_BYTES = 72 * 1024;

export interface Hypothesis extends Omit<Asker, 'roles'> {
  readonly node: string;
  readonly operation?: Operation;
}

/** The permission tree in force, and the way to change it. */
@Injectable()
export class AccessPolicies {
  constructor(
    private readonly policies: Policies,
    private readonly operations: Operations,
    private readonly directory: Directory,
    private readonly configuration: Configuration,
    private readonly vault: Vault,
    private readonly ledger: Ledger,
  ) {}

  get current(): PolicyVersion<AccessPolicy> {
    return this.policies.current(ACCESS_POLICY);
  }

  /** The tree that decides for the party, which is the candidate when its rollout covers them. */
  treeFor(party: Party): Tree {
    return treeOf(this.policies.current(ACCESS_POLICY, party));
  }

  /** For showing a request or a grant, which has to work with stale configuration so that it can be revoked. */
  lastKnown(party?: Party): PolicyVersion<AccessPolicy> {
    return this.policies.lastKnown(ACCESS_POLICY, party);
  }

  /** For a decision that can release data. Refuses while the service is paused or its configuration is stale. */
  facts(party: Party): ConsentFacts {
    const policy = this.policies.current(ACCESS_POLICY, party);
    return { rules: CONSENT_RULES_VERSION, policy, voidBefore: this.operations.admit().voidBefore };
  }

  async change(change: PolicyChange, reason: string | undefined, origin: Origin): Promise<PolicyVersion<AccessPolicy>> {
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

  async move(move: Move, origin: Origin): Promise<void> {
    const key = await this.vault.get(DEPLOYMENT_SUBJECT);
    const sealedContext = key.seal(JSON.stringify({ ...move, document: undefined }), POLICY_CHANGE_BINDING);
    const input = { ...move, sealedContext };
    await this.ledger.transact({ stream: policySlice.streams, decider: moveAccessPolicy, input, origin });
    await this.configuration.refresh();
  }

  /** The change that made a version, with its author's reason. That the caller saw it is appended first. */
  async context(version: number, reason: string, origin: Origin, warrant: Warrant): Promise<object> {
    await warrant(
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

  explain({ node, operation = 'read', ...asker }: Hypothesis): Explanation & { readonly policyVersion: number } {
    const policy = this.policies.current(ACCESS_POLICY, { agentId: asker.agentId });
    const { roles } = this.directory.agent(asker.agentId);
    return { ...treeOf(policy).explain({ ...asker, roles }, node, operation), policyVersion: policy.version };
  }
}
