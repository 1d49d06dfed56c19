import type { Database } from '#core/database';
import { DEPLOYMENT_SUBJECT } from '#context/directory';
import { continues, EMPTY_HEAD, type EventLog, type Head, headAfter, logPages } from '#core/event-log';
import { parseCommit, userKeyOfStream } from '#core/ledger';
import { Refusal } from '#core/refusal';
import { isTombstone, keyPages, type MasterKeys } from '#core/vault';
import type { BackupDates } from './backup-dates.js';

export interface Verified {
  readonly commits: number;
  readonly users: number;
}

const damaged = (fault: string): Refusal => new Refusal('conflict', 'store_damaged', fault);

/** Checks every hash chain, that the vault has each key that the log needs or its tombstone, and that the master keys open them all. */
export async function verifyStores(
  log: EventLog,
  vault: Database,
  masterKeys: MasterKeys,
  dates?: BackupDates,
): Promise<Verified> {
  const heads = new Map<string, Head>();
  const needed = new Set<string>();
  let commits = 0;
  for await (const page of logPages(log)) {
    for (const commit of page) {
      if (!continues(heads.get(commit.stream) ?? EMPTY_HEAD, commit))
        throw damaged(`The log's hash chain is broken at revision ${commit.revision} of ${commit.stream}.`);
      heads.set(commit.stream, headAfter(commit));
      const { context, events } = parseCommit(commit);
      if (events.some(({ type }) => type === 'UserSaved')) needed.add(userKeyOfStream(commit.stream));
      dates?.note(commit.stream, context.at);
      commits++;
    }
  }

  const users = needed.size;
  needed.add(DEPLOYMENT_SUBJECT);
  for await (const page of keyPages(vault)) {
    for (const row of page) {
      try {
        if (!isTombstone(row)) masterKeys.unwrap(row, row.subject);
      } catch (error) {
        throw error instanceof Refusal ? error : damaged(`The vault's key for ${row.subject} does not open.`);
      }
      needed.delete(row.subject);
    }
  }
  if (needed.size > 0) throw damaged(`The vault lacks ${needed.size} of the keys that the log needs.`);
  return { commits, users };
}
