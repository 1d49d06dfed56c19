import { Refusal, unavailable } from '#core/refusal';

export const MAX_QUEUED_PER_STREAM = 1_000;
const MAX_BUSY_STREAMS = 5_000;
/** Urgent work may fill a queue this many times over. */
const URGENT_HEADROOM = 4;

export function overloaded(): Refusal {
  return unavailable('overloaded', 'The service is overloaded. Nothing was recorded.');
}

export function tooManyCommands(): Refusal {
  const message = 'Too many commands are waiting for this user. Nothing was recorded.';
  return new Refusal('too_many', 'too_many_commands', message, { retryAfterSeconds: 1 });
}

/** A bounded queue for each stream, each with at most one batch in flight. */
export class StreamQueues<Item extends { readonly urgent: boolean }> {
  private readonly queues = new Map<string, Item[]>();

  /** `serve` takes as many items as it likes from the front of the queue, and never rejects. */
  constructor(private readonly serve: (stream: string, waiting: Item[]) => Promise<void>) {}

  add(stream: string, item: Item): void {
    const headroom = item.urgent ? URGENT_HEADROOM : 1;
    const waiting = this.queues.get(stream);
    if (!waiting) {
      if (this.queues.size >= MAX_BUSY_STREAMS * headroom) throw overloaded();
      void this.drain(stream, [item]);
    } else if (waiting.length >= MAX_QUEUED_PER_STREAM * headroom) {
      throw tooManyCommands();
    } else if (item.urgent) {
      // Behind other urgent work, or a freeze could overtake the unfreeze that it was sent to undo.
      waiting.splice(waiting.findLastIndex(({ urgent }) => urgent) + 1, 0, item);
    } else waiting.push(item);
  }

  private async drain(stream: string, waiting: Item[]): Promise<void> {
    this.queues.set(stream, waiting);
    while (waiting.length > 0) await this.serve(stream, waiting);
    this.queues.delete(stream);
  }
}
