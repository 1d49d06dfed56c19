import { type EventFields, Features } from '#core/features';
import type { SubjectKey } from '#core/vault';
import type { TraceEvent } from '#oversight/trail';

export interface SealedItem extends Pick<TraceEvent, 'type' | 'stream' | 'revision' | 'at'> {
  readonly field: string;
  readonly text?: string;
  /** In place of `text`, for what has a structure. */
  readonly json?: unknown;
  /** `erased`: its key is gone. `not_offered`: it is not for auditors, as an outside system's id for the user is not. */
  readonly withheld?: 'erased' | 'not_offered';
}

/** Every sealed field of the event. One that cannot be opened is still listed, with the cause. */
export function openFields(event: TraceEvent, key: SubjectKey | undefined, features: Features): SealedItem[] {
  const { type, stream, revision, at } = event;
  const fields = event as unknown as EventFields;
  return Object.entries(fields).flatMap(([field, sealed]): SealedItem[] => {
    if (!field.startsWith('sealed') || typeof sealed !== 'string') return [];
    const item = { type, stream, revision, at, field };
    const opener = features.sealedField(type, field);
    if (!opener || opener.userOnly) return [{ ...item, withheld: 'not_offered' }];
    const text = key?.tryOpen(sealed, opener.binding(fields) ?? '');
    if (text === undefined) return [{ ...item, withheld: 'erased' }];
    return [opener.isJson ? { ...item, json: JSON.parse(text) } : { ...item, text }];
  });
}
