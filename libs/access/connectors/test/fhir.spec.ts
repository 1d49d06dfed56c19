import { MAX_ANSWER_BYTES, MAX_PAGES } from '../src/fhir/client.js';
import { FhirConnector } from '../src/index.js';
import { FhirDouble, loinc, observation } from './fhir-double.js';
import { recordsOf, valuesOf } from './read.js';

const STEPS = 'health.vitals.steps';
let server: FhirDouble;
let fhir: FhirConnector;

beforeEach(async () => {
  server = await new FhirDouble().start();
  fhir = new FhirConnector({ url: server.url, token: 'secret' });
});
afterEach(() => server.stop());

const steps = (value: number, fields?: object) => observation('55423-8', { value, code: '{steps}' }, fields);
const answerWith = (body: object) => (server.override = (response) => void response.end(JSON.stringify(body)));

it("asks for one patient's codes and dates, and reads every page", async () => {
  server.resources = [1, 2, 3, 4, 5, 6, 7].map((value) => steps(value));
  server.resources.push(server.resources[0]!);
  const range = { from: Date.UTC(2026, 2, 10), to: Date.UTC(2026, 2, 11) };
  expect(await valuesOf(fhir, STEPS, range)).toEqual([1, 2, 3, 4, 5, 6, 7]);
  expect(server.requests.map(({ authorization }) => authorization)).toEqual(Array(3).fill('Bearer secret'));
  expect([...server.requests[0]!.url.searchParams]).toEqual([
    ['patient', 'p1'],
    ['code', 'http://loinc.org|41950-7,http://loinc.org|55423-8'],
    ['_count', '200'],
    ['date', 'ge2026-03-08'],
    ['date', 'le2026-03-13'],
  ]);
});

it("drops another patient's, another code's, mistaken and missing values", async () => {
  const of = (reference: string) => ({ subject: { reference } });
  server.resources = [
    steps(1, of(`${server.url}/Patient/p1/_history/2`)),
    steps(0),
    ...['Patient/p11', 'Group/p1', 'https://other.example/Patient/p1'].map((reference) => steps(9, of(reference))),
    steps(9, { subject: undefined }),
    ...['entered-in-error', 'cancelled', 'registered'].map((status) => steps(9, { status })),
    steps(9, { code: loinc('8867-4') }),
    steps(9, { valueQuantity: undefined, dataAbsentReason: { text: 'not worn' } }),
    steps(9, { valueQuantity: { value: 9, comparator: '>' } }),
  ];
  expect(await valuesOf(fhir, STEPS)).toEqual([1, 0]);
});

it("counts no walk twice beside its day's total, and puts a bare date in the user's day", async () => {
  server.resources = [
    observation('41950-7', { value: 8_000, code: '/d' }, { effectiveDateTime: '2026-03-10' }),
    steps(500),
    steps(700, { effectiveDateTime: '2026-03-10T17:00:00Z' }),
  ];
  expect(await recordsOf(fhir, STEPS)).toMatchObject([
    { value: 8_000, at: Date.parse('2026-03-10T00:00+08:00') },
    { value: 700 },
  ]);
});

it.each([
  ['health.vitals.weight', '29463-7', { value: 150, code: '[lb_av]' }, 68.0388555, 'kg'],
  ['health.vitals.weight', '29463-7', { value: 70_500, unit: 'g' }, 70.5, 'kg'],
  ['health.vitals.height', '8302-2', { value: 70, code: '[in_i]' }, 177.8, 'cm'],
  ['health.vitals.sleep_minutes', '93832-4', { value: 7.5, code: 'h' }, 450, 'min'],
])('converts %s from %s %j', async (field, code, quantity, value, unit) => {
  server.resources = [observation(code, quantity)];
  expect(await recordsOf(fhir, field)).toMatchObject([{ value, unit }]);
});

it.each([{ code: '[stone_av]' }, { code: 'constructor' }, {}])('does not guess at a weight in %j', async (unit) => {
  server.resources = [observation('29463-7', { value: 11, ...unit })];
  await expect(valuesOf(fhir, 'health.vitals.weight')).rejects.toThrow('cannot be converted to kg');
});

