import { Injectable } from '@nestjs/common';
import { Configuration, type Followed, type Immutable, type Origin, systemOrigin } from '#ledger';
import { unavailable } from '#refusal';
import {
  type PoliciesInForce,
  policySlice,
  PolicyVersion,
  publishDefaultPolicy,
  publishPolicy,
} from './domain/versions.js';

export interface PolicyKind<Document extends object> {
  readonly name: string;
  readonly defaults: Document;
}

@Injectable()
export class Policies {
  private readonly followed: Followed<PoliciesInForce>;

  constructor(configuration: Configuration) {
    this.followed = configuration.follow(policySlice);
  }

  current<Document extends object>(kind: PolicyKind<Document>): PolicyVersion<Document> {
    return versionOf(this.followed.current, kind);
  }

  /** For what must work with stale configuration. Never for a decision. */
  lastKnown<Document extends object>(kind: PolicyKind<Document>): PolicyVersion<Document> {
    return versionOf(this.followed.lastKnown, kind);
  }

  publish<Document extends object>(
    kind: PolicyKind<Document>,
    sections: Partial<Document>,
    ifVersion: readonly number[] | undefined,
    origin: Origin,
  ): Promise<PolicyVersion<Document>> {
    const publication = { kind: kind.name, sections, ifVersion };
    return this.followed.change(publishPolicy, publication, origin, (stream) =>
      versionOf(stream.state(policySlice), kind),
    );
  }

  publishDefaults({ name, defaults }: PolicyKind<object>): Promise<void> {
    return this.followed.change(publishDefaultPolicy, { kind: name, sections: defaults }, systemOrigin('init'));
  }
}

function versionOf<Document extends object>(
  policies: Immutable<PoliciesInForce>,
  { name }: PolicyKind<Document>,
): PolicyVersion<Document> {
  const policy = policies.get(name);
  if (!policy) throw unavailable('policy_missing', `No ${name} policy is in force.`);
  return new PolicyVersion(policy.version, policy.document as Document);
}
