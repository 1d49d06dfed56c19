import { Body, Controller, Get, Patch, Post, Put, Res } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import type { FastifyReply } from 'fastify';
import {
  AccessPolicies,
  type AccessPolicy,
  DAILY_VALUES,
  type Explanation as ExplanationView,
  type Generalisation,
  GENERALISATIONS,
  HIGHEST_LEVEL,
  type Hypothesis,
  type Measure,
  type NodeSpec,
  type Operation as DataOperation,
  OPERATIONS,
  type Owner,
  OWNERS,
  type Purpose,
  type Rule,
  type Title,
} from '#access/consent';
import type { Caller } from '#context/identity';
import { By } from '../http/access.js';
import { MAX_POLICY_BODY_BYTES } from '../http/bodies.js';
import { flag, id, integer, line, listOf, oneOf, slug } from '../http/kinds.js';
import { Operation } from '../http/operation.js';
import { Always, Sometimes } from '../http/replies.js';
import { mapOf, nested, Optional, Required, Uses } from '../http/validation.js';
import { tagged } from '../http/versions.js';
import { IfMatch } from '../policy/if-match.js';
import { node, nodeOrRoot, numberIn, reason } from './kinds.js';

const MAX_RULES_PER_NODE = 200;
const MAX_NAMES = 200;
const MAX_NODES_LISTED = 1_000;

class Titles implements Title {
  @Optional(line(100)) en?: string;
  @Optional(line(100)) zh?: string;
}

// An empty list could be meant as "nobody" or as "anybody", so it is refused.
class NodeRule implements Rule {
  @Required(oneOf(['allow', 'deny'])) effect!: Rule['effect'];
  @Optional(listOf(id, MAX_NAMES, 1), 'With neither this nor `roles`, every agent.') agents?: string[];
  @Optional(listOf(slug, MAX_NAMES, 1)) roles?: string[];
  @Optional(listOf(oneOf(OPERATIONS), OPERATIONS.length, 1), 'All by default.') operations?: DataOperation[];
  @Optional(listOf(slug, MAX_NAMES, 1), 'All by default.') purposes?: string[];
  @Optional(flag, 'Lets this allow beat the denies above its node.') override?: boolean;
}

class NodeMeasure implements Measure {
  @Required(oneOf(DAILY_VALUES), "How a day's records become one number.") daily!: Measure['daily'];
  @Required(numberIn(1e-6, 1e12), 'The width of the band that the number is blurred to.') resolution!: number;
}

class PermissionNode implements NodeSpec {
  @Optional(nested(Titles)) title?: Titles;
  @Optional(integer(0, HIGHEST_LEVEL), "Sensitivity. The parent's by default.") level?: number;
  @Optional(oneOf(OWNERS), "The parent's by default.") owner?: Owner;
  @Optional(flag, "Whether a write or an execute can be undone. The parent's by default.") reversible?: boolean;
  @Optional(integer(1, 365 * 86_400), 'How long a grant lasts from its first use.') maxUseSeconds?: number;
  @Optional(flag, 'False shuts out the allows above this node, but never a deny.') inherit?: boolean;
  @Optional(listOf(nested(NodeRule), MAX_RULES_PER_NODE)) rules?: NodeRule[];
  @Optional(nested(NodeMeasure), 'Offers answers and aggregates.') measure?: NodeMeasure;
  @Optional(oneOf(GENERALISATIONS), 'Offers a generalised value.') generalise?: Generalisation;
}

class AccessPurpose implements Purpose {
  @Optional(nested(Titles)) title?: Titles;
  @Required(listOf(slug, MAX_NAMES), 'The agent needs one of these.') roles!: string[];
  @Required(listOf(nodeOrRoot, MAX_NODES_LISTED), 'All that it can ever need.') fields!: string[];
}

