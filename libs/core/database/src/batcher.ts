interface Waiting<Item, Result> {
  readonly item: Item;
  readonly resolve: (result: Result) => void;
  readonly reject: (error: unknown) => void;
}

/** Bounds how long work that goes from batcher to batcher can keep the event loop from turning. */
const MAX_CHAINED_FLUSHES = 3;

/** While the callers of a flush are carrying on: how many flushes have led up to that without a turn of the loop. */
let chainLength = 0;

/**
 * Group commit. Gathers the items added while one flush runs into the next, so that under load many callers
 * share one round trip and one sync, and a lone caller waits for nobody.
 */
export class Batcher<Item, Result> {
  private readonly waiting: Waiting<Item, Result>[] = [];
  private busy = false;

  /** `flush` returns one result for each item, in order. If it throws, all of its items fail. */
  constructor(
    private readonly flush: (items: Item[]) => Result[] | Promise<Result[]>,
    private readonly maxItems: number,
  ) {}

  add(item: Item): Promise<Result> {
    return new Promise((resolve, reject) => {
      this.waiting.push({ item, resolve, reject });
      if (!this.busy) this.schedule();
    });
  }

  private schedule(): void {
    this.busy = true;
    // Callers released together go on together, rather than wait out a turn of the loop before each of a payment's syncs.
    if (chainLength > 0 && chainLength < MAX_CHAINED_FLUSHES)
      process.nextTick((length: number) => void this.run(length), chainLength);
    else setImmediate(() => void this.run(0));
  }

  private async run(flushesBefore: number): Promise<void> {
    const batch = this.waiting.splice(0, this.maxItems);
    try {
      const results = await this.flush(batch.map(({ item }) => item));
      batch.forEach(({ resolve }, index) => resolve(results[index] as Result));
    } catch (error) {
      for (const { reject } of batch) reject(error);
    }
    chainLength = flushesBefore + 1;
    // A tick that is queued from a promise runs once every promise has, and so after all those callers.
    process.nextTick(() => (chainLength = 0));
    this.busy = false;
    if (this.waiting.length > 0) this.schedule();
  }
}
