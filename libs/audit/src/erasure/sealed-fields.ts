import { contextBinding } from '#consent';
import type { DomainEvent } from '#ledger';
import type { SubjectKey } from '#vault';

type Fields = Readonly<Record<string, unknown>>;

interface SealedField {
  readonly field: string;
  /** The name of the field once it is open. */
  readonly as: string;
  readonly binding: (event: Readonly<Record<string, string>>) => string | undefined;
  readonly isJson?: true;
}

const reason = (binding: SealedField['binding']): SealedField => ({ field: 'sealedReason', as: 'reason', binding });
const refund = [reason(({ refundId }) => refundId)];
const agentsReason = reason(({ accessId }) => accessId);
const access: SealedField[] = [
  agentsReason,
  { field: 'sealedContext', as: 'context', binding: ({ accessId = '' }) => contextBinding(accessId), isJson: true },
];

/** By event type: all that is sealed under a user's key in their stream. */
const SEALED_FIELDS: Readonly<Partial<Record<string, readonly SealedField[]>>> = {
  UtteranceRecorded: [{ field: 'sealed', as: 'text', binding: ({ utteranceId }) => utteranceId }],
  QuoteRegistered: [{ field: 'sealedItems', as: 'items', binding: ({ quoteId }) => quoteId, isJson: true }],
  MandateProposed: [{ field: 'sealedDescription', as: 'description', binding: ({ mandateId }) => mandateId }],
  RefundProposed: refund,
  RefundRequested: refund,
  SourceLinked: [{ field: 'sealed', as: 'sourceId', binding: ({ connector }) => connector }],
  TraceStepRecorded: [{ field: 'sealed', as: 'content', binding: ({ stepId }) => stepId, isJson: true }],
  TraceStepRead: [reason(({ stepId }) => stepId)],
  ConsentRequested: [agentsReason],
  DataAccessed: access,
  AccessDenied: access,
  AccessContextRead: [reason(({ accessId = '' }) => `opened ${accessId}`)],
};

/** The event with each sealed field replaced by what it holds. */
export function opened(event: DomainEvent, key: SubjectKey): Fields {
  let fields = event as DomainEvent & Fields;
  for (const { field, as, binding, isJson } of SEALED_FIELDS[event.type] ?? []) {
    const { [field]: sealed, ...rest } = fields;
    if (typeof sealed !== 'string') continue;
    const text = key.open(sealed, binding(fields as Record<string, string>) ?? '');
    fields = { ...rest, type: event.type, [as]: isJson ? (JSON.parse(text) as unknown) : text };
  }
  return fields;
}
