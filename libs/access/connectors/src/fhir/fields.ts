import type { DataValue } from '../connector.js';
import { GENETIC_CODES, isInDoubt, isMarked, MENTAL_CODES, soundsGuarded } from './guarded.js';
import { type Concept, type Detail, hasCode, LOINC, type Measurement, nameOf, type Resource } from './resources.js';
import { DURATION, inUnit, LENGTH, MASS, PER_MINUTE, PRESSURE, type Scale, STEPS } from './units.js';

interface Reading {
  readonly value: DataValue | undefined;
  readonly unit?: string;
  readonly time?: string;
}

export interface FieldMapping {
  readonly resourceType: string;
  /** Narrows the search. A server may ignore a parameter, so `read` checks again. */
  readonly search?: Readonly<Record<string, string>>;
  /** Whether the resource has the `date` search parameter. */
  readonly dated?: boolean;
  /** Whether records that only may be psychiatric or genetic are left out. */
  readonly partial?: boolean;
  /** Undefined for a resource that is not of this field. `others` came in the same answer. */
  read(resource: Resource, others: ReadonlyMap<string, Resource>, now: number): Reading | undefined;
}

export const DAILY_STEPS = '41950-7';
const RESULT_STATUSES = ['preliminary', 'final', 'amended', 'corrected', 'unknown'];

type Guard = (resource: Resource, others: ReadonlyMap<string, Resource>) => boolean;

/** What is restricted, genetic or psychiatric must not come out under a milder field. */
function ordinary(mapping: FieldMapping, mayBeGuarded?: Guard): FieldMapping {
  return {
    ...mapping,
    partial: mayBeGuarded !== undefined,
    read: (resource, others, now) =>
      isMarked(resource) || mayBeGuarded?.(resource, others) ? undefined : mapping.read(resource, others, now),
  };
}

function byName(nameIn: (resource: Resource) => Concept | undefined): Guard {
  return (resource) => soundsGuarded(resource) || isInDoubt(resource, nameIn(resource));
}

/** Leaves out the parts that are missing. Undefined when all are. */
function parts(all: Record<string, string | number | undefined>): DataValue | undefined {
  const given = Object.entries(all).filter(
    (part): part is [string, string | number] =>
      typeof part[1] === 'number' || (typeof part[1] === 'string' && part[1] !== ''),
  );
  return given.length > 0 ? Object.fromEntries(given) : undefined;
}

function observations(
  search: FieldMapping['search'],
  matches: (resource: Resource) => boolean,
  read: (resource: Resource) => Reading,
): FieldMapping {
  return {
    resourceType: 'Observation',
    search,
    dated: true,
    read(resource) {
      const { status = '', effectiveDateTime, effectiveInstant, effectivePeriod } = resource;
      if (!RESULT_STATUSES.includes(status) || !matches(resource)) return undefined;
      const time = effectiveDateTime ?? effectiveInstant ?? effectivePeriod?.start ?? effectivePeriod?.end;
      return { time, ...read(resource) };
    },
  };
}

function coded(codes: readonly string[], read: (resource: Resource) => Reading): FieldMapping {
  const search = { code: codes.map((code) => `${LOINC}|${code}`).join(',') };
  return observations(search, ({ code }) => hasCode(code, codes, LOINC), read);
}

function measured(codes: readonly string[], scale: Scale): FieldMapping {
  const read = ({ valueQuantity, valueInteger }: Resource): Reading => ({
    value: inUnit(scale, valueQuantity ?? { value: valueInteger }),
    unit: scale.unit,
  });
  return ordinary(coded(codes, read));
}

function component(resource: Resource, loinc: string, scale: Scale): number | undefined {
  return inUnit(scale, resource.component?.find(({ code }) => hasCode(code, [loinc], LOINC))?.valueQuantity);
}

function result({ code, valueQuantity: quantity, ...other }: Measurement): Reading {
  const value =
    quantity?.value ??
    other.valueInteger ??
    other.valueString ??
    other.valueBoolean?.toString() ??
    nameOf(other.valueCodeableConcept);
  return {
    value: value === undefined ? undefined : parts({ name: nameOf(code), comparator: quantity?.comparator, value }),
    unit: quantity?.code ?? quantity?.unit,
  };
}

function drugOf(request: Resource, others: ReadonlyMap<string, Resource>): { drug?: Concept; referred?: Resource } {
  const { reference = '', display } = request.medicationReference ?? {};
  const referred =
    request.contained?.find(({ id = '' }) => `#${id}` === reference) ??
    others.get(/Medication\/[^/]+/.exec(reference)?.[0] ?? '');
  const concept = request.medicationCodeableConcept ?? referred?.code;
  return { drug: nameOf(concept) === undefined ? { text: display } : concept, referred };
}

const mayBeGuardedDrug: Guard = (request, others) => {
  const { drug, referred } = drugOf(request, others);
  const ingredients = referred?.ingredient?.map(({ itemCodeableConcept }) => itemCodeableConcept) ?? [];
  return (
    (referred !== undefined && isMarked(referred)) ||
    soundsGuarded(request, drug, { text: request.medicationReference?.display }, ...ingredients) ||
    isInDoubt({ ...request, ...referred }, drug)
  );
};

