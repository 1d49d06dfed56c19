import type { PaymentView } from '#spending/payments';
import { FhirDouble, observation } from '../../libs/access/connectors/test/fhir-double.js';
import { Errand, GENES, MEDICATION, REASON, saveAgent, STEPS, WEIGHT, whyWithheld } from '../support/errand.js';
import { codesOf, Payer, PIN, stockDirectory } from '../support/payer.js';
import { anyPostgres, type Postgres } from '../support/postgres.js';
import { countersign, eventually, Service, times } from '../support/service.js';

let postgres: Postgres;
let service: Service;
let env: Record<string, string>;
const fhir = new FhirDouble();

const prescription = (text: string) => ({
  resourceType: 'MedicationRequest',
  id: text,
  status: 'active',
  subject: { reference: 'Patient/p1' },
  medicationCodeableConcept: { text },
});

async function open(fields?: object) {
  const user = await Payer.regular(service);
  await user.request('POST /v1/me/factors', PIN);
  await service.call(service.keys.app, `PUT /v1/users/${user.userId}/sources/fhir`, { sourceId: 'p1' });
  return Errand.open(service, fields, user);
}

beforeAll(async () => {
  postgres = await anyPostgres();
  const url = await postgres.newDatabase();
  fhir.resources = [
    observation('55423-8', { value: 9_137, code: '{steps}' }),
    observation('69548-6', undefined, { valueString: 'Present' }),
    ...['Metformin', 'Sertraline'].map(prescription),
  ];
  env = { EVENT_LOG_URL: url, DATABASE_URL: url, FHIR_URL: (await fhir.start()).url };
  service = await Service.create({ env });
  await stockDirectory(service);
  await saveAgent(service, 'coach');
  await eventually(() => service.call(service.keys.auditor, 'GET /v1/audit/accesses'));
}, 60_000);
afterAll(async () => {
  await service.destroy();
  await fhir.stop();
  await postgres.stop();
}, 60_000);

it('releases what the user chose until they revoke it, and audits the same after a rebuild', async () => {
  const errand = await open();
  const { id } = await errand.grant([STEPS, WEIGHT], {}, { fields: [STEPS] });
  const read = await errand.read([STEPS, WEIGHT, MEDICATION]);
  expect(read.data).toEqual({ [STEPS]: [expect.objectContaining({ value: 9_137 })] });
  expect(whyWithheld(read)).toEqual({ [WEIGHT]: 'consent_declined', [MEDICATION]: 'outside_purpose' });
  await errand.user.request(`DELETE /v1/grants/${id}`);
  expect((await errand.read([STEPS])).status).toBe('needs_consent');
  await errand.end();
  expect((await errand.tryRead([STEPS])).body.code).toBe('task_ended');

  const audited = await errand.audited();
  expect(audited.filter(({ outcome }) => outcome === 'released')).toMatchObject([{ field: STEPS, grantId: id }]);
  const log = JSON.stringify(await errand.commits());
  expect(log).toContain('DataAccessed');
  for (const secret of [/\b9137\b/, errand.task.token, REASON]) expect(log).not.toMatch(secret);

  expect(await countersign(['projections', 'rebuild', '--data', service.data], { env })).toMatchObject({ code: 0 });
  expect(await eventually(() => errand.audited())).toEqual(audited);
}, 60_000);

it('gives genetic data to one of several reads at once', async () => {
  const errand = await open({ purpose: 'genetic_counselling' });
  await errand.grant([GENES], {}, { factor: PIN });
  const reads = await times(3, () => errand.read([GENES]));
  expect(reads.map(({ status }) => status).sort()).toEqual(['needs_consent', 'needs_consent', 'ok']);
});

it('keeps a psychiatric drug out of the medication, and says that the list may be incomplete', async () => {
  const errand = await open({ purpose: 'medication_management' });
  await errand.grant([MEDICATION], {}, { factor: PIN });
  const { data, released } = await errand.read([MEDICATION]);
  expect(data).toMatchObject({ [MEDICATION]: [{ value: { name: 'Metformin' } }] });
  expect(released[0]?.caveat).toContain('left out');
});

it('lets one thing said verify one payment', async () => {
  const { task } = await open({ agentId: 'assistant', purpose: 'shopping', utterance: '付9.9元' });
  const pay = (reference: string) =>
    service.call<PaymentView>(task.token, 'POST /v1/payments', {
      merchantId: 'video',
      amountMinor: 990,
      currency: 'CNY',
      reference,
    });
  expect((await pay('first')).status).toBe('executed');
  expect(codesOf(await pay('second'))).toEqual(['words_already_used']);
});