@Uses(PermissionNode, AccessPurpose)
export class AccessRules implements Partial<AccessPolicy> {
  @Optional(mapOf(nodeOrRoot, nested(PermissionNode)), 'By path. The root is `*`.')
  nodes?: Record<string, PermissionNode>;
  @Optional(mapOf(slug, nested(AccessPurpose))) purposes?: Record<string, AccessPurpose>;
}

class AccessRulesReplacement extends AccessRules {
  @Optional(reason, 'Why. Stored sealed.') reason?: string;
}

class Removals {
  @Optional(listOf(nodeOrRoot, MAX_NODES_LISTED)) nodes?: string[];
  @Optional(listOf(slug, MAX_NAMES)) purposes?: string[];
}

class AccessRulesChange extends AccessRulesReplacement {
  @Optional(nested(Removals)) remove?: Removals;
}

class ExplainRequest implements Hypothesis {
  @Required(id) agentId!: string;
  @Required(slug) purpose!: string;
  @Required(nodeOrRoot) node!: string;
  @Optional(oneOf(OPERATIONS), '`read` by default.') operation?: DataOperation;
  @Optional(listOf(node, MAX_NAMES)) mounts?: string[];
}

class Explanation {
  @Always('boolean', "The tree's word. Personal data needs the user's grant as well.") allowed!: boolean;
  @Always('string') code!: string;
  @Sometimes('object', 'The deciding rule: its `node`, and its `index` there.') rule!: object;
  @Sometimes('object', 'The deny that an override beat.') beats!: object;
  @Sometimes('string') mount!: string;
  @Always({ list: 'object' }, 'From the root down: each node, its traits and its matching rules.') path!: object[];
  @Always('integer') policyVersion!: number;
}

@ApiTags('Permissions')
@Controller('v1')
export class AccessPolicyController {
  constructor(private readonly policies: AccessPolicies) {}

  @Get('policy/access')
  @Operation({
    summary: 'Get the permission tree and the purposes',
    description: 'The ETag is their version.',
    roles: ['admin', 'auditor'],
    returns: AccessRules,
  })
  getAccessPolicy(@Res({ passthrough: true }) reply: FastifyReply): AccessPolicy {
    return tagged(reply, this.policies.current);
  }

  @Put('policy/access')
  @Operation({
    summary: 'Replace the whole tree, the purposes, or both',
    maxBodyBytes: MAX_POLICY_BODY_BYTES,
    roles: ['admin'],
    returns: AccessRules,
  })
  async setAccessPolicy(
    @Body() { reason: why, ...replace }: AccessRulesReplacement,
    @IfMatch() ifVersion: number[] | undefined,
    @By() caller: Caller,
    @Res({ passthrough: true }) reply: FastifyReply,
  ): Promise<AccessPolicy> {
    return tagged(reply, await this.policies.change({ replace, ifVersion }, why, caller));
  }

  @Patch('policy/access')
  @Operation({
    summary: 'Add, replace or remove single nodes and purposes',
    description: 'Each one given replaces its namesake whole, and the others stay.',
    maxBodyBytes: MAX_POLICY_BODY_BYTES,
    roles: ['admin'],
    returns: AccessRules,
  })
  async changeAccessPolicy(
    @Body() { reason: why, remove, ...put }: AccessRulesChange,
    @IfMatch() ifVersion: number[] | undefined,
    @By() caller: Caller,
    @Res({ passthrough: true }) reply: FastifyReply,
  ): Promise<AccessPolicy> {
    return tagged(reply, await this.policies.change({ put, remove, ifVersion }, why, caller));
  }

  @Post('access/explain')
  @Operation({
    summary: 'Show the path and the rule that decide an access',
    description: 'Nothing is recorded.',
    roles: ['admin', 'auditor', 'reviewer', 'orchestrator'],
    returns: Explanation,
  })
  explainAccess(@Body() hypothesis: ExplainRequest): ExplanationView {
    return this.policies.explain(hypothesis);
  }
}
