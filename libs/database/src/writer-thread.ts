import { once } from 'node:events';
import { parentPort, Worker } from 'node:worker_threads';
import pLimit from 'p-limit';

export interface WriteOptions {
  /** Worth its start-up only in a process that serves requests. */
  readonly offThread?: boolean;
}

/** Nothing here outlives its message. */
const LIMITS = { maxYoungGenerationSizeMb: 3 };

/** A structured clone drops an error's code, which is how an outage is recognised. */
type Answer<Result> = { readonly result: Result } | { readonly message: string; readonly code: unknown };

/** Does a SQLite file's synced writes on a thread of their own, so that no request waits behind the disk. */
export class WriterThread<Work, Result> {
  private readonly inTurn = pLimit(1);
  private thread: Worker | undefined;

  /** `program` calls `serveWrites`, and finds the file's path in its `workerData`. */
  constructor(
    private readonly program: URL,
    private readonly file: string,
  ) {}

  write(work: Work): Promise<Result> {
    return this.inTurn(async () => {
      const thread = (this.thread ??= new Worker(this.program, { workerData: this.file, resourceLimits: LIMITS }).once(
        'error',
        () => (this.thread = undefined),
      ));
      thread.postMessage(work);
      const [answer] = (await once(thread, 'message')) as [Answer<Result>];
      if ('result' in answer) return answer.result;
      throw Object.assign(new Error(answer.message), { code: answer.code });
    });
  }

  async close(): Promise<void> {
    await this.inTurn(() => this.thread?.terminate());
  }
}

export function serveWrites(write: (work: never) => unknown): void {
  parentPort?.on('message', (work) => {
    try {
      parentPort?.postMessage({ result: write(work as never) });
    } catch (error) {
      const { message, code } = error as Error & { code?: unknown };
      parentPort?.postMessage({ message, code });
    }
  });
}
