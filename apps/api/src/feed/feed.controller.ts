import { Controller, Get, Query, Req, UseInterceptors } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import type { FastifyRequest } from 'fastify';
import { commitViewOf } from '#oversight/trail';
import type { Page } from '#core/database';
import { Users } from '#context/directory';
import { ApiKeys, type Caller, type UserCaller } from '#context/identity';
import { userStream } from '#core/ledger';
import { Refusal } from '#core/refusal';
import { invalid } from '#core/validation';
import {
  Feed,
  type FeedCommit,
  kindsFor,
  LongPolls,
  NOTICE_KINDS,
  NOTICE_ROLES,
  type NoticeRole,
  type NoticeView,
} from '#oversight/webhooks';
import { By } from '../http/access.js';
import { Operation } from '../http/operation.js';
import { type FeedItem, FeedItems, FeedQuery, Notice, OwnNoticesQuery } from './feed.dto.js';
import { RecheckAccess } from './recheck-access.js';

type Reader = (cursor: string | undefined) => Promise<FeedItems>;

@ApiTags('Feed')
@Controller('v1')
export class FeedController {
  constructor(
    private readonly feed: Feed,
    private readonly polls: LongPolls,
    private readonly users: Users,
    private readonly keys: ApiKeys,
  ) {}

  @Get('feed')
  @UseInterceptors(RecheckAccess)
  @Operation({
    summary: 'Follow what happens, oldest first',
    description: 'Auditors get every commit. Each other role gets the notices that concern it.',
    roles: [...NOTICE_ROLES, 'auditor'],
    returns: FeedItems,
  })
  async followFeed(
    @Query() query: FeedQuery,
    @By() { principal: { role, id } }: Caller,
    @Req() { socket, server }: FastifyRequest,
  ): Promise<FeedItems> {
    const { start, waitSeconds = 0 } = query;
    const read = role === 'auditor' ? this.commits(query) : this.notices(query, role as NoticeRole);
    const cursor = query.cursor ?? (start === 'now' ? await this.feed.now() : undefined);
    const isWanted = (): boolean => !socket.destroyed && server.server.listening && !this.keys.find(id)?.revokedAt;
    return this.polls.follow(cursor, read, { callerId: id, waitSeconds, isWanted });
  }

  @Get('me/notices')
  @Operation({ summary: 'List my notices, oldest first', roles: ['user'], pageOf: Notice })
  async listOwnNotices(@Query() query: OwnNoticesQuery, @By() { principal }: UserCaller): Promise<Page<NoticeView>> {
    const filter = { kinds: query.kind ?? NOTICE_KINDS, stream: userStream(principal.userKey) };
    const { items, nextCursor, hasMore } = await this.feed.notices(query, filter);
    return { items, nextCursor: hasMore ? nextCursor : null };
  }

  private commits({ kind, userId, limit }: FeedQuery): Reader {
    if (kind ?? userId)
      throw invalid('An auditor follows every commit, without kind or userId. /v1/audit/trail searches');
    return async (cursor) => {
      const page = await this.feed.commits({ cursor, limit });
      return { ...page, items: page.items.map(itemOf) };
    };
  }

  private notices({ kind, userId, limit }: FeedQuery, role: NoticeRole): Reader {
    const allowed = kindsFor(role);
    const other = kind?.find((asked) => !allowed.includes(asked));
    if (other) throw new Refusal('forbidden', 'kind_forbidden', `The ${role} role is not told of ${other}.`);
    return async (cursor) => {
      const userKey = await this.users.keyOf(userId);
      const filter = { kinds: kind ?? allowed, stream: userKey === undefined ? undefined : userStream(userKey) };
      return this.feed.notices({ cursor, limit }, filter);
    };
  }
}

function itemOf({ cursor, stored }: FeedCommit): FeedItem {
  const commit = commitViewOf(stored);
  const { hash, at, stream, traceId } = commit;
  return { id: hash, cursor, kind: 'commit', at, userId: null, subjectId: stream, traceId, commit };
}
