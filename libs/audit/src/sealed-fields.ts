import { contextBinding, POLICY_CHANGE_BINDING } from '#consent';
import { shownBinding } from '#tasks';

export type EventFields = Readonly<Record<string, string | undefined>>;

export interface SealedField {
  /** What the field is called once it is open. */
  readonly name: string;
  binding(event: EventFields): string | undefined;
  readonly isJson?: boolean;
  /** An auditor is not offered it, as an outside system's id for the user is not. */
  readonly userOnly?: boolean;
}

const boundTo = (id: string, name: string, isJson = false): SealedField => ({
  name,
  binding: (event) => event[id],
  isJson,
});
const ofAccess: Record<string, SealedField> = {
  sealedReason: boundTo('accessId', 'reason'),
  sealedContext: { name: 'context', binding: ({ accessId = '' }) => contextBinding(accessId), isJson: true },
};
const ofRefund = { sealedReason: boundTo('refundId', 'reason') };

/** How to open each sealed field, by event type and field. */
export const SEALED_FIELDS: Readonly<Partial<Record<string, Readonly<Record<string, SealedField>>>>> = {
  UtteranceRecorded: {
    sealed: boundTo('utteranceId', 'text'),
    sealedShown: { name: 'shown', binding: ({ utteranceId = '' }) => shownBinding(utteranceId) },
  },
  QuoteRegistered: { sealedItems: boundTo('quoteId', 'items', true) },
  MandateProposed: { sealedDescription: boundTo('mandateId', 'description') },
  RefundProposed: ofRefund,
  RefundRequested: ofRefund,
  SourceLinked: { sealed: { ...boundTo('connector', 'sourceId'), userOnly: true } },
  TraceStepRecorded: { sealed: boundTo('stepId', 'content', true) },
  TraceStepRead: { sealedReason: { ...boundTo('stepId', 'reason'), userOnly: true } },
  ConsentRequested: ofAccess,
  DataAccessed: ofAccess,
  AccessDenied: ofAccess,
  AccessContextRead: {
    sealedReason: { name: 'reason', binding: ({ accessId = '' }) => `opened ${accessId}`, userOnly: true },
  },
  LegalHoldPlaced: { sealedReason: boundTo('holdId', 'reason') },
  AccessPolicyChanged: { sealedContext: { name: 'context', binding: () => POLICY_CHANGE_BINDING, isJson: true } },
};
