import {
  type ConsentToRequest,
  LESSER_FORMS,
  MAX_FIELDS_PER_ACCESS,
  type Operation as DataOperation,
  OPERATIONS,
  type ReachableField,
  READ_STATUSES,
} from '#access/consent';
import { integer, listOf, node, oneOf, Optional, reason, Required } from '#core/validation';
import { Always, Sometimes } from '../http/replies.js';
import { MAX_DAYS, WithPendingConsent, WithheldField } from './reads.dto.js';

export class NewConsentRequest implements ConsentToRequest {
  @Required(listOf(node, MAX_FIELDS_PER_ACCESS, 1), 'A node stands for the fields under it.') fields!: string[];
  @Optional(oneOf(OPERATIONS), '`read` by default.') operation?: DataOperation;
  @Required(reason, 'Why, for the person who is asked. Stored sealed.') reason!: string;
  @Optional(integer(1, MAX_DAYS), "That many of the user's days, ending today. All dates by default.") days?: number;
}

export class ConsentStanding extends WithPendingConsent {
  @Always(READ_STATUSES, '`needs_consent` while any field waits for an answer.') status!: string;
  @Always({ list: 'string' }, 'The fields that may be used already.') allowed!: string[];
  @Always({ list: WithheldField }) withheld!: WithheldField[];
}

export class TaskField implements ReachableField {
  @Always('string') field!: string;
  @Sometimes('string') title?: string;
  @Always('boolean', 'To read the raw values of all dates.') needsConsent!: boolean;
  @Always({ list: LESSER_FORMS }, 'The options of a read that it offers.') lesserForms!: ReachableField['lesserForms'];
}
