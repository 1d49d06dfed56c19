import { periodAt } from '#core/time';
import type { Connector, DataRecord, DataHolder, SourceQuery } from '../connector.js';
import { sourceFailed } from '../failures.js';
import { coveringDates, instantOf } from '../times.js';
import { FhirClient, type FhirServer } from './client.js';
import { DAILY_STEPS, FHIR_FIELDS, type FieldMapping } from './fields.js';
import { hasCode, LOINC, type Resource } from './resources.js';

const PAGE_SIZE = 200;
const PATIENT_ID = /^(?!\.+$)[A-Za-z0-9.-]{1,64}$/;

/** Reads FHIR R4 over HTTP. A server may ignore a filter, so what comes back is checked against what was asked. */
export class FhirConnector implements Connector {
  readonly name = 'fhir';
  readonly sample = false;
  readonly knowsUserIds = false;

  constructor(private readonly server: FhirServer) {}

  serves(field: string, holder: DataHolder): boolean {
    return holder === 'user' && FHIR_FIELDS.has(field);
  }

  caveatOf(field: string): string | undefined {
    return FHIR_FIELDS.get(field)?.partial
      ? 'Records that may be psychiatric or genetic are always left out. Do not take this list as complete.'
      : undefined;
  }

  faultOfSubject(subject: string): string | undefined {
    return PATIENT_ID.test(subject)
      ? undefined
      : "a Patient's id: 1 to 64 letters, digits, hyphens or dots, without Patient/";
  }

  async fetch(query: SourceQuery): Promise<Map<string, DataRecord[]>> {
    const client = new FhirClient(this.server, query.signal);
    let patient: Promise<Resource[]> | undefined;
    const read = async ([field, mapping]: [string, FieldMapping]): Promise<[string, DataRecord[]]> => {
      const resources = await (mapping.resourceType === 'Patient'
        ? (patient ??= client.patient(query.subject))
        : client.search(mapping.resourceType, parametersOf(mapping, query)));
      return [field, this.recordsOf(resources, mapping, query)];
    };
    return new Map(await Promise.all([...FHIR_FIELDS].filter(([field]) => query.fields.includes(field)).map(read)));
  }

  private recordsOf(resources: readonly Resource[], mapping: FieldMapping, query: SourceQuery): DataRecord[] {
    const { subject, timeZone, now } = query;
    // Pages shift when the server's data changes between them, so a resource can come twice.
    const byId = new Map(
      resources.map((resource, index) => [`${resource.resourceType}/${resource.id ?? index}`, resource]),
    );
    const records: DataRecord[] = [];
    for (const [id, resource] of byId) {
      if (resource.resourceType !== mapping.resourceType || !this.isAbout(resource, subject)) continue;
      const { value, unit, time } = mapping.read(resource, byId, now) ?? {};
      if (value === undefined) continue;
      const at = time === undefined ? null : instantOf(time, timeZone);
      if (at === undefined) throw sourceFailed(this.name, 'gave a time that is not a FHIR dateTime');
      records.push({ id, at, value, unit });
    }
    return withoutCountedSteps(records, ({ id }) => hasCode(byId.get(id)?.code, [DAILY_STEPS], LOINC), timeZone);
  }

  private isAbout({ resourceType, id, subject }: Resource, patientId: string): boolean {
    if (resourceType === 'Patient') return id === patientId;
    const reference = subject?.reference?.replace(/\/_history\/[^/]+$/, '');
    return [`Patient/${patientId}`, `${this.server.url}/Patient/${patientId}`, `urn:uuid:${patientId}`].some(
      (own) => own === reference,
    );
  }
}

function parametersOf({ search, dated }: FieldMapping, query: SourceQuery): URLSearchParams {
  const parameters = new URLSearchParams({ patient: query.subject, ...search, _count: String(PAGE_SIZE) });
  const { from, to } = dated ? coveringDates(query) : {};
  if (from !== undefined) parameters.append('date', `ge${from}`);
  if (to !== undefined) parameters.append('date', `le${to}`);
  return parameters;
}

/** A day's total already counts that day's shorter walks. */
function withoutCountedSteps(
  records: DataRecord[],
  isDailyTotal: (record: DataRecord) => boolean,
  timeZone: string,
): DataRecord[] {
  const dayOf = ({ at }: DataRecord): string | null => (at === null ? null : periodAt(at, timeZone, 'day').date);
  const totalled = new Set(records.filter(isDailyTotal).map(dayOf));
  return totalled.size === 0
    ? records
    : records.filter((record) => isDailyTotal(record) || !totalled.has(dayOf(record)));
}
