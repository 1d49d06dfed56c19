import { STATEMENT_STATUSES, type StatementView } from '#books/reconciliation';
import { STATEMENT_LIMITS, type StatementFormat, type StatementTotal, type StatementWarning } from '#books/statements';
import { date, freeText, instant, line, oneOf, Optional, Required, slug } from '#core/validation';
import { TimedPageQuery } from '../http/paging.js';
import { Actor, Always, Sometimes } from '../http/replies.js';

export class UploadQuery {
  @Optional(slug, "By default, the provider whose format the file has. `external` is the host's checkout.")
  provider?: string;
  @Optional(instant, 'With `to`: the period that the statement was drawn for.') from?: number;
  @Optional(instant, 'Exclusive.') to?: number;
  @Optional(freeText(STATEMENT_LIMITS.mappingBytes), 'JSON that names the columns of any other CSV.') mapping?: string;
  @Optional(line(64), 'The zone of times that name none.') timeZone?: string;
  @Optional(oneOf(['dmy', 'mdy']), 'How to read 01/02/2025.') dateOrder?: 'dmy' | 'mdy';
  @Optional(oneOf(['.', ',']), 'How to read 1,234.') decimalMark?: '.' | ',';
  @Optional(line(64)) encoding?: string;
}

export class BillRequest {
  @Required(slug) provider!: string;
  @Required(date, "In the provider's time zone.") day!: string;
}

export class StatementsQuery extends TimedPageQuery {
  @Optional(slug) provider?: string;
  @Optional(oneOf(STATEMENT_STATUSES)) status?: string;
}

export class Statement implements Required<StatementView> {
  @Always('string') id!: string;
  @Always(STATEMENT_STATUSES, 'Importing the file again completes it.') status!: StatementView['status'];
  @Always('string') provider!: string;
  @Always('string') account!: string;
  @Always('boolean', 'True when the money is not real.') sandbox!: boolean;
  @Sometimes('string') format!: StatementFormat;
  @Sometimes('string', 'SHA-256 of the file.') digest!: string;
  @Sometimes('time', 'The start of the time that it covers.') from!: string;
  @Sometimes('time') to!: string;
  @Sometimes('string', 'Set on a bill that was fetched from the provider.') billDay!: string;
  @Always('integer') rowCount!: number;
  @Sometimes('integer', 'The rows that no other statement had.') newRows!: number;
  @Always({ list: 'object' }, 'By currency and kind.') totals!: StatementTotal[];
  @Always({ list: 'object' }) warnings!: StatementWarning[];
  @Always(Actor) importedBy!: Actor;
  @Always('time') startedAt!: string;
  @Sometimes('string', 'The run that compares and books its rows.') reconciliationId!: string;
}
