import {
  type Check,
  type DocumentToFilter,
  MAX_FIELDS_PER_ACCESS,
  type Operation as DataOperation,
  OPERATIONS,
} from '#access/consent';
import { documentId, id, listOf, nested, node, oneOf, Optional, reason, Required } from '#core/validation';
import { Always, Sometimes } from '../http/replies.js';
import { WithPendingConsent } from './reads.dto.js';

const MAX_DOCUMENTS = 200;
const MAX_LABELS_PER_DOCUMENT = 8;

class InTask {
  @Optional(id, 'For a caller without a task token.') taskId?: string;
  @Optional(reason, 'With it, a missing consent is asked for.') reason?: string;
}

class NodeCheck implements Check {
  @Required(node) node!: string;
  @Optional(oneOf(OPERATIONS), '`read` by default.') operation?: DataOperation;
}

export class SingleCheck extends InTask implements Check {
  @Required(node) node!: string;
  @Optional(oneOf(OPERATIONS), '`read` by default.') operation?: DataOperation;
}

export class BatchOfChecks extends InTask {
  @Required(listOf(nested(NodeCheck), MAX_FIELDS_PER_ACCESS, 1)) checks!: NodeCheck[];
}

export class CheckOutcome extends WithPendingConsent {
  @Always('string') node!: string;
  @Always(OPERATIONS) operation!: string;
  @Always('boolean') allowed!: boolean;
  @Sometimes('string') code!: string;
  @Sometimes('string') message!: string;
  @Sometimes('string') grantId!: string;
  @Sometimes('string', 'Release nothing from before this date.') from!: string;
  @Sometimes('string', 'Release nothing from after this date.') to!: string;
}

export class CheckOutcomes extends WithPendingConsent {
  @Always({ list: CheckOutcome }, 'In the order asked.') results!: CheckOutcome[];
}

class RetrievedDocument implements DocumentToFilter {
  @Required(documentId) id!: string;
  @Optional(listOf(node, MAX_LABELS_PER_DOCUMENT), 'The nodes whose data it holds, beside its stored label.')
  labels?: string[];
  @Optional(id, 'The id of the user whom it is about.') subject?: string;
}

export class RetrievedDocuments extends InTask {
  @Required(listOf(nested(RetrievedDocument), MAX_DOCUMENTS)) documents!: RetrievedDocument[];
}

export class FilteredDocuments extends WithPendingConsent {
  @Always({ list: 'string' }, 'Ids, in the order given.') allowed!: string[];
  @Always({ list: 'object' }, 'Each with its `id` and a `code`.') withheld!: object[];
}
