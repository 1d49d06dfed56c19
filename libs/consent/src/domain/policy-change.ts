import type { Decider, Slice, StreamView } from '#ledger';
import { policySlice, publishPolicy } from '#policy';
import { notFound, Refusal } from '#refusal';
import { ACCESS_POLICY } from './default-policy.js';
import { type AccessPolicy, faultsOfPolicy, type Rule } from './policy.js';

/** Each version is one event, which has to fit in an append. */
const MAX_POLICY_CHARACTERS = 120_000;
const MAX_FAULTS = 10;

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
  | { readonly type: 'OverrideSet' | 'OverrideRemoved'; readonly node: string; readonly rule: Rule }
  | { readonly type: 'PolicyContextRead'; readonly version: number; readonly sealedReason: string };

const changeKey = (version: number): string => `access policy ${version}`;

/** It holds nothing. It only files each change under its version. */
export const policyChangesSlice: Slice<object, PolicyEvent> = {
  name: 'access-policy-changes',
  version: 1,
  streams: policySlice.streams,
  initial: () => ({}),
  evolve: () => undefined,
  keysOf: (event) => (event.type === 'AccessPolicyChanged' ? [changeKey(event.version)] : undefined),
};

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

type Section<Entry> = Readonly<Record<string, Entry>>;

/** Merges and checks at the policy stream's head, so two changes that are each valid cannot add up to one that is not. */
export const changeAccessPolicy: Decider<PolicyChange & { sealedContext: string }> = {
  name: 'ChangeAccessPolicy',
  decide(stream, { replace, put, remove, ifVersion, sealedContext }) {
    const { version = 0, document = ACCESS_POLICY.defaults } = stream.state(policySlice).get(ACCESS_POLICY.name) ?? {};
    const before = document as AccessPolicy;
    const after: AccessPolicy = {
      nodes: merged(replace?.nodes ?? before.nodes, put?.nodes, remove?.nodes),
      purposes: merged(replace?.purposes ?? before.purposes, put?.purposes, remove?.purposes),
    };
    const published = publishPolicy.decide(stream, { kind: ACCESS_POLICY.name, sections: after, ifVersion });
    if (published instanceof Refusal) return published;
    const errors = [
      ...absent('node', before.nodes, remove?.nodes),
      ...absent('purpose', before.purposes, remove?.purposes),
      ...faultsOfPolicy(after),
    ].slice(0, MAX_FAULTS);
    if (errors.length > 0) return new Refusal('unprocessable', 'policy_invalid', `${errors.join('; ')}.`, { errors });
    if (JSON.stringify(after).length > MAX_POLICY_CHARACTERS)
      return new Refusal('too_large', 'policy_too_large', `The policy may have ${MAX_POLICY_CHARACTERS} characters.`);

    const nodes = changedNames(before.nodes, after.nodes);
    const purposes = changedNames(before.purposes, after.purposes);
    if (nodes.length + purposes.length === 0) return [];
    const audit: PolicyEvent[] = [
      { type: 'AccessPolicyChanged', version: version + 1, nodes, purposes, sealedContext },
      ...nodes.flatMap((node) => [
        ...overridesOnlyIn(before, after, node).map((rule) => ({ type: 'OverrideRemoved' as const, node, rule })),
        ...overridesOnlyIn(after, before, node).map((rule) => ({ type: 'OverrideSet' as const, node, rule })),
      ]),
    ];
    return [...published, ...audit];
  },
};

function merged<Entry>(base: Section<Entry>, put: Section<Entry> = {}, remove: readonly string[] = []): Section<Entry> {
  const gone = new Set(remove);
  return Object.fromEntries(Object.entries({ ...base, ...put }).filter(([name]) => !gone.has(name)));
}

function absent(subject: string, section: object, names: readonly string[] = []): string[] {
  return names
    .filter((name) => !Object.hasOwn(section, name))
    .map((name) => `There is no ${subject} ${name} to remove`);
}

/** The order of an object's keys is no change. */
function canonical(value: unknown): string | undefined {
  return JSON.stringify(value, (_, member: unknown) =>
    typeof member === 'object' && member !== null && !Array.isArray(member)
      ? Object.fromEntries(Object.entries(member).sort(([a], [b]) => (a < b ? -1 : 1)))
      : member,
  );
}

function changedNames(before: Section<object>, after: Section<object>): string[] {
  return Object.keys({ ...before, ...after }).filter(
    (name) => before[name] !== after[name] && canonical(before[name]) !== canonical(after[name]),
  );
}

function overridesOnlyIn(policy: AccessPolicy, other: AccessPolicy, node: string): Rule[] {
  const shared = new Set(other.nodes[node]?.rules?.map(canonical));
  return (policy.nodes[node]?.rules ?? []).filter((rule) => rule.override && !shared.has(canonical(rule)));
}
