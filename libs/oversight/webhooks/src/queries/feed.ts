import { Injectable } from '@nestjs/common';
import { DEFAULT_PAGE_SIZE, type PageRequest } from '#core/database';
import { EventLog, type StoredCommit } from '#core/event-log';
import { parseCommit, type RecordedCommit } from '#core/ledger';
import { ReadModels } from '#core/projections';
import { type Refusal, unavailable } from '#core/refusal';
import { kindOf, type NoticeEvent } from '../domain/notices.js';
import { feedProjection, type FeedRow, type NoticeFilter, rowsAfter } from '../read-models/feed-projection.js';
import { commitAt, fromCursor, locate, eventRefOf, type FeedPosition, toCursor, WHOLE_COMMIT } from './cursors.js';
import { cursorOf, type NoticeView, NoticeViews, type LoggedNotice } from './notice-views.js';

export interface FeedPage<Item> {
  readonly items: Item[];
  /** Where to go on from, also when there is nothing more for now. */
  readonly nextCursor: string;
  readonly hasMore: boolean;
}

export interface FeedCommit {
  readonly cursor: string;
  readonly stored: StoredCommit;
}

function rebuilding(): Refusal {
  return unavailable('read_model_rebuilding', 'The feed read model is being rebuilt. Ask again with the same cursor.');
}

/** The log in its global order: whole for auditors, and as notices for everyone else, webhooks included. */
@Injectable()
export class Feed {
  constructor(
    private readonly log: EventLog,
    private readonly models: ReadModels,
    private readonly views: NoticeViews,
  ) {}

  /** A cursor after everything that was acknowledged before the call. */
  async now(): Promise<string> {
    await this.models.fresh(feedProjection);
    return toCursor(eventRefOf(await this.indexedUpTo()));
  }

  async commits({ cursor, limit = DEFAULT_PAGE_SIZE }: PageRequest): Promise<FeedPage<FeedCommit>> {
    const from = await this.positionAt(cursor);
    const unseen = from && from.ordinal < 0 ? [from.commit.stored] : [];
    const found = [...unseen, ...(await this.log.readAll(from?.commit.stored.position ?? 0, limit + 1))];
    const items = found
      .slice(0, limit)
      .map((stored) => ({ cursor: toCursor(eventRefOf(parseCommit(stored))), stored }));
    // A deployment starts with a commit, so a first page is never empty.
    return { items, nextCursor: items.at(-1)?.cursor ?? cursor ?? '', hasMore: found.length > limit };
  }

  /** A page without `hasMore` reaches everything that was acknowledged before the call. */
  async notices(request: PageRequest, filter: NoticeFilter): Promise<FeedPage<NoticeView>> {
    await this.models.fresh(feedProjection);
    const page = await this.loggedNotices(request, filter);
    return { ...page, items: await this.views.all(page.items) };
  }

  /** Reads only as far as the index has come, so that the next cursor never passes over a notice. */
  async loggedNotices(
    { cursor, limit = DEFAULT_PAGE_SIZE }: PageRequest,
    filter: NoticeFilter,
  ): Promise<FeedPage<LoggedNotice>> {
    const from = await this.positionAt(cursor);
    const after = { position: from?.commit.stored.position ?? 0, ordinal: from?.ordinal ?? WHOLE_COMMIT };
    const indexed = await this.indexedUpTo();
    const rows = await rowsAfter(this.models.db, after, filter, limit + 1);
    // A rebuild that began meanwhile may have deleted some of the rows.
    await this.checkpoint();
    const items = await this.read(rows.slice(0, limit));
    const [last, hasMore] = [items.at(-1), rows.length > limit];
    const reached = last?.commit.stored.position ?? after.position;
    const passedOthers = !hasMore && indexed.stored.position > reached;
    const nextCursor = (passedOthers ? undefined : last ? cursorOf(last) : cursor) ?? toCursor(eventRefOf(indexed));
    return { items, nextCursor, hasMore };
  }

  private async positionAt(cursor: string | undefined): Promise<FeedPosition | undefined> {
    return cursor === undefined ? undefined : locate(this.log, fromCursor(cursor));
  }

  private async checkpoint(): Promise<{ stream: string; revision: number; hash: string }> {
    const checkpoint = (await this.models.checkpoints()).find(({ name }) => name === feedProjection.name);
    if (checkpoint?.version !== feedProjection.version || checkpoint.position < checkpoint.rebuild_until)
      throw rebuilding();
    return checkpoint;
  }

  private async indexedUpTo(): Promise<RecordedCommit> {
    const { stream, revision, hash } = await this.checkpoint();
    const commit = await commitAt(this.log, stream, revision);
    // After a restore, the index describes the lost history until a runner gets to it.
    if (commit?.stored.hash !== hash) throw rebuilding();
    return commit;
  }

  private read(rows: readonly FeedRow[]): Promise<LoggedNotice[]> {
    const commits = new Map<number, Promise<RecordedCommit | undefined>>();
    return Promise.all(
      rows.map(async ({ position, ordinal, stream, revision, kind }) => {
        if (!commits.has(position)) commits.set(position, commitAt(this.log, stream, revision));
        const commit = await commits.get(position);
        const events = (commit?.events ?? []) as readonly NoticeEvent[];
        const event = events[ordinal];
        // The kind is checked against the log, so that a wrong index cannot show one role another's notice.
        if (!commit || !event || kindOf(event, events) !== kind) throw rebuilding();
        return { commit, ordinal, kind };
      }),
    );
  }
}
