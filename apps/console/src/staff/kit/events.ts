import { EVENTS } from './glossaries/events.js';
import type { Tone } from './glossaries/glossary.js';
import { term, toneOf } from './terms.js';

export const eventName = (type: string): string => term(type, EVENTS);
export const eventTone = (type: string): Tone => toneOf(type, EVENTS);

/** The one of a commit's events that says most about it: its last that is more than bookkeeping. */
export function outcomeOf(types: readonly string[]): string {
  return types.findLast((type) => type !== 'OrderUsed' && type !== 'UtteranceUsed') ?? types[0] ?? '';
}
