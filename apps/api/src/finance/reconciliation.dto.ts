import { type Report, RUN_STATUSES, RUN_TRIGGERS, type RunView, type Total } from '#books/reconciliation';
import { instant, oneOf, Optional, Required, slug } from '#core/validation';
import { EXTERNAL_PROVIDER, PROVIDERS } from '#spending/providers';
import { TimedPageQuery } from '../http/paging.js';
import { Actor, Always, Sometimes } from '../http/replies.js';

const ADAPTERS = PROVIDERS.filter(({ name }) => name !== EXTERNAL_PROVIDER).map(({ name }) => `\`${name}\``);

export class NewReconciliation {
  @Required(slug, `${ADAPTERS.join(', ')}, or \`${EXTERNAL_PROVIDER}\` for the host's checkout.`) provider!: string;
  @Optional(instant, 'A day before `to` by default.') from?: number;
  @Optional(instant, 'Exclusive; now by default.') to?: number;
}

export class ReconciliationsQuery extends TimedPageQuery {
  @Optional(slug) provider?: string;
  @Optional(oneOf(RUN_STATUSES)) status?: string;
}

class ReconciledTotal implements Total {
  @Always(['payment', 'refund']) subject!: Total['subject'];
  @Always('string') currency!: string;
  @Always('integer') count!: number;
  @Always('integer') amountMinor!: number;
}

class OtherSales {
  @Always({ list: ReconciledTotal }) provider!: Total[];
  @Always({ list: ReconciledTotal }) statement!: Total[];
}

class ReconciliationReport implements Report {
  @Always({ list: ReconciledTotal }) matched!: Total[];
  @Always({ list: ReconciledTotal }, 'Paid, and not yet due on any imported statement.') inTransit!: Total[];
  @Always({ list: ReconciledTotal }, 'Outcomes that the provider has still not given.') unknown!: Total[];
  @Always('integer', 'Unknown outcomes that this run settled.') settled!: number;
  @Always('object', 'How many of each kind it found, new or not.') breaks!: Report['breaks'];
  @Always(OtherSales, "The host's other sales on the same account.") otherSales!: OtherSales;
}

export class Reconciliation implements Required<RunView> {
  @Always('string') id!: string;
  @Always(RUN_STATUSES) status!: RunView['status'];
  @Always(RUN_TRIGGERS) trigger!: RunView['trigger'];
  @Always('string') provider!: string;
  @Always('string') account!: string;
  @Always('boolean', 'True when the money is not real.') sandbox!: boolean;
  @Always('time') from!: string;
  @Always('time') to!: string;
  @Always(Actor) requestedBy!: Actor;
  @Always('time') requestedAt!: string;
  @Sometimes('time') endedAt!: string;
  @Sometimes(ReconciliationReport) report!: Report;
  @Sometimes('string') failure!: string;
}
