import { ID_PART_LENGTH } from '#ledger';
import type { SubjectKey } from '#vault';

/** Tells a retry from another request under the same key. Keyed, because a request holds the user's words. */
export function fingerprintOf(key: SubjectKey, fields: readonly unknown[]): string {
  return key.digest(JSON.stringify(fields)).slice(0, ID_PART_LENGTH);
}

/** What a command that takes an idempotency key returns. */
export interface Idempotent<Result> {
  readonly result: Result;
  /** True when an earlier request had already made it. */
  readonly replayed: boolean;
}
