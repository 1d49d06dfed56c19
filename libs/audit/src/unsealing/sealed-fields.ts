import { contextBinding, POLICY_CHANGE_BINDING } from '#consent';
import type { SubjectKey } from '#vault';
import type { TraceEvent } from '../traces.js';

export interface SealedItem extends Pick<TraceEvent, 'type' | 'stream' | 'revision' | 'at'> {
  readonly field: string;
  readonly text?: string;
  /** In place of `text`, for what has a structure. */
  readonly json?: unknown;
  /** `erased`: its key is gone. `not_offered`: it is not for auditors, as an outside system's id for the user is not. */
  readonly withheld?: 'erased' | 'not_offered';
}

type Fields = Readonly<Record<string, string | undefined>>;

interface Opener {
  binding(event: Fields): string | undefined;
  readonly isJson?: boolean;
}

const boundTo = (field: string, isJson = false): Opener => ({ binding: (event) => event[field], isJson });
const ofAccess = {
  sealedReason: boundTo('accessId'),
  sealedContext: { binding: ({ accessId = '' }: Fields) => contextBinding(accessId), isJson: true },
};
const ofRefund = { sealedReason: boundTo('refundId') };

/** By event type and field. */
const OPENERS: Readonly<Record<string, Readonly<Record<string, Opener>>>> = {
  UtteranceRecorded: { sealed: boundTo('utteranceId') },
  QuoteRegistered: { sealedItems: boundTo('quoteId', true) },
  MandateProposed: { sealedDescription: boundTo('mandateId') },
  RefundProposed: ofRefund,
  RefundRequested: ofRefund,
  TraceStepRecorded: { sealed: boundTo('stepId', true) },
  ConsentRequested: ofAccess,
  DataAccessed: ofAccess,
  AccessDenied: ofAccess,
  AccessPolicyChanged: { sealedContext: { binding: () => POLICY_CHANGE_BINDING, isJson: true } },
};

/** Every sealed field of the event. One that cannot be opened is still listed, with the cause. */
export function openFields(event: TraceEvent, key: SubjectKey | undefined): SealedItem[] {
  const { type, stream, revision, at } = event;
  const fields = event as unknown as Fields;
  return Object.entries(fields).flatMap(([field, sealed]): SealedItem[] => {
    if (!field.startsWith('sealed') || typeof sealed !== 'string') return [];
    const item = { type, stream, revision, at, field };
    const opener = OPENERS[type]?.[field];
    if (!opener) return [{ ...item, withheld: 'not_offered' }];
    // A user who was erased and has come back has another key.
    const text = key?.tryOpen(sealed, opener.binding(fields) ?? '');
    if (text === undefined) return [{ ...item, withheld: 'erased' }];
    return [opener.isJson ? { ...item, json: JSON.parse(text) } : { ...item, text }];
  });
}
