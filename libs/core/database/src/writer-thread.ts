import { once } from 'node:events';
import { parentPort, Worker } from 'node:worker_threads';
import type { Database } from 'better-sqlite3';
import pLimit from 'p-limit';

export interface WriteOptions {
  /** Worth its start-up only in a process that serves requests. */
  readonly offThread?: boolean;
}

/** Nothing here outlives its message. */
const LIMITS = { maxYoungGenerationSizeMb: 3 };

/**
 * A checkpoint holds up the writes behind it. Counted in transactions, it is over in a few milliseconds under a light load,
 * and under a heavy one it copies a page once for many writes.
 */
const WRITES_PER_CHECKPOINT = 60;
/** SQLite's own checkpoint, which runs before the answer, is left for transactions of unusual size. */
const MAX_WAL_PAGES = 16_000;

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

export function serveWrites(connection: Database, write: (work: never) => unknown): void {
  connection.pragma(`wal_autocheckpoint = ${MAX_WAL_PAGES}`);
  let writes = 0;
  parentPort?.on('message', (work) => {
    parentPort?.postMessage(answerOf(() => write(work as never)));
    // A checkpoint that fails, as on a full disk, loses nothing: the pages stay in the write-ahead log.
    if (++writes % WRITES_PER_CHECKPOINT === 0) answerOf(() => connection.pragma('wal_checkpoint(passive)'));
  });
}

function answerOf<Result>(work: () => Result): Answer<Result> {
  try {
    return { result: work() };
  } catch (error) {
    const { message, code } = error as Error & { code?: unknown };
    return { message, code };
  }
}
