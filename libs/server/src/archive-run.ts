import type { Segment, TieredLog } from '#event-log';
import { archiveWith } from './archiving.js';
import { registered } from './registry.js';
import type { Settings } from './settings.js';

/** Archives without the services, and so without the master key. The job cannot call this, since the registry imports it. */
export function archive(settings: Settings, log: TieredLog, now: number): AsyncGenerator<Segment> {
  return archiveWith(settings, log, registered('slices'), now);
}
