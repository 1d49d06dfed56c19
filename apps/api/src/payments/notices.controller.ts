import { Controller, Get, Query } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import type { Page } from '#database';
import { Users } from '#directory';
import type { UserCaller } from '#identity';
import { NOTICE_KINDS, type NoticeKind, Notices, type NoticeView } from '#payments';
import { By } from '../http/access.js';
import { id, oneOf } from '../http/kinds.js';
import { Operation } from '../http/operation.js';
import { PageQuery } from '../http/paging.js';
import { Always, Nullable, Sometimes } from '../http/replies.js';
import { Optional } from '../http/validation.js';

class OwnNoticesQuery extends PageQuery {
  @Optional(oneOf(NOTICE_KINDS)) kind?: NoticeKind;
}

class NoticesQuery extends OwnNoticesQuery {
  @Optional(id) userId?: string;
}

class Notice implements Required<NoticeView> {
  @Always('string', 'Pass it as `cursor` to get what came after this notice.') cursor!: string;
  @Always(NOTICE_KINDS) kind!: NoticeKind;
  @Nullable('string') userId!: string | null;
  @Always('string', 'The id of the payment, refund, mandate, consent request or grant.') subjectId!: string;
  @Sometimes('string') code!: string;
  @Sometimes('integer') amountMinor!: number;
  @Sometimes('string') currency!: string;
  @Sometimes('boolean', 'True when the money is not real.') sandbox!: boolean;
  @Always('time') at!: string;
}

@ApiTags('Notices')
@Controller('v1')
export class NoticesController {
  constructor(
    private readonly notices: Notices,
    private readonly users: Users,
  ) {}

  @Get('notices')
  @Operation({ summary: 'Follow what users should be told, oldest first', roles: ['app', 'finance'], pageOf: Notice })
  listNotices(@Query() query: NoticesQuery): Promise<Page<NoticeView>> {
    return this.notices.list({ ...query, userKey: this.users.keyOf(query.userId) });
  }

  @Get('me/notices')
  @Operation({ summary: 'List my notices, oldest first', roles: ['user'], pageOf: Notice })
  listOwnNotices(@Query() query: OwnNoticesQuery, @By() { principal }: UserCaller): Promise<Page<NoticeView>> {
    return this.notices.list({ ...query, userKey: principal.userKey });
  }
}
