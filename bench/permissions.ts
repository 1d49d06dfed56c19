// A check of the permission tree against node-casbin on the same policy, and against itself with 100 times the nodes.
// Usage: node dist/bench/permissions.js [checks]
import { type Enforcer, newEnforcer, newModelFromString } from 'casbin';
import { type AccessPolicy, type Asker, type NodeSpec, type Rule, PermissionTree } from '#access/consent';
import { median, stopwatch } from './support/figures.js';

const LINES = 10;
const TYPES_PER_LINE = 10;
const ROLES = 10;
const QUESTIONS = 1_000;
const ROUNDS = 7;
/** Casbin is given fewer checks, so that its rounds take about as long as the tree's. */
const CASBIN_SHARE = 500;

const CASBIN_MODEL = `
[request_definition]
r = sub, obj, act
[policy_definition]
p = sub, obj, act, eft
[role_definition]
g = _, _
[policy_effect]
e = some(where (p.eft == allow)) && !some(where (p.eft == deny))
[matchers]
m = r.act == p.act && keyMatch(r.obj, p.obj) && g(r.sub, p.sub)`;

interface Question {
  readonly asker: Asker;
  readonly field: string;
}

const checks = Number(process.argv[2] ?? 1_000_000);
if (!Number.isSafeInteger(checks) || checks < 1) throw new RangeError('checks must be a positive whole number');

const range = (length: number): number[] => Array.from({ length }, (_, index) => index);
const askers = range(ROLES).map((n): Asker => ({ agentId: `agent${n}`, roles: [`role${n}`], purpose: 'work' }));

/** 100 rules: on each business line five allows, and on five of its data types a deny for one of those roles. */
const RULES = range(LINES).flatMap((line) =>
  range(5).flatMap((n) => {
    const role = `role${(line + n) % ROLES}`;
    return [
      { node: `line${line}`, role, effect: 'allow' as const },
      { node: `line${line}.type${n}`, role, effect: 'deny' as const },
    ];
  }),
);

function policyOf(fieldsPerType: number): AccessPolicy {
  const nodes: Record<string, NodeSpec> = {};
  const add = (path: string): void => {
    const own = RULES.filter(({ node }) => node === path);
    nodes[path] = { rules: own.map(({ effect, role }): Rule => ({ effect, roles: [role], operations: ['read'] })) };
  };
  for (const line of range(LINES)) {
    add(`line${line}`);
    for (const type of range(TYPES_PER_LINE)) {
      add(`line${line}.type${type}`);
      for (const field of range(fieldsPerType)) nodes[`line${line}.type${type}.field${field}`] = {};
    }
  }
  const roles = askers.flatMap((asker) => asker.roles);
  return { nodes, purposes: { work: { roles, fields: range(LINES).map((line) => `line${line}`) } } };
}

/** The same askers and data types whatever the size, with fields drawn from the whole tree. */
function questionsOver(fieldsPerType: number, count: number): Question[] {
  let seed = 1;
  const below = (bound: number): number => (seed = (seed * 48_271) % 2_147_483_647) % bound;
  return range(count / ROLES).flatMap(() =>
    askers.map((asker) => ({
      asker,
      field: `line${below(LINES)}.type${below(TYPES_PER_LINE)}.field${below(fieldsPerType)}`,
    })),
  );
}

async function casbin(): Promise<Enforcer> {
  const enforcer = await newEnforcer(newModelFromString(CASBIN_MODEL));
  await enforcer.addPolicies(RULES.map(({ node, role, effect }) => [role, `${node}.*`, 'read', effect]));
  await enforcer.addGroupingPolicies(askers.map(({ agentId, roles }) => [agentId, ...roles]));
  return enforcer;
}

interface Contender {
  readonly name: string;
  readonly questions: readonly Question[];
  readonly checks: number;
  readonly allows: (question: Question) => boolean;
}

function treeContender(fieldsPerType: number, questionCount: number): Contender {
  const tree = new PermissionTree(policyOf(fieldsPerType));
  return {
    name: `tree, ${fieldsPerType * LINES * TYPES_PER_LINE} fields, ${questionCount} questions`,
    questions: questionsOver(fieldsPerType, questionCount),
    checks,
    allows: ({ asker, field }) => tree.check(asker, field, 'read').allowed,
  };
}

function microsecondsPerCheck({ questions, checks: wanted, allows }: Contender): number {
  const passes = Math.ceil(wanted / questions.length);
  const spent = stopwatch();
  let allowed = 0;
  for (let pass = 0; pass < passes; pass++) for (const question of questions) if (allows(question)) allowed++;
  const { cpuMicroseconds } = spent();
  if (allowed === 0) throw new Error('Nothing was allowed, so nothing was measured');
  return cpuMicroseconds / (passes * questions.length);
}

const enforcer = await casbin();
const small = treeContender(10, QUESTIONS);
const rival: Contender = {
  name: `node-casbin, 1000 fields, ${QUESTIONS} questions`,
  questions: small.questions,
  checks: checks / CASBIN_SHARE,
  allows: ({ asker, field }) => enforcer.enforceSync(asker.agentId, field, 'read'),
};
if (small.questions.some((question) => small.allows(question) !== rival.allows(question)))
  throw new Error('The tree and casbin disagree');

// The last asks about too many different fields for the processor's caches to hold them.
const contenders = [rival, small, treeContender(1_000, QUESTIONS), treeContender(1_000, 100 * QUESTIONS)];
const rounds = range(ROUNDS).map(() => contenders.map(microsecondsPerCheck));
const medianOf = (column: number): number => median(rounds.map((round) => round[column] ?? NaN));
console.log(`${RULES.length} rules. Median of ${ROUNDS} rounds.`);
console.table(
  contenders.map(({ name }, column) => ({
    name,
    'µs/check': Number(medianOf(column).toFixed(3)),
    'times faster than casbin': Math.round(medianOf(0) / medianOf(column)),
  })),
);
