import { Controller, Get } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import type { Page } from '#core/database';
import type { Caller } from '#context/identity';
import type { RecordedEvent } from '#core/ledger';
import { PaymentQueries } from '#spending/payments';
import { toIso } from '#core/time';
import { By } from '../http/access.js';
import { Operation } from '../http/operation.js';
import { Path } from '../http/validation.js';
import { PaymentStep } from './payment.dto.js';

/** Names what it passes on, so that a field added to an event does not reach finance unnoticed. */
function stepOf({ event, context: { at, actor } }: RecordedEvent): PaymentStep {
  const { amountMinor, currency, refundId, code } = event as Partial<PaymentStep>;
  return { type: event.type, at: toIso(at), actor, amountMinor, currency, refundId, code };
}

@ApiTags('Payments')
@Controller('v1')
export class TimelineController {
  constructor(private readonly queries: PaymentQueries) {}

  @Get('payments/:id/timeline')
  @Operation({
    summary: 'List what happened to a payment and who did it, oldest first',
    description: 'The outline of its events, without their sealed content.',
    roles: ['finance'],
    pageOf: PaymentStep,
  })
  async listPaymentSteps(@Path() id: string, @By() caller: Caller): Promise<Page<PaymentStep>> {
    return { items: (await this.queries.events(id, caller)).map(stepOf), nextCursor: null };
  }
}
