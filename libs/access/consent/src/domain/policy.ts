import type { Language } from '#context/directory';

/** The root's name. Every other node is named by its path, such as `health.vitals.steps`. */
export const ROOT = '*';

export const OPERATIONS = ['read', 'write', 'execute'] as const;
export type Operation = (typeof OPERATIONS)[number];

export const OWNERS = ['user', 'organisation'] as const;
export type DataOwner = (typeof OWNERS)[number];

export const DAILY_VALUES = ['sum', 'mean', 'count'] as const;
export const GENERALISATIONS = ['age_band', 'city', 'masked_phone', 'masked_email'] as const;
export type Generalisation = (typeof GENERALISATIONS)[number];

export const HIGHEST_LEVEL = 4;

export type Title = Partial<Record<Language, string>>;

/** A list that is left out matches everything. An agent matches through its id or through any one role. */
export interface Rule {
  readonly effect: 'allow' | 'deny';
  readonly agents?: readonly string[];
  readonly roles?: readonly string[];
  readonly operations?: readonly Operation[];
  readonly purposes?: readonly string[];
  /** Lets this allow beat the denies above its node. */
  readonly override?: boolean;
}

/** How a field's records become one number a day, and the width of the band that the number is blurred to. */
export interface Measure {
  readonly daily: (typeof DAILY_VALUES)[number];
  readonly resolution: number;
}

/** What a node takes from its parent unless it says otherwise, even with `inherit: false`. */
export interface Traits {
  readonly level: number;
  readonly owner: DataOwner;
  /** Whether a write or an execute here can be undone. */
  readonly reversible: boolean;
  /** How long a grant lasts from its first use. */
  readonly maxUseSeconds?: number;
}

export interface NodeSpec extends Partial<Traits> {
  readonly title?: Title;
  /** False shuts out the allows and mounts above this node. */
  readonly inherit?: boolean;
  readonly rules?: readonly Rule[];
  readonly measure?: Measure;
  readonly generalise?: Generalisation;
}

export interface Purpose {
  readonly title?: Title;
  /** The agent needs one of these roles. */
  readonly roles: readonly string[];
  /** All that the purpose can ever need. A node stands for everything under it. */
  readonly fields: readonly string[];
}

export interface AccessPolicy {
  readonly nodes: Readonly<Record<string, NodeSpec>>;
  readonly purposes: Readonly<Record<string, Purpose>>;
}

export function parentOf(path: string): string {
  const dot = path.lastIndexOf('.');
  return dot < 0 ? ROOT : path.slice(0, dot);
}

export function isInSubtree(path: string, ancestor: string): boolean {
  return ancestor === ROOT || path === ancestor || path.startsWith(`${ancestor}.`);
}

/** Why the policy cannot be published. A misspelt name in a deny would otherwise deny nothing, in silence. */
export function faultsOfPolicy({ nodes, purposes }: AccessPolicy): string[] {
  const faults: string[] = [];
  const isNode = (path: string): boolean => path === ROOT || Object.hasOwn(nodes, path);
  for (const [path, { rules = [] }] of Object.entries(nodes)) {
    if (!isNode(parentOf(path))) faults.push(`${path} has no parent: add ${parentOf(path)}`);
    for (const { effect, override, agents, roles, purposes: named = [] } of rules) {
      if (override && effect === 'deny') faults.push(`${path} marks a deny as an override, which only an allow can be`);
      if (override && !agents && !roles) faults.push(`${path} has an override that names no agent and no role`);
      for (const name of named)
        if (!Object.hasOwn(purposes, name)) faults.push(`${path} has a rule for the unknown purpose ${name}`);
    }
  }
  for (const [name, { fields }] of Object.entries(purposes)) {
    for (const field of fields) if (!isNode(field)) faults.push(`The purpose ${name} lists the unknown node ${field}`);
  }
  return faults;
}
