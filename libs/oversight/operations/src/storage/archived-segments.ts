import { copySegments, type SegmentStore, SqliteLog, verifyArchive } from '#core/event-log';

/** Copies the segments that a snapshot of the log names, and checks that the two together are whole. */
export async function copyArchive(logFile: string, from: SegmentStore, to: SegmentStore): Promise<void> {
  const log = new SqliteLog(logFile, { archive: to });
  try {
    await copySegments(log.cold.catalogue, from, to);
    await verifyArchive(log);
  } finally {
    await log.close();
  }
}
