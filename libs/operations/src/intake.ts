import { Injectable } from '@nestjs/common';
import { Refusal, unavailable } from '#refusal';

/** Few enough that finished syncs and new arrivals are looked at every ten milliseconds or so. */
const TURN_REQUESTS = 64;
/** About a second's work. A longer queue would only make every answer late. */
export const MAX_WAITING = 2_000;
/** Half the queue, so that a flood for one user leaves room for the others. */
export const MAX_WAITING_PER_PARTY = MAX_WAITING / 2;

// Made once, because refusing has to cost less than serving.
const OVERLOADED = unavailable('overloaded', 'The service is overloaded. Nothing was recorded.');
const FLOODED = new Refusal(
  'too_many',
  'too_many_commands',
  'Too many commands are waiting for this user. Nothing was recorded.',
  { retryAfterSeconds: 1 },
);

/**
 * Where requests wait for the processor. They are let in as a group, with each party served in turn. A group takes
 * every later step together, so each step's code is in the processor's cache for all but the first: a quarter less work.
 */
@Injectable()
export class Intake {
  /** The party that has waited longest for its turn comes first. */
  private readonly queues = new Map<string, ((admitted: true) => void)[]>();
  private waiting = 0;

  turnOf(party: string): Promise<true> {
    const queue = this.queues.get(party);
    if (queue && queue.length >= MAX_WAITING_PER_PARTY) return Promise.reject(FLOODED);
    if (this.waiting >= MAX_WAITING) return Promise.reject(OVERLOADED);
    if (this.waiting++ === 0) setImmediate(() => this.letIn());
    return new Promise((admit) => {
      if (queue) queue.push(admit);
      else this.queues.set(party, [admit]);
    });
  }

  private letIn(): void {
    const stillWaiting = Math.max(0, this.waiting - TURN_REQUESTS);
    // A party with more to come is put back at the end, where this very loop meets it again.
    for (const [party, queue] of this.queues) {
      queue.shift()?.(true);
      this.queues.delete(party);
      if (queue.length > 0) this.queues.set(party, queue);
      if (--this.waiting === stillWaiting) break;
    }
    if (this.waiting > 0) setImmediate(() => this.letIn());
  }
}
