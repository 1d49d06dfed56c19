import { Controller, Get, Query } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import { UserHistory, type PaymentExplanation, type UserState } from '#oversight/replay';
import { Users } from '#context/directory';
import { USER_STREAMS, userKeyOfStream } from '#core/ledger';
import { invalid } from '#core/validation';
import { Operation } from '../http/operation.js';
import { Path } from '../http/validation.js';
import { ExplainedPayment, MomentQuery, PastUser } from './history.dto.js';

@ApiTags('Audit')
@Controller('v1/audit')
export class HistoryController {
  constructor(
    private readonly history: UserHistory,
    private readonly users: Users,
  ) {}

  @Get('users/:id/state')
  @Operation({
    summary: "Get a user's state as of a moment or a revision",
    description: 'It has nothing sealed and no secret.',
    roles: ['auditor'],
    returns: PastUser,
  })
  async getUserState(@Path() userId: string, @Query() moment: MomentQuery): Promise<UserState> {
    return this.stateOf(await this.users.lastKeyOf(userId), moment);
  }

  @Get('streams/:id/state')
  @Operation({
    summary: "Get a user's state by the name of their stream",
    description: 'The trail names streams, and not users.',
    roles: ['auditor'],
    returns: PastUser,
  })
  getStreamState(@Path() stream: string, @Query() moment: MomentQuery): Promise<UserState> {
    if (!stream.startsWith(USER_STREAMS)) throw invalid("Only a user's stream has a state");
    return this.stateOf(userKeyOfStream(stream), moment);
  }

  @Get('payments/:id/explanation')
  @Operation({
    summary: 'Explain why a payment was, or was not, paid',
    description: 'The words as they were read, the quote, the mandate, the rules and the confirmation.',
    roles: ['auditor'],
    returns: ExplainedPayment,
  })
  explainPayment(@Path() paymentId: string): Promise<PaymentExplanation> {
    return this.history.explain(paymentId);
  }

  private stateOf(userKey: string, moment: MomentQuery): Promise<UserState> {
    if (moment.at !== undefined && moment.revision !== undefined) throw invalid('Give at or revision, not both');
    return this.history.stateOf(userKey, moment);
  }
}
