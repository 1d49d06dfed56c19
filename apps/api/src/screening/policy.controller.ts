import { Body, Controller, Get, Put, Res } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import type { FastifyReply } from 'fastify';
import type { Caller } from '#context/identity';
import { Policies } from '#context/policy';
import {
  ACTIONS,
  type Audience,
  CATEGORIES,
  FINDING_TYPES,
  isFindableTerm,
  LABELS,
  MIN_TERM_LENGTH,
  SCREENING_POLICY,
  type ScreeningPolicy,
  type Thresholds,
  TOP_LEVEL,
} from '#access/screening';
import { node } from '../consent/kinds.js';
import { By } from '../http/access.js';
import { MAX_POLICY_BODY_BYTES } from '../http/bodies.js';
import { integer, type Kind, line, listOf, oneOf, slug } from '../http/kinds.js';
import { Operation } from '../http/operation.js';
import { invalid, mapOf, nested, Optional, Required, Uses } from '../http/validation.js';
import { tagged } from '../http/versions.js';
import { IfMatch } from '../policy/if-match.js';

const MAX_TERMS_PER_LIST = 5_000;
const level = integer(0, TOP_LEVEL);
const percent = integer(0, 101);

const term: Kind = {
  schema: line(100).schema,
  fault: (value) =>
    line(100).fault(value) ??
    (isFindableTerm(value as string) ? undefined : ` must have at least ${MIN_TERM_LENGTH} letters or digits`),
};

/** A section replaces its namesake, so a name that was left out would be left without a value. */
function mapOfAll(names: readonly string[], member: Kind): Kind {
  const map = mapOf(oneOf(names), member);
  const lacking = (value: object): string | undefined =>
    names.find((name) => !Object.hasOwn(value, name))?.replace(/.+/, '.$& is required');
  return { ...map, fault: (value) => map.fault(value) ?? lacking(value as object) };
}

class TermList {
  @Required(level) level!: number;
  @Required(listOf(term, MAX_TERMS_PER_LIST)) terms!: string[];
}

class AudienceRules implements Audience {
  @Optional(level, 'The lowest level that is redacted.') redactFrom?: number;
  @Optional(level, 'The lowest level that blocks the whole text.') blockFrom?: number;
  @Optional(mapOf(oneOf(FINDING_TYPES), oneOf(ACTIONS)), 'For these types, whatever their level.')
  types?: Audience['types'];
  @Optional(listOf(oneOf(CATEGORIES), CATEGORIES.length), 'Needs a model of meaning.')
  blockCategories?: Audience['blockCategories'];
}

class ConfidenceThresholds implements Thresholds {
  @Required(percent, "Below it, the rules' label stands.") lowPercent!: number;
  @Required(percent, "From it, the model's label stands. At 101, it never does.") highPercent!: number;
}

@Uses(TermList, AudienceRules)
class ScreeningRules implements Partial<ScreeningPolicy> {
  @Optional(mapOfAll(Object.keys(SCREENING_POLICY.defaults.levels), level)) levels?: ScreeningPolicy['levels'];
  @Optional(mapOf(slug, nested(TermList))) termLists?: Record<string, TermList>;
  @Optional(mapOf(slug, nested(AudienceRules))) audiences?: Record<string, AudienceRules>;
  @Optional(nested(ConfidenceThresholds)) thresholds?: ConfidenceThresholds;
  @Optional(mapOfAll(LABELS, node), 'A node that the tree lacks is open to nobody.')
  labelNodes?: ScreeningPolicy['labelNodes'];
}

@ApiTags('Administration')
@Controller('v1/policy/screening')
export class ScreeningPolicyController {
  constructor(private readonly policies: Policies) {}

  @Get()
  @Operation({
    summary: 'Get the screening rules in force',
    description: 'The ETag is their version.',
    roles: ['admin'],
    returns: ScreeningRules,
  })
  getScreeningPolicy(@Res({ passthrough: true }) reply: FastifyReply): ScreeningPolicy {
    return tagged(reply, this.policies.current(SCREENING_POLICY));
  }

  @Put()
  @Operation({
    summary: 'Change the screening rules or the term lists',
    description: 'Each section given replaces its namesake, and the others stay.',
    maxBodyBytes: MAX_POLICY_BODY_BYTES,
    roles: ['admin'],
    returns: ScreeningRules,
  })
  async setScreeningPolicy(
    @Body() sections: ScreeningRules,
    @IfMatch() ifVersion: number[] | undefined,
    @By() caller: Caller,
    @Res({ passthrough: true }) reply: FastifyReply,
  ): Promise<ScreeningPolicy> {
    const { thresholds } = sections;
    if (thresholds && thresholds.lowPercent > thresholds.highPercent)
      throw invalid('thresholds.lowPercent must not be above highPercent');
    return tagged(reply, await this.policies.publish(SCREENING_POLICY, sections, ifVersion, caller));
  }
}
