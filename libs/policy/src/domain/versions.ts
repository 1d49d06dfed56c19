import type { Decider, ForeignEvent, Slice } from '#ledger';
import { Refusal } from '#refusal';

/** A published document. This lib keeps its versions; the lib that owns its `kind` knows what it says. */
export class PolicyVersion<Document> {
  constructor(
    readonly version: number,
    readonly document: Document,
  ) {}

  /** A commit names the version that it was decided under. The document is already in the log. */
  toJSON(): number {
    return this.version;
  }
}

interface PolicyPublished {
  readonly type: 'PolicyPublished';
  readonly kind: string;
  readonly version: number;
  readonly document: object;
}

export type PoliciesInForce = Map<string, { version: number; document: object }>;

export const policySlice: Slice<PoliciesInForce, PolicyPublished | ForeignEvent> = {
  name: 'policy',
  version: 1,
  streams: 'org-policy',
  initial: () => new Map(),
  evolve(policies, event) {
    if (event.type === 'PolicyPublished')
      policies.set(event.kind, { version: event.version, document: event.document });
  },
};

export interface Publication {
  readonly kind: string;
  /** Each replaces the section of its name. Those left out stay as they are. */
  readonly sections: object;
  /** The versions that the author was prepared to replace. */
  readonly ifVersion?: readonly number[];
}

export const publishPolicy: Decider<Publication, PolicyPublished> = {
  name: 'PublishPolicy',
  decide(stream, { kind, sections, ifVersion }) {
    const { version = 0, document: inForce } = stream.state(policySlice).get(kind) ?? {};
    if (ifVersion && !ifVersion.includes(version)) {
      return new Refusal(
        'outdated',
        'policy_changed',
        `The policy is now at version ${version}. Read it again before changing it.`,
      );
    }
    const document = { ...inForce, ...sections };
    if (JSON.stringify(document) === JSON.stringify(inForce)) return [];
    return [{ type: 'PolicyPublished', kind, version: version + 1, document }];
  },
};

/** Defaults go into the log like any other version, so a later release's defaults cannot change a past decision. */
export const publishDefaultPolicy: Decider<Omit<Publication, 'ifVersion'>, PolicyPublished> = {
  name: 'PublishDefaultPolicy',
  decide: (stream, publication) =>
    stream.state(policySlice).has(publication.kind) ? [] : publishPolicy.decide(stream, publication),
};