it('keeps genetic and psychiatric records out of milder fields', async () => {
  const lab = { category: [{ coding: [{ code: 'laboratory' }] }] };
  const condition = (id: string, code: string, fields = {}) => ({
    resourceType: 'Condition',
    id,
    subject: { reference: 'Patient/p1' },
    code: { coding: [{ system: 'http://hl7.org/fhir/sid/icd-10', code }] },
    ...fields,
  });
  server.resources = [
    observation('718-7', { value: 14, code: 'g/dL' }, lab),
    observation('69548-6', undefined, { ...lab, valueCodeableConcept: { text: 'Present' } }),
    observation('718-7', { value: 9 }, { ...lab, meta: { security: [{ code: 'R' }] } }),
    condition('a', 'J45'),
    condition('b', 'F32'),
    condition('c', 'E11', { verificationStatus: { coding: [{ code: 'entered-in-error' }] } }),
  ];
  expect(await valuesOf(fhir, 'health.reports.lab_results')).toEqual([{ name: '718-7', value: 14 }]);
  expect(await valuesOf(fhir, 'health.genetic.variants')).toEqual([{ name: '69548-6', value: 'Present' }]);
  expect(await valuesOf(fhir, 'health.conditions.diagnoses')).toEqual([{ name: 'J45' }]);
});

describe('a record that the server has not labelled', () => {
  const [SNOMED, RXNORM] = ['http://snomed.info/sct', 'http://www.nlm.nih.gov/research/umls/rxnorm'];
  const ATC = 'http://www.whocc.no/atc';
  const coded = (system: string, code: string, display?: string) => ({ coding: [{ system, code, display }] });
  const count = async (field: string, resourceType: string, fields: object) => {
    server.resources = [{ resourceType, id: 'a', subject: { reference: 'Patient/p1' }, ...fields }];
    return (await valuesOf(fhir, field)).length;
  };

  it.each([
    [0, { code: coded(SNOMED, '370143000', 'Major depressive disorder') }],
    [0, { code: { ...coded(SNOMED, '58214004', 'Schizophrenia'), text: 'Long-term illness' } }],
    [0, { code: coded(SNOMED, '58214004') }],
    [0, { code: coded(SNOMED, '58214004', '58214004') }],
    [0, { code: coded('http://hl7.org/fhir/sid/icd-9-cm', '296.20') }],
    [0, { code: coded('urn:oid:2.16.840.1.113883.6.90', 'F20.9') }],
    [0, { code: { text: '双相情感障碍' } }],
    [0, { code: { text: 'ＰＴＳＤ' } }],
    [0, { code: { text: 'Шизофрения' } }],
    [0, { code: { text: 'Zwangsstörung' }, language: 'de' }],
    [1, { code: coded('http://hl7.org/fhir/sid/icd-10', 'I10', 'Bluthochdruck'), language: 'de' }],
    [1, { code: coded(SNOMED, '195967001', 'Asthma') }],
    [1, { code: { text: 'β-thalassaemia' } }],
    [1, { code: { text: '高血压' } }],
  ])('gives %i diagnoses for %j', async (released, fields) => {
    expect(await count('health.conditions.diagnoses', 'Condition', fields)).toBe(released);
  });

  const named = (text: string) => ({ medicationCodeableConcept: { text } });
  const containing = (fields: object) => ({
    medicationReference: { reference: '#m' },
    contained: [{ resourceType: 'Medication', id: 'm', code: { text: 'Tablets' }, ...fields }],
  });
  it.each<readonly [number, object]>([
    ...['Sertraline 50 MG', 'Lithium carbonate', 'QUETIAPINE', 'Xanax', '奥氮平片'].map(
      (name) => [0, named(name)] as const,
    ),
    [0, { medicationCodeableConcept: coded(RXNORM, '312938') }],
    [0, { medicationCodeableConcept: coded(ATC, 'N06AB06') }],
    [0, { medicationReference: { reference: 'Medication/gone', display: 'Fluoxetine' } }],
    [0, { ...named('Propranolol'), reasonCode: [{ text: 'Panic disorder' }] }],
    [0, containing({ meta: { security: [{ code: 'PSY' }] } })],
    [0, containing({ ingredient: [{ itemCodeableConcept: { text: 'Clozapine' } }] })],
    ...['Propranolol', 'Omeprazole', 'Amlodipine', 'Insulin (substance)', '二甲双胍'].map(
      (name) => [1, named(name)] as const,
    ),
    [1, { medicationCodeableConcept: coded(ATC, 'A10BA02') }],
    [1, containing({})],
  ])('gives %i drugs for %j', async (released, fields) => {
    expect(await count('health.medication.current', 'MedicationRequest', { status: 'active', ...fields })).toBe(
      released,
    );
  });

  it.each([
    [0, 'Psychiatric evaluation', 'Lithium [Moles/volume] in Serum'],
    [0, '心理咨询', 'BRCA1 gene mutations found'],
    [1, 'Check-up', 'Hemoglobin'],
  ])('gives %i for the visit %s and the result %s', async (released, visit, test) => {
    const lab = { status: 'final', category: [{ coding: [{ code: 'laboratory' }] }], valueInteger: 1 };
    expect(await count('health.visits.encounters', 'Encounter', { type: [{ text: visit }] })).toBe(released);
    expect(await count('health.reports.lab_results', 'Observation', { ...lab, code: { text: test } })).toBe(released);
  });
});

