import { join } from 'node:path';
import { Deployment } from '#context/directory';
import { Settings } from '#core/settings';
import { ErasureList } from './erasure-list.js';

/** The erasure list of an embedded deployment, or of a cluster that sets ERASURE_LIST. */
export function erasureListFile({ values }: Settings): string {
  return values.ERASURE_LIST ?? join(values.DATA_DIR, 'erasures.list');
}

export function erasureListOf(settings: Settings, { id }: Deployment): ErasureList {
  const { EVENT_LOG_URL, ERASURE_LIST, DATA_DIR } = settings.values;
  // A cluster's processes share no disk unless the setting names one, and a folder may serve several clusters.
  return EVENT_LOG_URL === undefined || ERASURE_LIST !== undefined
    ? new ErasureList(id, erasureListFile(settings), true)
    : new ErasureList(id, join(DATA_DIR, `erasures-${id}.list`), false);
}
