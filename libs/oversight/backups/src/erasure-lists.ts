import { hash } from 'node:crypto';
import { appendFileSync, existsSync, readFileSync } from 'node:fs';
import { access, constants } from 'node:fs/promises';
import { dirname, join, resolve } from 'node:path';
import type { INestApplicationContext } from '@nestjs/common';
import { ErasureList } from '#oversight/erasure';
import { Deployment } from '#context/directory';
import { Refusal } from '#core/refusal';
import type { Settings } from '#core/settings';
import type { Manifest } from './backup-folder.js';

export interface ErasureListChoice {
  /** The erasure list, if it is not where the settings or the backup say. */
  readonly erasures?: string;
  readonly withoutErasures?: boolean;
}

/**
 * Starts a copy of the list beside a backup, or inside it where its parent cannot be written. The name is this data
 * folder's own, so that a drill on a restored backup never writes to the copy that a real restore will go by.
 */
export async function keepErasureCopy(services: INestApplicationContext, backup: string): Promise<string> {
  const list = services.get(ErasureList);
  const name = `erasures-${hash('sha256', `${services.get(Deployment).id} ${list.file}`).slice(0, 16)}.list`;
  const folder = resolve(backup);
  const parentIsWritable = await access(dirname(folder), constants.W_OK).then(
    () => true,
    () => false,
  );
  const copy = join(parentIsWritable ? dirname(folder) : folder, name);
  await list.keepCopy(copy);
  return copy;
}

/**
 * The lists that a restore goes by: the one given or configured, and the copy beside the backups. A copy is trusted only
 * where the service was writing it, since one that was carried elsewhere stopped growing on the way.
 */
export function erasureListsToApply(
  { values }: Settings,
  { erasures, withoutErasures }: ErasureListChoice,
  { erasureList, erasureCopy }: Pick<Manifest, 'erasureList' | 'erasureCopy'> = {},
): string[] {
  if (withoutErasures) return [];
  const named = [erasures ?? values.ERASURE_LIST ?? erasureList, erasureCopy].filter((file) => file !== undefined);
  const found = named.filter((file) => existsSync(file));
  if (erasures === undefined ? found.length > 0 : found.includes(erasures)) return [...new Set(found)];
  const lack =
    named.length === 0
      ? "No erasure list was given (it is erasures*.list in each process's data folder)"
      : `There is no erasure list at ${erasures ?? named.join(' or ')}`;
  throw new Refusal(
    'invalid',
    'erasure_list_missing',
    `${lack}, so users who were erased after the backup would be back. Run this again with the newest copy of it ` +
      'as --erasures FILE. If nobody was erased, or it is lost, give --without-erasures and repeat any yourself.',
  );
}

/** Names the lists that replaced this one. A restore into another folder starts a new list, which older backups do not name. */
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
