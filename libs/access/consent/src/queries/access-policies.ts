import { Injectable } from '@nestjs/common';
import { Directory, ServiceState } from '#context/directory';
import { type RolloutTarget, Policies, PolicyVersion } from '#context/policy';
import { ACCESS_POLICY } from '../domain/default-policy.js';
import type { AccessPolicy, Operation } from '../domain/policy.js';
import { CONSENT_RULES_VERSION, type ConsentFacts } from '../domain/task-permissions.js';
import { type Asker, type Explanation, PermissionTree, treeOf } from '../domain/tree.js';

export interface ExplainQuery extends Omit<Asker, 'roles'> {
  readonly node: string;
  readonly operation?: Operation;
}

/** The permission tree in force. */
@Injectable()
export class AccessPolicies {
  constructor(
    private readonly policies: Policies,
    private readonly serviceState: ServiceState,
    private readonly directory: Directory,
  ) {}

  get current(): PolicyVersion<AccessPolicy> {
    return this.policies.current(ACCESS_POLICY);
  }

  /** The tree that decides for the party, which is the candidate when its rollout covers them. */
  treeFor(party: RolloutTarget): PermissionTree {
    return treeOf(this.policies.current(ACCESS_POLICY, party));
  }

  /** The policy for showing a request or a grant, which must work with stale configuration so that it can be revoked. */
  lastKnown(party?: RolloutTarget): PolicyVersion<AccessPolicy> {
    return this.policies.lastKnown(ACCESS_POLICY, party);
  }

  /** The facts for a decision that can release data. Refuses while the service is paused or its configuration is stale. */
  facts(party: RolloutTarget): ConsentFacts {
    const policy = this.policies.current(ACCESS_POLICY, party);
    return { rules: CONSENT_RULES_VERSION, policy, voidBefore: this.serviceState.admit().voidBefore };
  }

  explain({ node, operation = 'read', ...asker }: ExplainQuery): Explanation & { readonly policyVersion: number } {
    const policy = this.policies.current(ACCESS_POLICY, { agentId: asker.agentId });
    const { roles } = this.directory.agent(asker.agentId);
    return { ...treeOf(policy).explain({ ...asker, roles }, node, operation), policyVersion: policy.version };
  }
}
