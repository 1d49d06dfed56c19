import {
  APPROVERS,
  GRANT_STATUSES,
  type GrantChoice,
  type GrantStatus,
  MAX_FIELDS_PER_ACCESS,
  MAX_STANDING_DAYS,
  OPERATIONS,
  REQUEST_STATUSES,
  type RequestStatus,
} from '#access/consent';
import { MODEL_LOCATIONS } from '#context/directory';
import { date, instant, integer, listOf, node, oneOf, Optional, Required } from '#core/validation';
import { PageQuery } from '../http/paging.js';
import { Always, Nullable, Sometimes } from '../http/replies.js';
import { WithFactor } from '../users/factor.dto.js';

export class ConsentApproval extends WithFactor implements GrantChoice {
  @Required(listOf(node, MAX_FIELDS_PER_ACCESS, 1), 'Those of the request to allow. The rest are declined.')
  fields!: string[];
  @Optional(integer(1, 1_000_000), 'How many reads it allows.') uses?: number;
  @Optional(date, 'No data from before this date.') from?: string;
  @Optional(date, 'No data from after this date.') to?: string;
  @Optional(instant, `Lets it outlast the task, by up to ${MAX_STANDING_DAYS} days. A user needs a factor for this.`)
  until?: number;
}

export class RequestsQuery extends PageQuery {
  @Optional(oneOf(REQUEST_STATUSES)) status?: RequestStatus;
}

export class GrantsQuery extends PageQuery {
  @Optional(oneOf(GRANT_STATUSES)) status?: GrantStatus;
}

class ConsentItem {
  @Always('string') field!: string;
  @Always('string') title!: string;
  @Always('string', 'How much of the field, in words.') extent!: string;
  @Always(OPERATIONS) operation!: string;
  @Always('object', 'Its `kind` is raw, generalised, aggregate or answer.') form!: object;
  @Always('integer') level!: number;
  @Always('boolean', "It needs one of the user's factors.") strong!: boolean;
  @Always('boolean', 'It can be used only once.') once!: boolean;
  @Sometimes('integer', 'How long it lasts from the first use.') maxUseSeconds!: number;
}

class ConsentTerms {
  @Always('string') id!: string;
  @Always('string', 'What is consented to, and where the data goes. Show it as it is.') statement!: string;
  @Nullable('string', "Null in the organisation's own task.") userId!: string | null;
  @Always('string') taskId!: string;
  @Always('string') purpose!: string;
  @Always('string') purposeTitle!: string;
  @Always('string') agentId!: string;
  @Always('string') agentName!: string;
  @Always(MODEL_LOCATIONS) model!: string;
  @Sometimes('string') vendor!: string;
  @Always(APPROVERS) approver!: string;
  @Always({ list: 'string' }) fields!: string[];
  @Always({ list: ConsentItem }) items!: ConsentItem[];
  @Sometimes('string', 'The first date of the data.') from!: string;
  @Sometimes('string', 'The last date of the data.') to!: string;
  @Always('time') createdAt!: string;
  @Always('time') expiresAt!: string;
}

export class ConsentRequest extends ConsentTerms {
  @Always(REQUEST_STATUSES) status!: string;
  @Sometimes('string', "The agent's own words, unchecked. Only for the approver.") reason!: string;
  @Always('string') approvalUrl!: string;
  @Sometimes('string') grantId!: string;
}

export class Grant extends ConsentTerms {
  @Always('string', 'The same as `id`.') grantId!: string;
  @Always('string') requestId!: string;
  @Always(GRANT_STATUSES) status!: string;
  @Always('boolean', 'It outlasts its task.') standing!: boolean;
  @Sometimes('integer') uses!: number;
  @Sometimes('time') revokedAt!: string;
}
