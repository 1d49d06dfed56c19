import type { CommitView } from '#oversight/trail';
import { type FeedPage, MAX_WAIT_SECONDS, NOTICE_KINDS, type NoticeKind, type NoticeView } from '#oversight/webhooks';
import { type FieldType, id, integer, listOf, oneOf, Optional } from '#core/validation';
import { Commit } from '../audit/trail.dto.js';
import { PageQuery } from '../http/paging.js';
import { Always, Nullable, Sometimes } from '../http/replies.js';

export const noticeKinds: FieldType = {
  ...listOf(oneOf(NOTICE_KINDS), NOTICE_KINDS.length, 1),
  fromText: (text) => text.split(','),
};

export class OwnNoticesQuery extends PageQuery {
  @Optional(noticeKinds, 'Repeat it, or separate kinds with commas.') kind?: NoticeKind[];
}

export class FeedQuery extends OwnNoticesQuery {
  @Optional(id) userId?: string;
  @Optional(oneOf(['beginning', 'now']), 'Where to start when there is no cursor. `beginning` by default.')
  start?: 'beginning' | 'now';
  @Optional(integer(0, MAX_WAIT_SECONDS), 'How long to wait when there is nothing new. 0 by default.')
  waitSeconds?: number;
}

class FeedFields {
  @Always('string', 'The same in the feed and in every webhook. Use it to drop repeats.') id!: string;
  @Always('string', 'Pass it as `cursor` to get what came after this.') cursor!: string;
  @Always('time') at!: string;
  @Nullable('string', 'Null when it concerns no user, or one who has been erased.') userId!: string | null;
  @Always('string', 'The id of the payment, refund, mandate, consent request, grant or break; of a commit, its stream.')
  subjectId!: string;
  @Sometimes('string') paymentId?: string;
  @Sometimes('string') taskId?: string;
  @Sometimes('string') agentId?: string;
  @Sometimes('string') merchantId?: string;
  @Sometimes('string', "The merchant's order number.") reference?: string;
  @Sometimes('string', 'The kind of alert or break, the result of a dispute, or why something failed.') code?: string;
  @Sometimes('integer') amountMinor?: number;
  @Sometimes('string') currency?: string;
  @Sometimes('boolean', 'True when the money is not real.') sandbox?: boolean;
  @Sometimes('string', 'Where the user can answer. The link itself carries no authority.') approvalUrl?: string;
  @Always('string') traceId!: string;
}

/** Also the `data` of a webhook. */
export class Notice extends FeedFields implements NoticeView {
  @Always(NOTICE_KINDS) kind!: NoticeKind;
}

export class FeedItem extends FeedFields {
  @Always([...NOTICE_KINDS, 'commit'], 'Auditors get commits, and all others notices.') kind!: NoticeKind | 'commit';
  @Sometimes(Commit) commit?: CommitView;
}

export class FeedItems implements FeedPage<FeedItem> {
  @Always({ list: FeedItem }) items!: FeedItem[];
  @Always('string', 'Never null: a feed has no end. Keep it, and send it as `cursor`.') nextCursor!: string;
  @Always('boolean', 'False when you have caught up.') hasMore!: boolean;
}
