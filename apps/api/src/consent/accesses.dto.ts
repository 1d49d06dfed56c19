import { ACCESS_OUTCOMES, type AccessOutcome, CHANNELS, OPERATIONS } from '#access/consent';
import { MODEL_LOCATIONS } from '#context/directory';
import { id, node, oneOf, Optional, reason, Required } from '#core/validation';
import { TimedPageQuery } from '../http/paging.js';
import { Always, Nullable, Sometimes } from '../http/replies.js';

export class OwnAccessesQuery extends TimedPageQuery {
  @Optional(node, 'A field, or a node above the fields.') field?: string;
  @Optional(id) agentId?: string;
  @Optional(oneOf(ACCESS_OUTCOMES)) outcome?: AccessOutcome;
}

export class AccessesQuery extends OwnAccessesQuery {
  @Optional(id, 'The data subject.') userId?: string;
  @Optional(id, 'An opaque record id or, with `userId`, your own id of a filtered document.') record?: string;
}

export class DataAccess {
  @Always('string') id!: string;
  @Always('string', 'Shared by the fields that were asked for together.') accessId!: string;
  @Always('time') at!: string;
  @Always(ACCESS_OUTCOMES) outcome!: string;
  @Nullable('string') userId!: string | null;
  @Always('string') agentId!: string;
  @Always('string') agentName!: string;
  @Always(MODEL_LOCATIONS) model!: string;
  @Sometimes('string') vendor!: string;
  @Always('string') purpose!: string;
  @Always('string') purposeTitle!: string;
  @Sometimes('string', "The agent's own words. Only for the user.") reason!: string;
  @Always('string') field!: string;
  @Always('string') fieldTitle!: string;
  @Always(OPERATIONS) operation!: string;
  @Always('object') form!: object;
  @Always({ list: 'string' }, 'Opaque ids.') records!: string[];
  @Sometimes('string') from!: string;
  @Sometimes('string') to!: string;
  @Sometimes('integer') level!: number;
  @Sometimes('string', 'Absent when the policy alone approved.') grantId!: string;
  @Sometimes('boolean') override!: boolean;
  @Sometimes('string', 'Why it was denied.') code!: string;
  @Sometimes('object', 'The rule that denied it.') rule!: object;
  @Always(CHANNELS) via!: string;
  @Always(['metadata', 'full'], 'With `full`, a sealed context was kept.') depth!: string;
  @Always('string') taskId!: string;
  @Always('string') traceId!: string;
}

export class Justification {
  @Required(reason, 'Why you need to see it.') reason!: string;
}

export class AccessContext {
  @Always('object', 'As it was sent.') request!: object;
  @Sometimes('string', "The user's last words in the task.") utterance!: string;
  @Always({ list: 'object' }, 'The agent, roles and mounts of the task and of each above it.') askers!: object[];
  @Always('integer') policyVersion!: number;
  @Always({ list: 'object' }) decisions!: object[];
}

export class PolicyContext {
  @Sometimes('string', "The author's.") reason!: string;
  @Sometimes('object', 'The sections that a PUT sent.') replace!: object;
  @Sometimes('object', 'The nodes and purposes that a PATCH sent.') put!: object;
  @Sometimes('object') remove!: object;
}

export class FhirBundle {
  @Always(['Bundle']) resourceType!: string;
  @Always(['searchset']) type!: string;
  @Always({ list: 'object' }, 'Follow `next` for the rest.') link!: object[];
  @Sometimes({ list: 'object' }) entry!: object[];
}
