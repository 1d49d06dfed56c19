import { Injectable } from '@nestjs/common';
import { EventLog } from '#event-log';
import { KeyIndex, userStream } from '#ledger';
import { Clock } from '#time';
import { explainPayment, type PaymentExplanation } from './explain.js';
import { type Moment, type UserState, userStateAt } from './user-state.js';

/** Questions about one user's past. */
@Injectable()
export class Hindsight {
  constructor(
    private readonly log: EventLog,
    private readonly index: KeyIndex,
    private readonly clock: Clock,
  ) {}

  stateOf(userKey: string, moment: Moment): Promise<UserState> {
    return userStateAt(this.log, this.index.slices, userStream(userKey), moment, this.clock.now());
  }

  explain(paymentId: string): Promise<PaymentExplanation> {
    return explainPayment(this.log, this.index.slices, paymentId, this.clock.now());
  }
}
