import { MAX_PAGE_SIZE, type PageRequest, type TimeRange } from '#core/database';
import { instant, integer, line, Optional } from '#core/validation';

export class PageQuery implements PageRequest {
  @Optional(line(1_000), 'The `nextCursor` of the page before.') cursor?: string;
  @Optional(integer(1, MAX_PAGE_SIZE), '100 by default.') limit?: number;
}

export class TimedPageQuery extends PageQuery implements TimeRange {
  @Optional(instant, 'Inclusive.') from?: number;
  @Optional(instant, 'Exclusive.') to?: number;
}
