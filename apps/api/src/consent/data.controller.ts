import { Body, Controller, Post } from '@nestjs/common';
import { CommandBus } from '@nestjs/cqrs';
import { ApiTags } from '@nestjs/swagger';
import type { FastifyReply } from 'fastify';
import {
  type Approver,
  APPROVERS,
  type Check,
  CheckAccess,
  type CheckResult,
  type CheckResults,
  COMPARISONS,
  type DocumentToFilter,
  FilterDocuments,
  type FilterResult,
  FORM_KINDS,
  MAX_FIELDS_PER_ACCESS,
  type Operation as DataOperation,
  OPERATIONS,
  type PendingConsent,
  type PendingRequest,
  type Question,
  READ_STATUSES,
  ReadData,
  type ReadRequest,
  type Statistic,
  STATISTICS,
} from '#access/consent';
import type { AgentCaller, Caller } from '#context/identity';
import {
  date,
  documentId,
  flag,
  id,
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
import { By } from '../http/access.js';
import { MAX_RECORDED_BODY_BYTES } from '../http/bodies.js';
import { Operation } from '../http/operation.js';
import { OwnReply } from '../http/own-reply.js';
import { Always, Sometimes } from '../http/replies.js';

export const MAX_DAYS = 3_660;
const MAX_DOCUMENTS = 200;
const MAX_LABELS_PER_DOCUMENT = 8;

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

export class MayWait implements PendingConsent {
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

class DataReadResult extends MayWait {
  @Always(READ_STATUSES, '`ok` when any field was released.') status!: string;
  @Sometimes('string') accessId!: string;
  @Sometimes('object', 'By field: records, a yes or no, a band or a generalised value.') data!: object;
  @Always({ list: ReleasedField }) released!: ReleasedField[];
  @Always({ list: WithheldField }) withheld!: WithheldField[];
}

class InTask {
  @Optional(id, 'For a caller without a task token.') taskId?: string;
  @Optional(reason, 'With it, a missing consent is asked for.') reason?: string;
}

class NodeCheck implements Check {
  @Required(node) node!: string;
  @Optional(oneOf(OPERATIONS), '`read` by default.') operation?: DataOperation;
}

class SingleCheck extends InTask implements Check {
  @Required(node) node!: string;
  @Optional(oneOf(OPERATIONS), '`read` by default.') operation?: DataOperation;
}

class BatchOfChecks extends InTask {
  @Required(listOf(nested(NodeCheck), MAX_FIELDS_PER_ACCESS, 1)) checks!: NodeCheck[];
}

class CheckOutcome extends MayWait {
  @Always('string') node!: string;
  @Always(OPERATIONS) operation!: string;
  @Always('boolean') allowed!: boolean;
  @Sometimes('string') code!: string;
  @Sometimes('string') message!: string;
  @Sometimes('string') grantId!: string;
  @Sometimes('string', 'Release nothing from before this date.') from!: string;
  @Sometimes('string', 'Release nothing from after this date.') to!: string;
}

class CheckOutcomes extends MayWait {
  @Always({ list: CheckOutcome }, 'In the order asked.') results!: CheckOutcome[];
}

class RetrievedDocument implements DocumentToFilter {
  @Required(documentId) id!: string;
  @Optional(listOf(node, MAX_LABELS_PER_DOCUMENT), 'The nodes whose data it holds, beside its stored label.')
  labels?: string[];
  @Optional(id, 'The id of the user whom it is about.') subject?: string;
}

class RetrievedDocuments extends InTask {
  @Required(listOf(nested(RetrievedDocument), MAX_DOCUMENTS)) documents!: RetrievedDocument[];
}

class FilteredDocuments extends MayWait {
  @Always({ list: 'string' }, 'Ids, in the order given.') allowed!: string[];
  @Always({ list: 'object' }, 'Each with its `id` and a `code`.') withheld!: object[];
}

const SERVICES = ['agent', 'orchestrator', 'app'] as const;
const RECORDED = 'A yes is recorded as an access, and uses the grant as a read would.';

@ApiTags('Data')
@Controller('v1')
export class DataController {
  constructor(private readonly commands: CommandBus) {}

  @Post('data/reads')
  @Operation({
    summary: "Read the task's user's data",
    description: 'After `needs_consent`, send the same request again once it has been approved.',
    roles: ['agent'],
    returns: DataReadResult,
  })
  async readData(@Body() request: DataRead, @By() caller: AgentCaller, @OwnReply() reply: FastifyReply): Promise<void> {
    void reply.send(await this.commands.execute(new ReadData(request, caller)));
  }

  @Post('access/check')
  @Operation({
    summary: 'Ask whether a task may use a node',
    description: RECORDED,
    roles: SERVICES,
    returns: CheckOutcome,
  })
  async checkAccess(
    @Body() { taskId, reason, ...check }: SingleCheck,
    @By() caller: Caller,
  ): Promise<Partial<CheckResult> & PendingConsent> {
    const command = new CheckAccess({ taskId, reason, checks: [check] }, caller);
    const { results, ...pending } = await this.commands.execute(command);
    return { ...results[0], ...pending };
  }

  @Post('access/checks')
  @Operation({
    summary: 'Ask about several nodes at once',
    description: RECORDED,
    roles: SERVICES,
    returns: CheckOutcomes,
  })
  checkAccesses(@Body() request: BatchOfChecks, @By() caller: Caller): Promise<CheckResults> {
    return this.commands.execute(new CheckAccess(request, caller));
  }

  @Post('access/filter')
  @Operation({
    summary: 'Keep only the retrieved documents that a task may see',
    description: RECORDED,
    maxBodyBytes: MAX_RECORDED_BODY_BYTES,
    roles: SERVICES,
    returns: FilteredDocuments,
  })
  filterDocuments(@Body() request: RetrievedDocuments, @By() caller: Caller): Promise<FilterResult> {
    return this.commands.execute(new FilterDocuments(request, caller));
  }
}
