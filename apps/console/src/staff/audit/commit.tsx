import type { ReactElement } from 'react';
import type { Schemas } from '#client';
import { eventName, outcomeOf } from '../kit/events.js';
import { Dim } from '../kit/values.js';

export type Commit = Schemas['Commit'];

export const lastRevisionOf = ({ revision, events }: Commit): number => revision + events.length - 1;

export function Outcome({ of: { events } }: { of: Commit }): ReactElement {
  return (
    <>
      {eventName(outcomeOf(events.map(({ type }) => String(type))))}{' '}
      {events.length > 1 && <Dim>+{events.length - 1}</Dim>}
    </>
  );
}
