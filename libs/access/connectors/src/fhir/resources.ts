// The parts of FHIR R4 that are read. Whatever is not named here never leaves the connector.

export interface Coding {
  readonly system?: string;
  readonly code?: string;
  readonly display?: string;
}

export interface Concept {
  readonly coding?: readonly Coding[];
  readonly text?: string;
}

export interface Quantity {
  readonly value?: number;
  readonly comparator?: string;
  readonly unit?: string;
  readonly code?: string;
}

interface Period {
  readonly start?: string;
  readonly end?: string;
}

/** An observation, or a component of one. */
export interface Measurement {
  readonly code?: Concept;
  readonly valueQuantity?: Quantity;
  readonly valueCodeableConcept?: Concept;
  readonly valueString?: string;
  readonly valueInteger?: number;
  readonly valueBoolean?: boolean;
}

/** A name, a phone number or an address, which may be a former one. */
export interface Detail {
  readonly use?: string;
  readonly rank?: number;
  readonly period?: Period;
  readonly text?: string;
}

interface Address extends Detail, Partial<Readonly<Record<'city' | 'state' | 'postalCode' | 'country', string>>> {
  readonly line?: readonly string[];
}

export interface Resource extends Measurement {
  readonly resourceType: string;
  readonly id?: string;
  readonly meta?: { readonly security?: readonly Coding[] };
  readonly language?: string;
  readonly status?: string;
  readonly subject?: { readonly reference?: string };
  readonly category?: readonly Concept[];
  readonly contained?: readonly Resource[];
  readonly reasonCode?: readonly Concept[];
  readonly reasonReference?: readonly { readonly display?: string }[];
  // Observation
  readonly component?: readonly Measurement[];
  readonly effectiveDateTime?: string;
  readonly effectiveInstant?: string;
  readonly effectivePeriod?: Period;
  // MedicationRequest
  readonly intent?: string;
  readonly doNotPerform?: boolean;
  readonly authoredOn?: string;
  readonly medicationCodeableConcept?: Concept;
  readonly medicationReference?: { readonly reference?: string; readonly display?: string };
  // Medication
  readonly ingredient?: readonly { readonly itemCodeableConcept?: Concept }[];
  // Encounter
  readonly serviceType?: Concept;
  readonly type?: readonly Concept[];
  readonly class?: Coding;
  readonly period?: Period;
  // Condition
  readonly clinicalStatus?: Concept;
  readonly verificationStatus?: Concept;
  readonly onsetDateTime?: string;
  readonly onsetPeriod?: Period;
  readonly recordedDate?: string;
  // Patient
  readonly name?: readonly (Detail & { readonly family?: string; readonly given?: readonly string[] })[];
  readonly telecom?: readonly (Detail & { readonly system?: string; readonly value?: string })[];
  readonly address?: readonly Address[];
  readonly birthDate?: string;
  // OperationOutcome
  readonly issue?: readonly { readonly severity?: string }[];
}

export interface Bundle {
  readonly resourceType: string;
  readonly link?: readonly { readonly relation?: string; readonly url?: string }[];
  readonly entry?: readonly { readonly resource?: Resource }[];
}

export const LOINC = 'http://loinc.org';

/** Without a system, the codes of any. */
export function hasCode(concept: Concept | undefined, codes: readonly string[], system?: string): boolean {
  const matches = (coding: Coding): boolean =>
    codes.includes(coding.code ?? '') && (system === undefined || coding.system === system);
  return concept?.coding?.some(matches) ?? false;
}

export function nameOf(concept: Concept | undefined): string | undefined {
  return concept?.text ?? concept?.coding?.find(({ display }) => display)?.display ?? concept?.coding?.[0]?.code;
}
