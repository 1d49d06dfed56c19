import { PolicyVersion } from '#context/policy';
import {
  type AccessPolicy,
  HIGHEST_LEVEL,
  type NodeSpec,
  type Operation,
  parentOf,
  ROOT,
  type Rule,
  type Traits,
} from './policy.js';

export interface Asker {
  readonly agentId: string;
  readonly roles: readonly string[];
  readonly purpose: string;
  /** Nodes that the task is mounted on. Each counts as a rule there that allows reading, and never as an override. */
  readonly mounts?: readonly string[];
}

export type TreeRefusal =
  'unknown_node' | 'unknown_purpose' | 'role_not_for_purpose' | 'outside_purpose' | 'denied_by_rule' | 'no_rule_allows';

/** A rule, by its node and its place in that node's list. */
export interface RuleRef {
  readonly node: string;
  readonly index: number;
}

export type Ruling =
  | { readonly allowed: false; readonly code: TreeRefusal; readonly rule?: RuleRef }
  | { readonly allowed: true; readonly code: 'allowed_by_rule'; readonly rule: RuleRef }
  | { readonly allowed: true; readonly code: 'allowed_by_override'; readonly rule: RuleRef; readonly beats: RuleRef }
  | { readonly allowed: true; readonly code: 'allowed_by_mount'; readonly mount: string };

interface TreeNode {
  readonly path: string;
  readonly spec: NodeSpec;
  readonly traits: Traits;
  readonly parent: TreeNode | undefined;
  readonly children: TreeNode[];
}

export interface Step extends Traits {
  readonly node: string;
  readonly inherit: boolean;
  /** The node's rules that match the access, whether or not they decided it. */
  readonly rules: readonly (Rule & { readonly index: number })[];
}

export type Explanation = Ruling & { readonly path: readonly Step[] };

interface CompiledPurpose {
  readonly roles: readonly string[];
  readonly fields: ReadonlySet<string>;
}

/** Until an admin says otherwise, data is personal and as sensitive as any. */
const STRICTEST: Traits = { level: HIGHEST_LEVEL, owner: 'user', reversible: false };
const NO_RULES: readonly Rule[] = [];

/** One version of the policy, linked so that a check costs one look-up and a walk to the root. */
export class PermissionTree {
  private readonly nodes = new Map<string, TreeNode>();
  private readonly purposes = new Map<string, CompiledPurpose>();

  constructor({ nodes, purposes }: AccessPolicy) {
    const link = (path: string): TreeNode => {
      const known = this.nodes.get(path);
      if (known) return known;
      const parent = path === ROOT ? undefined : link(parentOf(path));
      const spec = nodes[path] ?? {};
      const node = { path, spec, traits: traitsOf(spec, parent?.traits ?? STRICTEST), parent, children: [] };
      parent?.children.push(node);
      this.nodes.set(path, node);
      return node;
    };
    [ROOT, ...Object.keys(nodes)].forEach(link);
    for (const [name, { roles, fields }] of Object.entries(purposes))
      this.purposes.set(name, { roles, fields: new Set(fields) });
  }

  node(path: string): TreeNode | undefined {
    return this.nodes.get(path);
  }

  /** The fields that a name stands for. An unknown name stands for itself, to be refused by name. */
  *fieldsUnder(path: string): Generator<string> {
    const children = this.nodes.get(path)?.children ?? [];
    if (children.length === 0) yield path;
    for (const child of children) yield* this.fieldsUnder(child.path);
  }

  check(asker: Asker, path: string, operation: Operation): Ruling {
    const node = this.nodes.get(path);
    if (!node) return { allowed: false, code: 'unknown_node' };
    const purpose = this.purposes.get(asker.purpose);
    if (!purpose) return { allowed: false, code: 'unknown_purpose' };
    if (!overlap(purpose.roles, asker.roles)) return { allowed: false, code: 'role_not_for_purpose' };
    let listed: TreeNode | undefined = node;
    while (listed && !purpose.fields.has(listed.path)) listed = listed.parent;
    return listed ? walk(node, asker, operation) : { allowed: false, code: 'outside_purpose' };
  }

  /** The ruling, with the path from the root down. */
  explain(asker: Asker, path: string, operation: Operation): Explanation {
    const steps: Step[] = [];
    for (let node = this.nodes.get(path); node; node = node.parent) {
      const { inherit = true, rules = [] } = node.spec;
      const matching = rules.flatMap((rule, index) => (matches(rule, asker, operation) ? [{ ...rule, index }] : []));
      steps.unshift({ node: node.path, ...node.traits, inherit, rules: matching });
    }
    return { ...this.check(asker, path, operation), path: steps };
  }
}

const compile = (policy: AccessPolicy): PermissionTree => new PermissionTree(policy);

export const treeOf = (policy: PolicyVersion<AccessPolicy>): PermissionTree => policy.compiled(compile);

function traitsOf({ level, owner, reversible, maxUseSeconds }: NodeSpec, above: Traits): Traits {
  if ((level ?? owner ?? reversible ?? maxUseSeconds) === undefined) return above;
  return {
    level: level ?? above.level,
    owner: owner ?? above.owner,
    reversible: reversible ?? above.reversible,
    maxUseSeconds: maxUseSeconds ?? above.maxUseSeconds,
  };
}

/** Walks up to the root. The nearest deny decides, unless an override was met on the way up to it. */
function walk(start: TreeNode, asker: Asker, operation: Operation): Ruling {
  let allowed: Ruling | undefined;
  let override: RuleRef | undefined;
  let inherits = true;
  for (let node: TreeNode | undefined = start; node; node = node.parent) {
    const { path, spec } = node;
    const nearerOverride = override;
    let index = -1;
    for (const rule of spec.rules ?? NO_RULES) {
      index++;
      if (!matches(rule, asker, operation)) continue;
      const ref = { node: path, index };
      if (rule.effect === 'deny') {
        return nearerOverride
          ? { allowed: true, code: 'allowed_by_override', rule: nearerOverride, beats: ref }
          : { allowed: false, code: 'denied_by_rule', rule: ref };
      }
      if (!inherits) continue;
      allowed ??= { allowed: true, code: 'allowed_by_rule', rule: ref };
      if (rule.override) override ??= ref;
    }
    if (inherits && operation === 'read' && asker.mounts?.includes(path))
      allowed ??= { allowed: true, code: 'allowed_by_mount', mount: path };
    if (spec.inherit === false) inherits = false;
  }
  return allowed ?? { allowed: false, code: 'no_rule_allows' };
}

function matches({ agents, roles, operations, purposes }: Rule, asker: Asker, operation: Operation): boolean {
  if (operations?.includes(operation) === false || purposes?.includes(asker.purpose) === false) return false;
  if (!agents && !roles) return true;
  return agents?.includes(asker.agentId) === true || (roles !== undefined && overlap(roles, asker.roles));
}

function overlap(some: readonly string[], others: readonly string[]): boolean {
  for (const member of others) if (some.includes(member)) return true;
  return false;
}
