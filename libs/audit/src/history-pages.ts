import { setImmediate } from 'node:timers/promises';
import { type EventLog, type StoredCommit, streamPages } from '#event-log';

/** For a stream of any length. SQLite answers without ever leaving the thread, which may have requests to serve. */
export async function* historyPages(log: EventLog, stream: string, fromRevision = 0): AsyncGenerator<StoredCommit[]> {
  let pages = 0;
  for await (const page of streamPages(log, stream, fromRevision)) {
    if (pages++ > 0) await setImmediate();
    yield page;
  }
}
