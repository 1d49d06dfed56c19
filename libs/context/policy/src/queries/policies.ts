import { Injectable } from '@nestjs/common';
import { Configuration, type Followed, type Immutable } from '#core/ledger';
import { noPolicy } from '../domain/moves.js';
import { isInRollout, type Party } from '../domain/rollout.js';
import { type PoliciesInForce, type PolicyKind, policySlice, PolicyVersion } from '../domain/versions.js';

@Injectable()
export class Policies {
  readonly followed: Followed<PoliciesInForce>;
  /** By document. Decisions share one `PolicyVersion`, and so share its compiled form. */
  private readonly versions = new WeakMap<object, PolicyVersion<object>>();

  constructor(configuration: Configuration) {
    this.followed = configuration.follow(policySlice);
  }

  /** The version in force, or the candidate when its rollout covers the party. */
  current<Document extends object>(kind: PolicyKind<Document>, party?: Party): PolicyVersion<Document> {
    return this.versionOf(this.followed.current, kind, party);
  }

  /** Like `current`, but does not refuse when the configuration is stale, so no decision may use it. */
  lastKnown<Document extends object>(kind: PolicyKind<Document>, party?: Party): PolicyVersion<Document> {
    return this.versionOf(this.followed.lastKnown, kind, party);
  }

  versionOf<Document extends object>(
    policies: Immutable<PoliciesInForce>,
    { name }: PolicyKind<Document>,
    party?: Party,
  ): PolicyVersion<Document> {
    const standing = policies.get(name);
    if (!standing) throw noPolicy(name);
    const { candidate } = standing;
    const isCovered = party && candidate?.rollout && isInRollout(candidate.rollout, standing.version, party);
    const { version, document } = isCovered ? candidate : standing;
    if (!this.versions.has(document)) this.versions.set(document, new PolicyVersion(version, document));
    return this.versions.get(document) as PolicyVersion<Document>;
  }
}
