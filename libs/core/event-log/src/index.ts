export { archiveOld, hasOldCommits, type IsOld } from './archive/archiver.js';
export type { ArchiveTotals } from './archive/catalogue.js';
export { isArchiveFault } from './archive/faults.js';
export { FolderStore } from './archive/folder-store.js';
export { Pruner } from './archive/pruner.js';
export { type S3Address, S3Store } from './archive/s3-store.js';
export type { SegmentStore } from './archive/segment-store.js';
export type { Segment } from './archive/segment.js';
export { TieredLog } from './archive/tiered-log.js';
export { copySegments, verifyArchive } from './archive/verify.js';
export { type CommitRef, isInLog, LOG_START } from './commit-ref.js';
export {
  type Commit,
  continues,
  EMPTY_HEAD,
  FORMAT_VERSION,
  hashOf,
  type Head,
  headAfter,
  nextCommit,
  type StoredCommit,
} from './commit.js';
export { copyLog, type CopyProgress } from './copy.js';
export { type AppendResult, EventLog, logPages, MAX_APPEND_BYTES, streamPages } from './event-log.js';
export { openEventLog, openPruner } from './open.js';
export { preparePostgresLog } from './postgres-schema.js';
export { SqliteLog } from './sqlite-log.js';
