import type { ReactElement } from 'react';
import type { Schemas } from '#client';
import { eventName } from '../kit/events.js';
import { Dim } from '../kit/values.js';

export type Commit = Schemas['Commit'];

export const lastRevisionOf = ({ revision, events }: Commit): number => revision + events.length - 1;

/** A commit's last event is its outcome. */
export function Outcome({ of: { events } }: { of: Commit }): ReactElement {
  return (
    <>
      {eventName(String(events.at(-1)?.type))} {events.length > 1 && <Dim>+{events.length - 1}</Dim>}
    </>
  );
}
