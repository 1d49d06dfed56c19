import fc from 'fast-check';
import { PolicyVersion } from '#context/policy';
import { ACCESS_POLICY } from './default-policy.js';
import { type AccessPolicy, faultsOfPolicy, type NodeSpec, type Operation, OPERATIONS, type Rule } from './policy.js';
import { type Asker, PermissionTree, treeOf } from './tree.js';

/** The rules as the manual states them, with no regard for speed and no code in common with the tree. */
function reference({ nodes, purposes }: AccessPolicy, asker: Asker, path: string, operation: Operation) {
  const purpose = purposes[asker.purpose];
  if (!(path in nodes) || !purpose) return 'refused';
  const parts = path === '*' ? [] : path.split('.');
  const chain = ['*', ...parts.map((_, index) => parts.slice(0, index + 1).join('.'))];
  if (!purpose.roles.some((role) => asker.roles.includes(role))) return 'refused';
  if (!purpose.fields.some((field) => chain.includes(field))) return 'refused';

  const applies = (rule: Rule) =>
    (rule.operations ?? [operation]).includes(operation) &&
    (rule.purposes ?? [asker.purpose]).includes(asker.purpose) &&
    ((rule.agents ?? rule.roles) === undefined ||
      (rule.agents ?? []).includes(asker.agentId) ||
      (rule.roles ?? []).some((role) => asker.roles.includes(role)));
  const mounted = (name: string): Rule[] =>
    asker.mounts?.includes(name) ? [{ effect: 'allow', operations: ['read'] }] : [];
  const rules = chain.flatMap((name, depth) =>
    [...(nodes[name]!.rules ?? []), ...mounted(name)].filter(applies).map((rule) => ({ ...rule, depth })),
  );
  const cut = chain.findLastIndex((name) => nodes[name]!.inherit === false);
  const allows = rules.filter(({ effect, depth }) => effect === 'allow' && depth >= cut);
  const denies = rules.filter(({ effect }) => effect === 'deny');
  if (denies.length === 0) return allows.length > 0 ? 'allowed' : 'refused';
  return allows.some(({ override, depth }) => override && denies.every((deny) => deny.depth < depth))
    ? 'overridden'
    : 'refused';
}

const PATHS = ['*', 'a', 'ab', 'a.x', 'a.y', 'ab.x', 'a.x.p', 'a.x.q', 'a.y.p', 'ab.x.p'];
const some = <T>(values: readonly T[]) => fc.subarray([...values], { minLength: 1 });
const rule = fc.record(
  {
    effect: fc.constantFrom('allow' as const, 'allow' as const, 'deny' as const),
    agents: some(['one', 'two']),
    roles: some(['nurse', 'clerk']),
    operations: some(OPERATIONS),
    purposes: some(['care', 'sales']),
    override: fc.boolean(),
  },
  { requiredKeys: ['effect', 'override'] },
);
const spec = fc.record({ inherit: fc.constantFrom(true, true, false), rules: fc.array(rule, { maxLength: 3 }) });
const purpose = fc.record({ roles: some(['nurse', 'clerk']), fields: some(PATHS) });
const policy = fc.record({
  nodes: fc.record(Object.fromEntries(PATHS.map((path) => [path, spec]))),
  purposes: fc.record({ care: purpose, sales: purpose }),
});
const asker = fc.record({
  agentId: fc.constantFrom('one', 'two', 'three'),
  roles: fc.subarray(['nurse', 'clerk']),
  purpose: fc.constantFrom('care', 'care', 'sales', 'sales', 'unheard_of'),
  mounts: fc.array(fc.constantFrom(...PATHS), { maxLength: 2 }),
});

it('decides as a naive reference does, for any tree', () => {
  const seen = new Set<string>();
  const property = fc.property(policy, asker, (document, who) => {
    for (const path of [...PATHS, 'a.z']) {
      for (const operation of OPERATIONS) {
        const { allowed, code } = new PermissionTree(document).check(who, path, operation);
        const outcome = code === 'allowed_by_override' ? 'overridden' : allowed ? 'allowed' : 'refused';
        if (outcome !== reference(document, who, path, operation)) throw new Error(`${operation} ${path}: ${code}`);
        seen.add(code);
      }
    }
  });
  fc.assert(property, { seed: 6, numRuns: 1_500 });
  expect(seen.size).toBe(9);
});

describe('a deny', () => {
  const nurse = { agentId: 'one', roles: ['nurse'], purpose: 'care' };
  const deny: Rule = { effect: 'deny' };
  const allow: Rule = { effect: 'allow', roles: ['nurse'] };
  const override = { ...allow, override: true };
  const treeOf = (a: NodeSpec, x: NodeSpec) =>
    new PermissionTree({ nodes: { a, 'a.x': x }, purposes: { care: { roles: ['nurse'], fields: ['a'] } } });

  it.each<[string, NodeSpec, NodeSpec, string]>([
    ['beats a nearer allow', { rules: [deny] }, { rules: [allow] }, 'denied_by_rule'],
    ['survives a cut', { rules: [deny] }, { inherit: false, rules: [allow] }, 'denied_by_rule'],
    ['beats an override on its own node', {}, { rules: [override, deny] }, 'denied_by_rule'],
    ['beats an override above it', { rules: [override] }, { rules: [deny] }, 'denied_by_rule'],
    ['yields to a nearer override', { rules: [deny] }, { rules: [override] }, 'allowed_by_override'],
  ])('%s', (_, a, x, code) => {
    const mounts = ['a.x'];
    expect(treeOf(a, x).check({ ...nurse, mounts }, 'a.x', 'read').code).toBe(code);
  });

  it('is explained by its path and its place', () => {
    const other: Rule = { effect: 'deny', roles: ['clerk'] };
    expect(treeOf({ level: 2, rules: [other, deny] }, { rules: [allow] }).explain(nurse, 'a.x', 'read')).toMatchObject({
      rule: { node: 'a', index: 1 },
      path: [
        { node: '*', rules: [] },
        { node: 'a', level: 2, rules: [{ ...deny, index: 1 }] },
        { node: 'a.x', level: 2, rules: [{ ...allow, index: 0 }] },
      ],
    });
  });
});

describe('the default policy', () => {
  const tree = new PermissionTree(ACCESS_POLICY.defaults);
  const coach = { agentId: 'coach', roles: ['health_assistant'], purpose: 'fitness_coaching' };

  it('is one that could be published', () => {
    expect(faultsOfPolicy(ACCESS_POLICY.defaults)).toEqual([]);
  });

  it('lets fitness coaching reach nothing above level 1', () => {
    const reached = [...tree.fieldsUnder('*')].filter((field) => tree.check(coach, field, 'read').allowed);
    expect(reached).toContain('health.vitals.steps');
    expect(new Set(reached.map((field) => tree.node(field)!.traits.level))).toEqual(new Set([1]));
  });

  it('takes no name of an object’s own machinery for a node or a purpose', () => {
    expect(tree.check(coach, 'constructor', 'read').code).toBe('unknown_node');
    expect(tree.check({ ...coach, purpose: 'constructor' }, 'health', 'read').code).toBe('unknown_purpose');
  });
});

it('compiles a policy version once', () => {
  const version = new PolicyVersion(1, ACCESS_POLICY.defaults);
  expect(treeOf(version)).toBe(treeOf(version));
  expect(treeOf(new PolicyVersion(2, { nodes: {}, purposes: {} })).node('health')).toBeUndefined();
});
