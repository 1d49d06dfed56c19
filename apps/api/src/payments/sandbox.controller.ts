import { Controller, Get, Query } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import { mapPage, type Page } from '#database';
import { Users } from '#directory';
import { SandboxBooks } from '#providers';
import { toIso } from '#time';
import { id } from '../http/kinds.js';
import { Operation } from '../http/operation.js';
import { PageQuery } from '../http/paging.js';
import { Always } from '../http/replies.js';
import { Optional } from '../http/validation.js';

class ChargesQuery extends PageQuery {
  @Optional(id) userId?: string;
}

class SandboxCharge {
  @Always('string') paymentId!: string;
  @Always('string') merchantId!: string;
  @Always('integer') amountMinor!: number;
  @Always('integer') refundedMinor!: number;
  @Always('string') currency!: string;
  @Always('time') chargedAt!: string;
}

@ApiTags('Sandbox')
@Controller('v1/sandbox')
export class SandboxController {
  constructor(
    private readonly books: SandboxBooks,
    private readonly users: Users,
  ) {}

  @Get('charges')
  @Operation({
    summary: "List what the sandbox provider's own books say it charged",
    roles: ['finance'],
    pageOf: SandboxCharge,
  })
  async listSandboxCharges(@Query() query: ChargesQuery): Promise<Page<SandboxCharge>> {
    return mapPage(await this.books.list(query, await this.users.keyOf(query.userId)), (charge) => ({
      paymentId: charge.payment_id,
      merchantId: charge.merchant_id,
      amountMinor: charge.amount_minor,
      refundedMinor: charge.refunded_minor,
      currency: charge.currency,
      chargedAt: toIso(charge.at),
    }));
  }
}
