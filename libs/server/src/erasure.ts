import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Provider } from '@nestjs/common';
import { ErasureList, ErasureRules, Purgers } from '#audit';
import { Deployment, type Purger } from '#directory';
import { Refusal } from '#refusal';
import { erasureRules, registered } from './registry.js';
import type { Settings } from './settings.js';

export interface ErasureListChoice {
  /** The erasure list, if it is not where the settings or the backup say. */
  readonly erasures?: string;
  readonly withoutErasures?: boolean;
}

/** Of an embedded deployment, or of a cluster that has the setting. */
export function erasureListFile({ values }: Settings): string {
  return values.ERASURE_LIST ?? join(values.DATA_DIR, 'erasures.list');
}

/** The list that a restore goes by. `otherwise` is where it was when the backup was taken, if that is known. */
export function erasureListToApply(
  { values }: Settings,
  { erasures, withoutErasures }: ErasureListChoice,
  otherwise?: string,
): string | undefined {
  if (withoutErasures) return undefined;
  const file = erasures ?? values.ERASURE_LIST ?? otherwise;
  if (file !== undefined && existsSync(file)) return file;
  const lack =
    file === undefined
      ? "No erasure list was given (it is erasures*.list in each process's data folder)"
      : `There is no erasure list at ${file}`;
  throw new Refusal(
    'invalid',
    'erasure_list_missing',
    `${lack}, so users who were erased after the backup would be back. Run this again with the newest copy of it ` +
      'as --erasures FILE. If nobody was erased, or it is lost, give --without-erasures and repeat any yourself.',
  );
}

function erasureListOf(settings: Settings, { id }: Deployment): ErasureList {
  const { EVENT_LOG_URL, ERASURE_LIST, DATA_DIR } = settings.values;
  // A cluster's processes share no disk unless the setting names one, and a folder may serve several clusters.
  return EVENT_LOG_URL === undefined || ERASURE_LIST !== undefined
    ? new ErasureList(id, erasureListFile(settings), true)
    : new ErasureList(id, join(DATA_DIR, `erasures-${id}.list`), false);
}

export function erasureProviders(settings: Settings): Provider[] {
  return [
    { provide: ErasureRules, useValue: erasureRules },
    { provide: Purgers, inject: registered('purgers'), useFactory: (...all: Purger[]) => new Purgers(all) },
    {
      provide: ErasureList,
      inject: [Deployment],
      useFactory: (deployment: Deployment) => erasureListOf(settings, deployment),
    },
  ];
}
