import { Injectable } from '@nestjs/common';
import { EventLog } from '#core/event-log';
import { Features } from '#core/features';
import { userStream } from '#core/ledger';
import { Clock } from '#core/time';
import { explainPayment } from './explain-payment.js';
import type { PaymentExplanation } from './explanation.js';
import { type Moment, type UserState, userStateAt } from './user-state.js';

/** Answers an auditor's questions about one user's past, from the log alone. */
@Injectable()
export class UserHistory {
  constructor(
    private readonly log: EventLog,
    private readonly features: Features,
    private readonly clock: Clock,
  ) {}

  stateOf(userKey: string, moment: Moment): Promise<UserState> {
    return userStateAt(this.log, this.features.slices, userStream(userKey), moment, this.clock.now());
  }

  explain(paymentId: string): Promise<PaymentExplanation> {
    return explainPayment(this.log, this.features, paymentId, this.clock.now());
  }
}
