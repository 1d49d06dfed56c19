import {
  AccessRules,
  type ExplainQuery,
  MAX_POLICY_NAMES,
  type Operation as DataOperation,
  OPERATIONS,
  Removals,
} from '#access/consent';
import { id, listOf, nested, node, nodeOrRoot, oneOf, Optional, reason, Required, slug } from '#core/validation';
import { Always, Sometimes } from '../http/replies.js';

export class AccessRulesReplacement extends AccessRules {
  @Optional(reason, 'Why. Stored sealed.') reason?: string;
}

export class AccessRulesChange extends AccessRulesReplacement {
  @Optional(nested(Removals)) remove?: Removals;
}

export class ExplainRequest implements ExplainQuery {
  @Required(id) agentId!: string;
  @Required(slug) purpose!: string;
  @Required(nodeOrRoot) node!: string;
  @Optional(oneOf(OPERATIONS), '`read` by default.') operation?: DataOperation;
  @Optional(listOf(node, MAX_POLICY_NAMES)) mounts?: string[];
}

export class Explanation {
  @Always('boolean', "The tree's word. Personal data needs the user's grant as well.") allowed!: boolean;
  @Always('string') code!: string;
  @Sometimes('object', 'The deciding rule: its `node`, and its `index` there.') rule!: object;
  @Sometimes('object', 'The deny that an override beat.') beats!: object;
  @Sometimes('string') mount!: string;
  @Always({ list: 'object' }, 'From the root down: each node, its traits and its matching rules.') path!: object[];
  @Always('integer') policyVersion!: number;
}
