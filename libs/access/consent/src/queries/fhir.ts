import type { Page } from '#core/database';
import type { Recipient } from '../domain/events.js';
import { type DateRange, isOpen } from '../domain/forms.js';
import type { AccessView } from './accesses.js';
import type { GrantView } from './consent-views.js';

// Exports in FHIR R4, which allows no empty list and no empty string, so those are left out.

const HL7 = 'http://terminology.hl7.org/CodeSystem';
const OURS = 'urn:countersign';

export interface Resource {
  readonly resourceType: string;
  readonly id?: string;
  readonly [element: string]: unknown;
}

const coding = (system: string, code: string): object => ({ system, code });
const concept = (system: string, code: string): object => ({ coding: [coding(system, code)] });
const reference = (kind: string, value: string, display?: string): object => ({
  identifier: { system: `${OURS}:${kind}`, value },
  display,
});

/** A FHIR id may not hold an underscore. */
const fhirId = (id: string): string => id.replaceAll('_', '-');

function periodOf(range: DateRange): object | undefined {
  return isOpen(range) ? undefined : { start: range.from, end: range.to };
}

function modelOf({ model, vendor }: Recipient): string {
  return model === 'local' ? 'local model' : `cloud model, ${vendor ?? 'vendor unnamed'}`;
}

const CONSENT_ACTIONS = { read: 'access', write: 'correct', execute: 'use' } as const;

export function toConsent(grant: GrantView): Resource {
  const patient = reference('user', grant.userId ?? '');
  const recipient = {
    role: concept(`${HL7}/v3-ParticipationType`, 'IRCP'),
    reference: reference('agent', grant.agentId, `${grant.agentName} (${modelOf(grant)})`),
  };
  return {
    resourceType: 'Consent',
    id: fhirId(grant.id),
    identifier: [{ system: `${OURS}:grant`, value: grant.id }],
    status: grant.status === 'active' ? 'active' : 'inactive',
    scope: concept(`${HL7}/consentscope`, 'patient-privacy'),
    category: [concept('http://loinc.org', '59284-0')],
    patient,
    dateTime: grant.createdAt,
    performer: [patient],
    policyRule: { ...concept(`${HL7}/v3-ActCode`, 'OPTIN'), text: grant.statement },
    // The root provision carries no type. It sets the scope, and the nested ones say what is permitted within it.
    provision: {
      period: { start: grant.createdAt, end: [grant.expiresAt, grant.revokedAt ?? grant.expiresAt].sort()[0] },
      actor: [recipient],
      purpose: [coding(`${OURS}:purpose`, grant.purpose)],
      dataPeriod: periodOf(grant),
      provision: grant.items.map(({ field, operation, form, title }) => ({
        type: 'permit',
        action: [concept(`${HL7}/consentaction`, CONSENT_ACTIONS[operation])],
        class: [coding(`${OURS}:form`, form.kind)],
        code: [{ ...concept(`${OURS}:field`, field), text: title }],
      })),
    },
  };
}

const AUDIT_ACTIONS = { read: 'R', write: 'U', execute: 'E' } as const;

export function toAuditEvent(access: AccessView): Resource {
  const { accessId, grantId, field, reason } = access;
  const details = { form: access.form.kind, access: accessId, task: access.taskId, trace: access.traceId };
  return {
    resourceType: 'AuditEvent',
    id: access.id,
    type: coding('http://dicom.nema.org/resources/ontology/DCM', '110110'),
    action: AUDIT_ACTIONS[access.operation],
    recorded: access.at,
    outcome: access.outcome === 'released' ? '0' : '4',
    outcomeDesc: access.code,
    purposeOfEvent: [{ ...concept(`${OURS}:purpose`, access.purpose), text: reason?.trim() || undefined }],
    agent: [
      {
        who: reference('agent', access.agentId, modelOf(access)),
        name: access.agentName,
        requestor: true,
        policy: grantId === undefined ? undefined : [`${OURS}:grant:${grantId}`],
      },
    ],
    source: { observer: { display: 'Countersign' } },
    entity: [
      { what: reference('user', access.userId ?? ''), role: coding(`${HL7}/object-role`, '1') },
      {
        what: reference('field', field),
        detail: Object.entries(details).map(([type, valueString]) => ({ type, valueString })),
      },
      ...access.records.map((record) => ({ what: reference('record', record) })),
    ],
  };
}

/** Makes a bundle of one page. `url` is the list's own address, without a query. */
export function toBundle({ items, nextCursor }: Page<Resource>, url: string, limit: number | undefined): Resource {
  const next = `${url}?${limit === undefined ? '' : `limit=${limit}&`}cursor=${nextCursor ?? ''}`;
  const entries = items.map((resource) => ({
    fullUrl: `${url}/${resource.id ?? ''}`,
    resource,
    search: { mode: 'match' },
  }));
  return {
    resourceType: 'Bundle',
    type: 'searchset',
    link: [{ relation: 'self', url }, ...(nextCursor === null ? [] : [{ relation: 'next', url: next }])],
    entry: entries.length > 0 ? entries : undefined,
  };
}
