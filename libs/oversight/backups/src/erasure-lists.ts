import { hash } from 'node:crypto';
import { existsSync } from 'node:fs';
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
