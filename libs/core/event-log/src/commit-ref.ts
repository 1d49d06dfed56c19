import type { EventLog } from './event-log.js';

/** Names a commit by its place and its hash, so that a reader can tell whether the log still holds it. */
export interface CommitRef {
  position: number;
  stream: string;
  revision: number;
  hash: string;
}

export const LOG_START: CommitRef = { position: 0, stream: '', revision: 0, hash: '' };

/** False when the log has been restored to before the commit, so that whatever was built on it describes a lost history. */
export async function isInLog(log: EventLog, ref: CommitRef): Promise<boolean> {
  if (ref.position === 0) return true;
  const [commit] = await log.read(ref.stream, ref.revision, 1);
  return commit?.hash === ref.hash && commit.position === ref.position;
}