function medication(statuses: readonly string[]): FieldMapping {
  const mapping: FieldMapping = {
    resourceType: 'MedicationRequest',
    search: { status: statuses.join(','), _include: 'MedicationRequest:medication' },
    read(request, others) {
      const { status = '', intent = '', doNotPerform } = request;
      if (!statuses.includes(status) || doNotPerform || ['proposal', 'option'].includes(intent)) return undefined;
      return { value: parts({ name: nameOf(drugOf(request, others).drug), status }), time: request.authoredOn };
    },
  };
  return ordinary(mapping, mayBeGuardedDrug);
}

/** Picks the current name, number or address that the source ranks first, or else the one that it calls official. */
function preferred<Item extends Detail>(items: readonly Item[] | undefined, now: number): Item | undefined {
  const isCurrent = ({ use, period }: Item): boolean =>
    use !== 'old' && use !== 'maiden' && !(Date.parse(period?.end ?? '') < now);
  const rankOf = ({ rank, use }: Item): number => rank ?? (use === 'official' ? 0 : Number.MAX_SAFE_INTEGER);
  return items?.filter(isCurrent).sort((a, b) => rankOf(a) - rankOf(b))[0];
}

function ofPatient(read: (patient: Resource, now: number) => DataValue | undefined): FieldMapping {
  return { resourceType: 'Patient', read: (patient, _, now) => ({ value: read(patient, now) }) };
}

function contact(wanted: string): FieldMapping {
  return ofPatient(
    ({ telecom }, now) =>
      preferred(
        telecom?.filter(({ system, value }) => system === wanted && value),
        now,
      )?.value,
  );
}

export const FHIR_FIELDS: ReadonlyMap<string, FieldMapping> = new Map(
  Object.entries<FieldMapping>({
    'health.vitals.steps': measured([DAILY_STEPS, '55423-8'], STEPS),
    'health.vitals.heart_rate': measured(['8867-4'], PER_MINUTE),
    'health.vitals.weight': measured(['29463-7', '3141-9'], MASS),
    'health.vitals.height': measured(['8302-2'], LENGTH),
    'health.vitals.sleep_minutes': measured(['93832-4'], DURATION),
    'health.vitals.blood_pressure': ordinary(
      coded(['85354-9', '55284-4'], (panel) => ({
        value: parts({
          systolic: component(panel, '8480-6', PRESSURE),
          diastolic: component(panel, '8462-4', PRESSURE),
        }),
        unit: PRESSURE.unit,
      })),
    ),
    'health.activity.active_minutes': measured(['55411-3'], DURATION),
    'health.activity.workouts': ordinary(
      coded(['73985-4'], (workout) => ({
        value: parts({
          name: nameOf(workout.valueCodeableConcept) ?? workout.valueString,
          minutes: component(workout, '55411-3', DURATION),
        }),
      })),
    ),
    'health.medication.current': medication(['active']),
    'health.medication.history': medication(['completed', 'stopped', 'on-hold']),
    'health.visits.encounters': ordinary(
      {
        resourceType: 'Encounter',
        dated: true,
        read: ({ status, type, class: kind, period }) =>
          status === 'entered-in-error' || status === 'cancelled'
            ? undefined
            : { value: parts({ name: nameOf(type?.[0]) ?? kind?.display ?? kind?.code, status }), time: period?.start },
      },
      byName(({ type }) => type?.[0]),
    ),
    'health.conditions.diagnoses': ordinary(
      {
        resourceType: 'Condition',
        read: ({ code, clinicalStatus, verificationStatus, onsetDateTime, onsetPeriod, recordedDate }) =>
          hasCode(verificationStatus, ['entered-in-error', 'refuted'])
            ? undefined
            : {
                value: parts({
                  name: nameOf(code),
                  status: clinicalStatus?.coding?.[0]?.code,
                  verification: verificationStatus?.coding?.[0]?.code,
                }),
                time: onsetDateTime ?? onsetPeriod?.start ?? recordedDate,
              },
      },
      byName(({ code }) => code),
    ),
    'health.reports.lab_results': ordinary(
      observations(
        { category: 'laboratory' },
        ({ category = [] }) => category.some((concept) => hasCode(concept, ['laboratory'])),
        result,
      ),
      (lab) => soundsGuarded(lab, lab.valueCodeableConcept, { text: lab.valueString }),
    ),
    'health.genetic.variants': coded(GENETIC_CODES, result),
    'health.mental.assessments': coded(MENTAL_CODES, result),
    'profile.identity.name': ofPatient((patient, now) => {
      const { text, given = [], family = '' } = preferred(patient.name, now) ?? {};
      return text ?? ([...given, family].join(' ').trim() || undefined);
    }),
    'profile.identity.birth_date': ofPatient(({ birthDate }) => birthDate),
    'profile.contact.phone': contact('phone'),
    'profile.contact.email': contact('email'),
    'profile.contact.address': ofPatient((patient, now) => {
      const { line, text, city, state, postalCode, country } = preferred(patient.address, now) ?? {};
      return parts({ line: line?.join(', ') ?? text, city, region: state, postalCode, country });
    }),
  }),
);
