import type { Decider, DomainEvent, Slice, StreamView } from '#core/ledger';
import {
  invalidPolicy,
  isSame,
  type PolicyMove,
  movePolicy,
  policySlice,
  publishPolicy,
  type VersionEvent,
} from '#context/policy';
import { notFound, Refusal } from '#core/refusal';
import { ACCESS_POLICY } from './default-policy.js';
import { type AccessPolicy, faultsOfPolicy, type Rule } from './policy.js';

/** Each version is one event, which has to fit in an append. */
const MAX_POLICY_CHARACTERS = 120_000;

export interface PolicyChange {
  /** Each section replaces its namesake whole. */
  readonly replace?: Partial<AccessPolicy>;
  /** Each node or purpose replaces its namesake, or is added. */
  readonly put?: Partial<AccessPolicy>;
  readonly remove?: { readonly nodes?: readonly string[]; readonly purposes?: readonly string[] };
  readonly ifVersion?: readonly number[];
}

export type PolicyEvent =
  | {
      readonly type: 'AccessPolicyChanged';
      readonly version: number;
      readonly nodes: readonly string[];
      readonly purposes: readonly string[];
      /** The change as it was sent and its author's reason, under the deployment's key. */
      readonly sealedContext: string;
    }
  | { readonly type: 'OverrideSet' | 'OverrideRemoved' | 'OverrideStaged'; readonly node: string; readonly rule: Rule }
  | { readonly type: 'PolicyContextRead'; readonly version: number; readonly sealedReason: string };

const changeKey = (version: number): string => `access policy ${version}`;

/** This slice has no state. It only indexes each change under its version, so that the change can be recalled. */
export const policyChangesSlice: Slice<object, PolicyEvent> = {
  name: 'access-policy-changes',
  version: 1,
  streams: policySlice.streams,
  initial: () => ({}),
  evolve: () => undefined,
  keysOf: (event) => (event.type === 'AccessPolicyChanged' ? [changeKey(event.version)] : undefined),
};

export function traceOfChange(stream: StreamView, version: number): string | undefined {
  return stream.recall(changeKey(version))[0]?.context.traceId;
}

export function sealedChangeOf(stream: StreamView, version: number): string | undefined {
  const event = stream.recall(changeKey(version))[0]?.event as PolicyEvent | undefined;
  return event?.type === 'AccessPolicyChanged' ? event.sealedContext : undefined;
}

export const readPolicyContext: Decider<{ version: number; sealedReason: string }, PolicyEvent> = {
  name: 'ReadPolicyContext',
  decide: (stream, input) =>
    sealedChangeOf(stream, input.version) === undefined
      ? notFound('policy_change')
      : [{ type: 'PolicyContextRead', ...input }],
};

type Section<Member> = Readonly<Record<string, Member>>;

/** Merges and checks at the policy stream's head, so two changes that are each valid cannot add up to one that is not. */
export const changeAccessPolicy: Decider<PolicyChange & { sealedContext: string }> = {
  name: 'ChangeAccessPolicy',
  decide(stream, { replace, put, remove, ifVersion, sealedContext }) {
    const { document = ACCESS_POLICY.defaults } = stream.state(policySlice).get(ACCESS_POLICY.name) ?? {};
    const before = document as AccessPolicy;
    const after: AccessPolicy = {
      nodes: merged(replace?.nodes ?? before.nodes, put?.nodes, remove?.nodes),
      purposes: merged(replace?.purposes ?? before.purposes, put?.purposes, remove?.purposes),
    };
    const published = publishPolicy.decide(stream, { kind: ACCESS_POLICY.name, sections: after, ifVersion });
    if (published instanceof Refusal) return published;
    const fault = faultOf(after, [
      ...absent('node', before.nodes, remove?.nodes),
      ...absent('purpose', before.purposes, remove?.purposes),
    ]);
    if (fault) return fault;
    return isSame(before, after) ? [] : withAudit(published, before, sealedContext);
  },
};

/** A step in the trial of a candidate tree. Like any other change, it records the overrides that it adds. */
export const moveAccessPolicy: Decider<PolicyMove & { sealedContext: string }> = {
  name: 'MoveAccessPolicy',
  decide(stream, move) {
    const draft = move.action === 'stage' ? (move.document as AccessPolicy | undefined) : undefined;
    const moved = (draft && faultOf(draft)) ?? movePolicy.decide(stream, move);
    if (moved instanceof Refusal) return moved;
    const before = stream.state(policySlice).get(ACCESS_POLICY.name)?.document as AccessPolicy;
    return withAudit(moved, before, move.sealedContext);
  },
};

export function faultOfSize(policy: AccessPolicy): Refusal | undefined {
  return JSON.stringify(policy).length > MAX_POLICY_CHARACTERS
    ? new Refusal('too_large', 'policy_too_large', `The policy may have ${MAX_POLICY_CHARACTERS} characters.`)
    : undefined;
}

function faultOf(policy: AccessPolicy, known: readonly string[] = []): Refusal | undefined {
  const errors = [...known, ...faultsOfPolicy(policy)];
  return errors.length > 0 ? invalidPolicy(errors) : faultOfSize(policy);
}

function withAudit(events: readonly VersionEvent[], before: AccessPolicy, sealedContext: string): DomainEvent[] {
  const audit = events.flatMap((event): PolicyEvent[] => {
    if (!('document' in event)) return [];
    const { version } = event;
    const after = event.document as AccessPolicy;
    const nodes = changedNames(before.nodes, after.nodes);
    if (event.type === 'PolicyStaged') {
      return nodes.flatMap((node) =>
        overridesOnlyIn(after, before, node).map((rule) => ({ type: 'OverrideStaged' as const, node, rule })),
      );
    }
    const purposes = changedNames(before.purposes, after.purposes);
    return [
      { type: 'AccessPolicyChanged', version, nodes, purposes, sealedContext },
      ...nodes.flatMap((node) => [
        ...overridesOnlyIn(before, after, node).map((rule) => ({ type: 'OverrideRemoved' as const, node, rule })),
        ...overridesOnlyIn(after, before, node).map((rule) => ({ type: 'OverrideSet' as const, node, rule })),
      ]),
    ];
  });
  return [...events, ...audit];
}

function merged<Member>(
  base: Section<Member>,
  put: Section<Member> = {},
  remove: readonly string[] = [],
): Section<Member> {
  const gone = new Set(remove);
  return Object.fromEntries(Object.entries({ ...base, ...put }).filter(([name]) => !gone.has(name)));
}

function absent(subject: string, section: object, names: readonly string[] = []): string[] {
  return names
    .filter((name) => !Object.hasOwn(section, name))
    .map((name) => `There is no ${subject} ${name} to remove`);
}

function changedNames(before: Section<object>, after: Section<object>): string[] {
  return Object.keys({ ...before, ...after }).filter((name) => !isSame(before[name], after[name]));
}

export function overridesOnlyIn(policy: AccessPolicy, other: AccessPolicy, node: string): Rule[] {
  const shared = other.nodes[node]?.rules ?? [];
  return (policy.nodes[node]?.rules ?? []).filter((rule) => rule.override && !shared.some((own) => isSame(own, rule)));
}

/** What the sealed context of a policy change is bound to. */
export const POLICY_CHANGE_BINDING = 'access policy change';
