import { ID_PART_LENGTH } from '#core/ledger';
import type { SubjectKey } from '#core/vault';

/** Tells a retry from another request under the same key. It is a keyed digest because a request holds the user's words. */
export function fingerprintOf(key: SubjectKey, fields: readonly unknown[]): string {
  return key.digest(JSON.stringify(fields)).slice(0, ID_PART_LENGTH);
}