it('names an included medication, and leaves out one that must not be taken', async () => {
  const request = {
    resourceType: 'MedicationRequest',
    status: 'active',
    intent: 'order',
    subject: { reference: 'Patient/p1' },
  };
  server.resources = [
    { ...request, id: 'a', medicationReference: { reference: 'Medication/m' } },
    { ...request, id: 'b', medicationCodeableConcept: { text: 'Penicillin' }, doNotPerform: true },
    { resourceType: 'Medication', id: 'm', code: { text: 'Metformin' } },
  ];
  expect(await valuesOf(fhir, 'health.medication.current')).toEqual([{ name: 'Metformin', status: 'active' }]);
});

it('follows neither a page link nor a redirect to another origin', async () => {
  const other = await new FhirDouble().start();
  try {
    answerWith({ resourceType: 'Bundle', link: [{ relation: 'next', url: `${other.url}/Observation` }] });
    await expect(valuesOf(fhir, STEPS)).rejects.toThrow('another origin');
    server.override = (response) => void response.writeHead(302, { location: `${other.url}/Observation` }).end();
    await expect(valuesOf(fhir, STEPS)).rejects.toThrow('status 302');
    expect(other.requests).toEqual([]);
  } finally {
    await other.stop();
  }
});

it('refuses endless pages, an oversized answer and a failed search, rather than return a part', async () => {
  answerWith({ resourceType: 'Bundle', link: [{ relation: 'next', url: 'Observation?again' }] });
  await expect(valuesOf(fhir, STEPS)).rejects.toMatchObject({ code: 'too_much_data' });
  expect(server.requests).toHaveLength(MAX_PAGES);
  answerWith({ resourceType: 'Bundle', padding: 'x'.repeat(MAX_ANSWER_BYTES) });
  await expect(valuesOf(fhir, STEPS)).rejects.toMatchObject({ code: 'too_much_data' });
  answerWith({
    resourceType: 'Bundle',
    entry: [{ resource: { resourceType: 'OperationOutcome', issue: [{ severity: 'error' }] } }],
  });
  await expect(valuesOf(fhir, STEPS)).rejects.toMatchObject({ code: 'source_unavailable' });
});

it('has no details for an unknown patient, or when the server answers with another', async () => {
  expect(await valuesOf(fhir, 'profile.identity.birth_date')).toEqual([]);
  answerWith({ resourceType: 'Patient', id: 'p2', birthDate: '1980-01-01' });
  expect(await valuesOf(fhir, 'profile.identity.birth_date')).toEqual([]);
});
