import { Injectable } from '@nestjs/common';
import { LRUCache } from 'lru-cache';
import { EventLog } from '#core/event-log';
import { Refusal } from '#core/refusal';
import { pause, SECOND_MS } from '#core/time';
import type { FeedPage } from './feed.js';

export const MAX_WAIT_SECONDS = 50;
/** The limit is for each credential on each instance, so that one caller cannot crowd out others. */
const MAX_WAITING = 200;
const LOOK_EVERY_MS = 100;

interface PollOptions {
  readonly callerId: string;
  readonly waitSeconds: number;
  /** False once the caller has gone, or the instance is shutting down. */
  isWanted(): boolean;
}

/** Holds a request until the feed has something for it. However many wait, an idle log is asked ten times a second. */
@Injectable()
export class LongPolls {
  private readonly waiting = new Map<string, number>();
  private readonly end = new LRUCache<'position', number>({
    max: 1,
    ttl: LOOK_EVERY_MS,
    fetchMethod: () => this.log.lastPosition(),
  });

  constructor(private readonly log: EventLog) {}

  async follow<Item>(
    cursor: string | undefined,
    read: (cursor: string | undefined) => Promise<FeedPage<Item>>,
    options: PollOptions,
  ): Promise<FeedPage<Item>> {
    const until = performance.now() + options.waitSeconds * SECOND_MS;
    const mayWait = (): boolean => performance.now() < until && options.isWanted();
    let seen = await this.end.forceFetch('position');
    let page = await read(cursor);
    if (page.items.length > 0 || !mayWait()) return page;
    this.count(options.callerId, 1);
    try {
      while (page.items.length === 0 && mayWait()) {
        await pause(LOOK_EVERY_MS);
        const end = await this.end.forceFetch('position');
        if (end !== seen) page = await read(page.nextCursor);
        seen = end;
      }
      return page;
    } finally {
      this.count(options.callerId, -1);
    }
  }

  private count(callerId: string, change: number): void {
    const waiting = (this.waiting.get(callerId) ?? 0) + change;
    if (waiting > MAX_WAITING) {
      const message = `This credential already has ${MAX_WAITING} requests waiting. Follow the feed once, for all users.`;
      throw new Refusal('too_many', 'too_many_waiting', message, { retryAfterSeconds: 1 });
    }
    if (waiting === 0) this.waiting.delete(callerId);
    else this.waiting.set(callerId, waiting);
  }
}
