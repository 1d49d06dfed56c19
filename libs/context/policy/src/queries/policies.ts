import { Injectable } from '@nestjs/common';
import { Configuration, type Followed, type Immutable } from '#core/ledger';
import { noPolicy } from '../domain/moves.js';
import { isInRollout, type RolloutTarget } from '../domain/rollout.js';
import { type PoliciesInForce, type PolicyKind, policySlice, PolicyVersion } from '../domain/versions.js';

@Injectable()
export class Policies {
  readonly followed: Followed<PoliciesInForce>;
  /** By document. Decisions share one `PolicyVersion`, and so share its compiled form. */
  private readonly versions = new WeakMap<object, PolicyVersion<object>>();

  constructor(configuration: Configuration) {
    this.followed = configuration.follow(policySlice);
  }

  /** The version in force, or the candidate when its rollout covers the target. */
  current<Document extends object>(kind: PolicyKind<Document>, target?: RolloutTarget): PolicyVersion<Document> {
    return this.versionOf(this.followed.current, kind, target);
  }

  /** Like `current`, but does not refuse when the configuration is stale, so no decision may use it. */
  lastKnown<Document extends object>(kind: PolicyKind<Document>, target?: RolloutTarget): PolicyVersion<Document> {
    return this.versionOf(this.followed.lastKnown, kind, target);
  }

  versionOf<Document extends object>(
    policies: Immutable<PoliciesInForce>,
    { name }: PolicyKind<Document>,
    target?: RolloutTarget,
  ): PolicyVersion<Document> {
    const state = policies.get(name);
    if (!state) throw noPolicy(name);
    const { candidate } = state;
    const isCovered = target && candidate?.rollout && isInRollout(candidate.rollout, state.version, target);
    const { version, document } = isCovered ? candidate : state;
    if (!this.versions.has(document)) this.versions.set(document, new PolicyVersion(version, document));
    return this.versions.get(document) as PolicyVersion<Document>;
  }
}
