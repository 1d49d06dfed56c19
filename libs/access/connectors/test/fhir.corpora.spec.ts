import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { FhirConnector } from '../src/index.js';
import { type AnyResource, FhirDouble } from './fhir-double.js';
import { recordsOf, valuesOf } from './read.js';

// HL7's R4 examples and one Synthea patient, served together so that each read has other patients' records to drop.
const SYNTHEA = '616eaeb2-a67a-44e5-a7e6-9bbd85e47c5c';
const server = new FhirDouble();
let fhir: FhirConnector;

beforeAll(async () => {
  if (!process.env.CORPORA_DIR) throw new Error('Set CORPORA_DIR to the folder that holds fhir/');
  const folder = join(process.env.CORPORA_DIR, 'fhir');
  server.resources = readdirSync(folder).flatMap((file) => {
    const parsed = JSON.parse(readFileSync(join(folder, file), 'utf8')) as AnyResource & {
      entry?: { resource: AnyResource }[];
    };
    return parsed.entry?.map(({ resource }) => resource) ?? [parsed];
  });
  fhir = new FhirConnector({ url: (await server.start()).url });
});
afterAll(() => server.stop());

it.each([
  ['example', 'health.vitals.steps', [8_432]],
  ['example', 'health.vitals.heart_rate', [44]],
  ['example', 'health.vitals.blood_pressure', [{ systolic: 107 }, { systolic: 107, diastolic: 60 }]],
  ['example', 'health.medication.current', []],
  [
    'example',
    'health.conditions.diagnoses',
    ['Burnt Ear', 'Asthma'].map((name) => ({ name, status: 'active', verification: 'confirmed' })),
  ],
  ['example', 'profile.identity.name', ['Peter James Chalmers']],
  ['example', 'profile.identity.birth_date', ['1974-12-25']],
  ['example', 'profile.contact.phone', ['(03) 5555 6473']],
  ['example', 'profile.contact.email', []],
  [
    'example',
    'profile.contact.address',
    [{ line: '534 Erewhon St', city: 'PleasantVille', region: 'Vic', postalCode: '3999' }],
  ],
  ['pat1', 'health.medication.current', [{ name: 'Azithromycin 250mg capsule (product)', status: 'active' }]],
  ['pat1', 'health.medication.history', [{ name: 'Oral Form Oxycodone (product)', status: 'completed' }]],
  [SYNTHEA, 'profile.identity.name', ['Ned Hintz']],
])('reads %s: %s', async (subject, field, values) => {
  expect(await valuesOf(fhir, field, { subject })).toEqual(values);
});

it.each([
  ['health.vitals.height', 4],
  ['health.vitals.weight', 4],
  ['health.vitals.blood_pressure', 4],
  ['health.reports.lab_results', 11],
  ['health.visits.encounters', 6],
  ['health.conditions.diagnoses', 3],
  ['health.vitals.steps', 0],
  ['health.mental.assessments', 0],
])("finds the Synthea patient's %s: %i, each with its time", async (field, count) => {
  const records = await recordsOf(fhir, field, { subject: SYNTHEA });
  expect(records.map(({ at }) => typeof at)).toEqual(Array(count).fill('number'));
});
