import type { Decider, Immutable, Slice, StreamView } from '#core/ledger';
import { Refusal } from '#core/refusal';
import type { Rollout } from './rollout.js';

export interface PolicyKind<Document extends object> {
  readonly name: string;
  readonly defaults: Document;
}

/** A published document. This lib keeps its versions; the lib that owns its `kind` knows what it says. */
export class PolicyVersion<Document> {
  readonly #compiled = new Map<unknown, unknown>();

  constructor(
    readonly version: number,
    readonly document: Document,
  ) {}

  /**
   * The result of `compile`, which runs once for this version, so that no decision pays for compiling a large policy.
   */
  compiled<Form>(compile: (document: Document) => Form): Form {
    if (!this.#compiled.has(compile)) this.#compiled.set(compile, compile(this.document));
    return this.#compiled.get(compile) as Form;
  }

  /** A commit names the version that it was decided under. The document is already in the log. */
  toJSON(): number {
    return this.version;
  }
}

type About<Type extends string, Fields = unknown> = Readonly<{ type: Type; kind: string; version: number } & Fields>;

export type VersionEvent =
  /** The version is now in force for everyone. `restores` names the version that a rollback went back to. */
  | About<'PolicyPublished', { document: object; restores?: number }>
  /** The version is now the candidate, in shadow. */
  | About<'PolicyStaged', { document: object }>
  /** Without a rollout, the candidate is back in shadow. */
  | About<'PolicyRolloutSet', { rollout?: Rollout }>
  | About<'PolicyWithdrawn'>;

/** A version on trial beside the one in force. A kind has at most one. */
interface Candidate {
  version: number;
  document: object;
  rollout?: Rollout;
}

export interface PolicyState {
  version: number;
  document: object;
  /** The highest version number so far. A withdrawn candidate's number is not reused, since commits may name it. */
  latest: number;
  candidate?: Candidate;
}

export type PoliciesInForce = Map<string, PolicyState>;

export const policySlice: Slice<PoliciesInForce, VersionEvent> = {
  name: 'policy',
  version: 2,
  streams: 'org-policy',
  initial: () => new Map(),
  evolve(policies, event) {
    const state = policies.get(event.kind);
    const { version } = event;
    switch (event.type) {
      case 'PolicyPublished':
        policies.set(event.kind, { version, document: event.document, latest: version });
        break;
      case 'PolicyStaged':
        if (state) Object.assign(state, { latest: version, candidate: { version, document: event.document } });
        break;
      case 'PolicyRolloutSet':
        if (state?.candidate) state.candidate.rollout = event.rollout;
        break;
      case 'PolicyWithdrawn':
        if (state) state.candidate = undefined;
    }
  },
};

/** A commit holds a policy twice, as the command's input and as its event, and has to fit in an append. */
const MAX_POLICY_BYTES = 360_000;

interface Publication {
  readonly kind: string;
  /** Each section replaces the one of the same name. Omitted sections stay as they are. */
  readonly sections: object;
  /** The versions that the author was prepared to replace. */
  readonly ifVersion?: readonly number[];
}

export function faultOfPrecondition(
  stream: StreamView,
  { kind, ifVersion }: Omit<Publication, 'sections'>,
): Refusal | undefined {
  const version = stream.state(policySlice).get(kind)?.version ?? 0;
  if (!ifVersion || ifVersion.includes(version)) return undefined;
  const message = `The policy is now at version ${version}. Read it again before changing it.`;
  return new Refusal('outdated', 'policy_changed', message);
}

export function withdrawal(kind: string, state: Immutable<PolicyState> | undefined): VersionEvent[] {
  return state?.candidate ? [{ type: 'PolicyWithdrawn', kind, version: state.candidate.version }] : [];
}

/** Publishing withdraws any candidate, or the users in its rollout would miss a change that may be urgent. */
export const publishPolicy: Decider<Publication, VersionEvent> = {
  name: 'PublishPolicy',
  decide(stream, publication) {
    const fault = faultOfPrecondition(stream, publication);
    if (fault) return fault;
    const { kind, sections } = publication;
    const state = stream.state(policySlice).get(kind);
    const document = { ...state?.document, ...sections };
    if (JSON.stringify(document) === JSON.stringify(state?.document)) return [];
    if (new TextEncoder().encode(JSON.stringify(document)).length > MAX_POLICY_BYTES)
      return new Refusal('too_large', 'policy_too_large', `A policy may have ${MAX_POLICY_BYTES} bytes of JSON.`);
    const version = (state?.latest ?? 0) + 1;
    return [...withdrawal(kind, state), { type: 'PolicyPublished', kind, version, document }];
  },
};

/** Defaults go into the log like any other version, so a later release's defaults cannot change a past decision. */
export const publishDefaultPolicy: Decider<Omit<Publication, 'ifVersion'>, VersionEvent> = {
  name: 'PublishDefaultPolicy',
  decide: (stream, publication) =>
    stream.state(policySlice).has(publication.kind) ? [] : publishPolicy.decide(stream, publication),
};
