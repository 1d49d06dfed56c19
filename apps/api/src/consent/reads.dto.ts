import {
  type Approver,
  APPROVERS,
  COMPARISONS,
  FORM_KINDS,
  MAX_FIELDS_PER_ACCESS,
  type PendingConsent,
  type PendingRequest,
  type Question,
  READ_STATUSES,
  type ReadRequest,
  type Statistic,
  STATISTICS,
} from '#access/consent';
import {
  date,
  flag,
  integer,
  listOf,
  nested,
  node,
  numberIn,
  oneOf,
  Optional,
  reason,
  Required,
} from '#core/validation';
import { Always, Sometimes } from '../http/replies.js';

export const MAX_DAYS = 3_660;

class DataQuestion {
  @Required(oneOf(COMPARISONS)) comparison!: Question['comparison'];
  @Required(numberIn(-1e15, 1e15)) threshold!: number;
  @Optional(oneOf(STATISTICS), 'Over the days. By default the sum of what adds up, and otherwise the mean.')
  statistic?: Statistic;
}

export class DataRead implements ReadRequest {
  @Required(listOf(node, MAX_FIELDS_PER_ACCESS, 1), 'A node stands for the fields under it.') fields!: string[];
  @Required(reason, 'Why, for the person who is asked. Stored sealed.') reason!: string;
  @Optional(integer(1, MAX_DAYS), "That many of the user's days, ending today.") days?: number;
  @Optional(date, "Inclusive, in the user's time zone.") from?: string;
  @Optional(date, 'Inclusive.') to?: string;
  @Optional(nested(DataQuestion), 'Asks for a yes or no instead of the values.') question?: DataQuestion;
  @Optional(oneOf(STATISTICS), 'Asks for the band that this statistic lies in.') aggregate?: Statistic;
  @Optional(flag, 'Asks for an age band, a city or a masked value.') generalise?: boolean;
}

class WaitingRequest implements PendingRequest {
  @Always('string') id!: string;
  @Always(APPROVERS) approver!: Approver;
  @Always({ list: 'string' }) fields!: string[];
  @Always('string', 'What approving it consents to.') statement!: string;
  @Always('string') approvalUrl!: string;
}

export class WithPendingConsent implements PendingConsent {
  @Sometimes('string', "Of `requests`, the user's if there is one.") requestId?: string;
  @Sometimes('string', 'Where it is answered. It carries no authority.') approvalUrl?: string;
  @Sometimes({ list: WaitingRequest }) requests?: WaitingRequest[];
}

class ReleasedField {
  @Always('string') field!: string;
  @Always(FORM_KINDS) form!: string;
  @Sometimes('string') grantId!: string;
  @Sometimes('string', 'The dates that were read, which a grant may have narrowed.') from!: string;
  @Sometimes('string') to!: string;
  @Sometimes('string') source!: string;
  @Always('boolean', 'True when the data is made up.') sample!: boolean;
  @Sometimes('string', 'Why there is no value.') missing!: string;
  @Sometimes('string', 'What the source leaves out of this field, for everyone.') caveat!: string;
}

export class WithheldField {
  @Always('string') field!: string;
  @Always('string') code!: string;
  @Always('string') message!: string;
}

export class DataReadResult extends WithPendingConsent {
  @Always(READ_STATUSES, '`ok` when any field was released.') status!: string;
  @Sometimes('string') accessId!: string;
  @Sometimes('object', 'By field: records, a yes or no, a band or a generalised value.') data!: object;
  @Always({ list: ReleasedField }) released!: ReleasedField[];
  @Always({ list: WithheldField }) withheld!: WithheldField[];
}
