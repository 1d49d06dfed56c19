import { appendFileSync, existsSync, readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import type { ErasureList } from '#oversight/erasure';
import { Refusal } from '#core/refusal';

// A restore into another folder starts another list, while earlier backups go on naming the old one.

const successorsFile = (list: string): string => `${list}.successors`;

function successorsOf(list: string): string[] {
  const file = successorsFile(list);
  return existsSync(file) ? readFileSync(file, 'utf8').split(/\r?\n/).filter(Boolean) : [];
}

export function noteSuccessor(list: string, successor: string): void {
  if (resolve(list) === successor || successorsOf(list).includes(successor)) return;
  try {
    appendFileSync(successorsFile(list), `${successor}\n`, { mode: 0o600 });
  } catch {
    // A failing disk is often read-only, and must not stop the restore. The command names the new list in any case.
  }
}

/** Refuses if a later erasure list knows more than these. That list is not applied, since it may be only a drill's. */
export async function requireNewest(reader: ErasureList, lists: readonly string[]): Promise<void> {
  const listed = new Set<string>();
  for (const list of lists) for (const userKey of (await reader.read(list)).keys()) listed.add(userKey);
  const successors = new Set(lists.flatMap(successorsOf));
  for (const successor of successors) {
    for (const next of successorsOf(successor)) successors.add(next);
    if (!existsSync(successor)) continue;
    if ([...(await reader.read(successor)).keys()].every((userKey) => listed.has(userKey))) continue;
    throw new Refusal(
      'invalid',
      'erasure_list_outdated',
      `An earlier restore went on with the erasure list ${successor}, which has erasures that are not in ${lists.join(' or ')}. ` +
        'Give the one that was in real use as --erasures FILE.',
    );
  }
}
