import { join, resolve, sep } from 'node:path';
import type { INestApplicationContext } from '@nestjs/common';
import { erasureListFile } from '#oversight/erasure';
import { Refusal } from '#core/refusal';
import { Settings } from '#core/settings';
import { EMBEDDED_FILES } from '#core/stores';
import type { StoreFiles } from './backup-folder.js';

/** Starts the services over the settings' stores for the time of `work`. The server supplies it, since it alone knows every feature. */
export type WithServices = <Result>(
  settings: Settings,
  work: (services: INestApplicationContext) => Promise<Result>,
) => Promise<Result>;

export function embeddedFiles({ values }: Settings): StoreFiles {
  const file = (store: keyof StoreFiles): string => join(values.DATA_DIR, EMBEDDED_FILES[store]);
  return { log: file('log'), vault: file('vault'), sandbox: file('sandbox') };
}

export function requireEmbedded({ values }: Settings): void {
  if (values.EVENT_LOG_URL === undefined) return;
  throw new Refusal(
    'invalid',
    'not_embedded',
    "EVENT_LOG_URL is set. Back up and restore a cluster with its databases' own tools, then run `countersign pause --restored-from`.",
  );
}

export const isWithin = (folder: string, path: string): boolean =>
  (resolve(path) + sep).startsWith(resolve(folder) + sep);

/** An erasure list in the data folder would be lost with that folder. One that ERASURE_LIST has put elsewhere needs no copy. */
export const needsErasureCopy = (settings: Settings): boolean =>
  isWithin(settings.values.DATA_DIR, erasureListFile(settings));
