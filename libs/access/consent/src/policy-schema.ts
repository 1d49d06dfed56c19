import {
  flag,
  id,
  integer,
  line,
  listOf,
  mapOf,
  nested,
  nodeOrRoot,
  numberIn,
  oneOf,
  Optional,
  Required,
  slug,
  Uses,
} from '#core/validation';
import {
  type AccessPolicy,
  DAILY_VALUES,
  type Generalisation,
  GENERALISATIONS,
  HIGHEST_LEVEL,
  type Measure,
  type NodeSpec,
  type Operation,
  OPERATIONS,
  type DataOwner,
  OWNERS,
  type Purpose,
  type Rule,
  type Title,
} from './domain/policy.js';

const MAX_RULES_PER_NODE = 200;
export const MAX_POLICY_NAMES = 200;
const MAX_NODES_LISTED = 1_000;

class Titles implements Title {
  @Optional(line(100)) en?: string;
  @Optional(line(100)) zh?: string;
}

// An empty list could be meant as "nobody" or as "anybody", so it is refused.
class NodeRule implements Rule {
  @Required(oneOf(['allow', 'deny'])) effect!: Rule['effect'];
  @Optional(listOf(id, MAX_POLICY_NAMES, 1), 'With neither this nor `roles`, every agent.') agents?: string[];
  @Optional(listOf(slug, MAX_POLICY_NAMES, 1)) roles?: string[];
  @Optional(listOf(oneOf(OPERATIONS), OPERATIONS.length, 1), 'All by default.') operations?: Operation[];
  @Optional(listOf(slug, MAX_POLICY_NAMES, 1), 'All by default.') purposes?: string[];
  @Optional(flag, 'Lets this allow beat the denies above its node.') override?: boolean;
}

class NodeMeasure implements Measure {
  @Required(oneOf(DAILY_VALUES), "How a day's records become one number.") daily!: Measure['daily'];
  @Required(numberIn(1e-6, 1e12), 'The width of the band that the number is blurred to.') resolution!: number;
}

class PermissionNode implements NodeSpec {
  @Optional(nested(Titles)) title?: Titles;
  @Optional(integer(0, HIGHEST_LEVEL), "Sensitivity. The parent's by default.") level?: number;
  @Optional(oneOf(OWNERS), "The parent's by default.") owner?: DataOwner;
  @Optional(flag, "Whether a write or an execute can be undone. The parent's by default.") reversible?: boolean;
  @Optional(integer(1, 365 * 86_400), 'How long a grant lasts from its first use.') maxUseSeconds?: number;
  @Optional(flag, 'False shuts out the allows above this node, but never a deny.') inherit?: boolean;
  @Optional(listOf(nested(NodeRule), MAX_RULES_PER_NODE)) rules?: NodeRule[];
  @Optional(nested(NodeMeasure), 'Offers answers and aggregates.') measure?: NodeMeasure;
  @Optional(oneOf(GENERALISATIONS), 'Offers a generalised value.') generalise?: Generalisation;
}

class AccessPurpose implements Purpose {
  @Optional(nested(Titles)) title?: Titles;
  @Required(listOf(slug, MAX_POLICY_NAMES), 'The agent needs one of these.') roles!: string[];
  @Required(listOf(nodeOrRoot, MAX_NODES_LISTED), 'All that it can ever need.') fields!: string[];
}

@Uses(PermissionNode, AccessPurpose)
export class AccessRules implements Partial<AccessPolicy> {
  @Optional(mapOf(nodeOrRoot, nested(PermissionNode)), 'By path. The root is `*`.')
  nodes?: Record<string, PermissionNode>;
  @Optional(mapOf(slug, nested(AccessPurpose))) purposes?: Record<string, AccessPurpose>;
}

export class Removals {
  @Optional(listOf(nodeOrRoot, MAX_NODES_LISTED)) nodes?: string[];
  @Optional(listOf(slug, MAX_POLICY_NAMES)) purposes?: string[];
}
