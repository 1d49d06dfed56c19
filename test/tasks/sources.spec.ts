import BetterSqlite from 'better-sqlite3';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Connectors, type InstantRange } from '#access/connectors';
import { Users } from '#context/directory';
import { Settings } from '#core/settings';
import { withServices } from '#server';
import { periodAt } from '#core/time';
import { FhirDouble, observation } from '../../libs/access/connectors/test/fhir-double.js';
import { Payer } from '../support/payer.js';
import { eventually, Service } from '../support/service.js';

const STEPS = 'health.vitals.steps';
const fhir = new FhirDouble();
let service: Service;
let payer: Payer;

beforeAll(async () => {
  await fhir.start();
  service = await Service.create({ env: { FHIR_URL: `${fhir.url}/`, FHIR_TOKEN: 'fhir-secret' } });
});
beforeEach(async () => {
  fhir.override = undefined;
  payer = await Payer.create(service, { timeZone: 'Asia/Shanghai' });
});
afterAll(() => Promise.all([service.destroy(), fhir.stop()]));

/** Reads as another instance of the deployment would, with these settings. */
function fetchWith(env: Record<string, string>, fields: string[], range?: InstantRange) {
  return withServices(new Settings({ DATA_DIR: service.data, LOG_LEVEL: 'error', ...env }), async (services) => {
    const user = await services.get(Users).byId(payer.userId);
    return Object.fromEntries(await services.get(Connectors).fetch(user, fields, range));
  });
}

const link = (sourceId: string, name = 'fhir') =>
  service.request(service.keys.app, `PUT /v1/users/${payer.userId}/sources/${name}`, { sourceId });

it('gives the same marked sample data each time, while no source is configured', async () => {
  const today = { from: periodAt(Date.now(), 'Asia/Shanghai', 'day').startsAt };
  const fields = [STEPS, 'profile.identity.birth_date', 'crm.notes'];
  const found = await fetchWith({}, fields, today);
  expect(found[STEPS]).toMatchObject({ sample: true, records: [{ at: today.from, unit: 'steps' }] });
  expect(found['profile.identity.birth_date']!.records).toHaveLength(1);
  expect(found['crm.notes']).toMatchObject({ missing: 'no_source', records: [] });
  expect(await fetchWith({}, fields, today)).toEqual(found);
});

it("reads a linked patient's records in the range, under opaque ids, and logs neither id nor token", async () => {
  const on = (day: number) => ({
    id: `own-${day}`,
    subject: { reference: 'Patient/mrn-4711' },
    effectiveDateTime: `2026-03-0${day}`,
  });
  fhir.resources = [3, 2, 1, 4].map((day) => observation('41950-7', { value: day }, on(day)));
  const range = { from: Date.parse('2026-03-02T00:00+08:00'), to: Date.parse('2026-03-04T00:00+08:00') };
  const read = () => fetchWith(service.env, [STEPS, 'health.vitals.weight'], range);
  expect((await read())[STEPS]).toMatchObject({ missing: 'not_linked', sample: false });

  expect((await link('mrn-4711')).status).toBe(204);
  const found = await read();
  expect(found[STEPS]!.records.map(({ value }) => value)).toEqual([2, 3]);
  expect(found['health.vitals.weight']!.missing).toBe('no_records');
  const trail = await eventually(() => service.all(service.keys.auditor, '/v1/audit/trail'));
  expect(JSON.stringify([found, trail])).not.toMatch(/mrn-4711|own-\d|fhir-secret/);

  await service.call(service.keys.app, `DELETE /v1/users/${payer.userId}/sources/fhir`);
  expect(await service.all(service.keys.app, `/v1/users/${payer.userId}/sources`)).toEqual([
    { name: 'fhir', sample: false, linked: false },
  ]);
});

it('refuses a link that is not one patient, or to a source that is not configured', async () => {
  for (const sourceId of ['p1,p2', 'Patient/p1', '..'])
    expect((await link(sourceId)).body.code).toBe('invalid_source_id');
  expect((await link('p1', 'sql')).body.code).toBe('source_not_found');
});

it('gives up on a silent source, and does not quote a broken one', async () => {
  await link('p1');
  fhir.override = () => undefined;
  await expect(fetchWith({ ...service.env, CONNECTOR_TIMEOUT_MS: '50' }, [STEPS])).rejects.toThrow(
    'did not answer within 50 ms',
  );
  fhir.override = (response) => void response.end('private');
  await expect(fetchWith(service.env, [STEPS])).rejects.toThrow(
    /^The data source fhir could not be read \(unreadable answer\)\.$/,
  );
});

it('reads the tables of a mapping file, and names what is wrong with a faulty one', async () => {
  const [database, file] = [join(service.data, 'host.db'), join(service.data, 'mapping.json')];
  new BetterSqlite(database)
    .exec(`create table people (id, phone); insert into people values ('${payer.userId}', '123')`)
    .close();
  const env = { SQL_SOURCE_URL: `sqlite:${database}`, SQL_SOURCE_MAPPING: file };
  const save = (phone: object) =>
    writeFileSync(file, `\ufeff${JSON.stringify({ users: 'user_id', fields: { 'profile.contact.phone': phone } })}`);
  save({ table: 'people', userColumn: 'id', value: 'phone' });
  expect(await fetchWith(env, ['profile.contact.phone', STEPS])).toMatchObject({
    'profile.contact.phone': { source: 'sql', records: [{ value: '123' }] },
    [STEPS]: { missing: 'no_source' },
  });
  save({ table: 'people', value: 'phone' });
  await expect(fetchWith(env, [])).rejects.toThrow(/SQL_SOURCE_MAPPING.*profile.contact.phone → userColumn/);
});
