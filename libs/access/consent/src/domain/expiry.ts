import { erasureOf } from '#context/directory';
import type { Decider, StreamView } from '#core/ledger';
import type { ConsentEvent } from './events.js';
import { consentSlice } from './state.js';

export function isAccessExpired(stream: StreamView, at: number): boolean {
  return at < (stream.state(consentSlice).expiredBefore ?? 0);
}

/** Expiry is an event, so that no rebuild or change of setting brings the records back, and legal holds are checked. */
export const expireAccessRecords: Decider<{ before: number }, ConsentEvent> = {
  name: 'ExpireAccessRecords',
  decide: (stream, { before }) =>
    erasureOf(stream).holds?.length || isAccessExpired(stream, before - 1)
      ? []
      : [{ type: 'AccessRecordsExpired', before }],
};
