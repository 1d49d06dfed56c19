import { Injectable } from '@nestjs/common';
import { overloaded, tooManyCommands } from '#core/ledger';

/** A turn admits so few requests that finished syncs and new arrivals are looked at every ten milliseconds or so. */
const TURN_REQUESTS = 64;
/** How long arriving connections can hold up those who wait. A turn that only accepts one is over in microseconds. */
const MAX_HOLD_MS = 100;
/** A turn admits this share of a long queue, so that refusing newcomers never takes up most of the time. */
const TURN_SHARE = 1 / 4;
/** This many requests are about a second's work. A longer queue would only make every answer late. */
export const MAX_WAITING = 2_000;
/** One party may fill half the queue, so that a flood for one user leaves room for the others. */
export const MAX_WAITING_PER_PARTY = MAX_WAITING / 2;
/**
 * A burst drains by itself. A crowd that is still there after this long is more work than the instance can do, and is then
 * kept to a length that answers in time. It is counted in parties, since a newcomer waits for one request of each.
 */
export const MAX_CROWDED_MS = 2_000;
export const MAX_STANDING_PARTIES = 500;
/** A crowd starts well below that limit, so that shedding does not itself look like the end of the overload. */
const CROWD_PARTIES = MAX_STANDING_PARTIES / 2;

// These refusals are made once, because refusing has to cost less than serving.
const OVERLOADED = overloaded();
const FLOODED = tooManyCommands();

/**
 * Where requests wait for the processor. They are let in as a group, with each party served in turn. A group takes
 * every later step together, so each step's code is in the processor's cache for all but the first: a quarter less work.
 */
@Injectable()
export class Intake {
  /** The party that has waited longest for its turn comes first. */
  private readonly queues = new Map<string, ((admitted: true) => void)[]>();
  private waiting = 0;
  private isConnecting = false;
  /** The last turn that found no crowd. */
  private calmAt = 0;
  private maxParties = Infinity;

  /**
   * Node accepts one connection in each turn of its loop. While turns are long, the rest would wait unseen in the kernel,
   * neither served in turn nor refused. So a turn that accepts one is kept short.
   */
  noteConnection(): void {
    this.isConnecting = true;
  }

  turnOf(party: string): Promise<true> {
    const queue = this.queues.get(party);
    if (queue && queue.length >= MAX_WAITING_PER_PARTY) return Promise.reject(FLOODED);
    if (this.waiting >= MAX_WAITING || (!queue && this.queues.size >= this.maxParties))
      return Promise.reject(OVERLOADED);
    if (this.waiting++ === 0) {
      this.noteCrowd();
      this.awaitTurn();
    }
    return new Promise((admit) => {
      if (queue) queue.push(admit);
      else this.queues.set(party, [admit]);
    });
  }

  private noteCrowd(): void {
    const now = performance.now();
    if (this.queues.size < CROWD_PARTIES) this.calmAt = now;
    this.maxParties = now - this.calmAt > MAX_CROWDED_MS ? MAX_STANDING_PARTIES : Infinity;
  }

  private awaitTurn(): void {
    const since = performance.now();
    setImmediate(() => this.letIn(since));
  }

  private letIn(since: number): void {
    const holds = this.isConnecting && performance.now() - since < MAX_HOLD_MS;
    this.isConnecting = false;
    if (holds) {
      setImmediate(() => this.letIn(since));
      return;
    }
    this.noteCrowd();
    const stillWaiting = Math.max(0, this.waiting - Math.max(TURN_REQUESTS, Math.floor(this.waiting * TURN_SHARE)));
    // A party with more to come is put back at the end, where this very loop meets it again.
    for (const [party, queue] of this.queues) {
      queue.shift()?.(true);
      this.queues.delete(party);
      if (queue.length > 0) this.queues.set(party, queue);
      if (--this.waiting === stillWaiting) break;
    }
    if (this.waiting > 0) this.awaitTurn();
  }
}
