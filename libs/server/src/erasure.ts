import { join } from 'node:path';
import type { Provider } from '@nestjs/common';
import { ErasureList, ErasureRules, Purgers } from '#audit';
import { Deployment, type Purger } from '#directory';
import { erasureRules, registered } from './registry.js';
import type { Settings } from './settings.js';

/** A cluster's instances share no disk, unless the setting names one. */
export function erasureListFile({ values }: Settings): string | undefined {
  const isEmbedded = values.EVENT_LOG_URL === undefined;
  return values.ERASURE_LIST ?? (isEmbedded ? join(values.DATA_DIR, 'erasures.list') : undefined);
}

export function erasureProviders(settings: Settings): Provider[] {
  return [
    { provide: ErasureRules, useValue: erasureRules },
    { provide: Purgers, inject: registered('purgers'), useFactory: (...all: Purger[]) => new Purgers(all) },
    {
      provide: ErasureList,
      inject: [Deployment],
      useFactory: ({ id }: Deployment) => new ErasureList(id, erasureListFile(settings)),
    },
  ];
}
