import { MAX_RECORDS_PER_FIELD, SqlConnector, sqlMapping } from '../src/index.js';
import { recordsOf, valuesOf } from './read.js';

const daily = { table: 'daily', userColumn: 'owner', idColumn: 'id', timeColumn: 'day' };
const mapping = sqlMapping.parse({
  users: 'user_id',
  fields: {
    'health.vitals.steps': { ...daily, value: 'steps', unit: 'steps' },
    'health.vitals.weight': { ...daily, value: 'kg', timeColumn: 'epoch', timeFormat: 'unix_seconds' },
    'health.vitals.height': { ...daily, value: 'misspelt' },
    'profile.contact.address': { table: 'people', userColumn: 'number', value: { city: 'city', line: 'street' } },
    'company.cities': { table: 'people', userColumn: null, value: 'city' },
  },
});

const SCHEMA = `
  create table daily (id integer, owner text, day date, epoch bigint, steps integer, kg numeric, diagnosis text);
  insert into daily values
    (1, 'p1', '2026-03-10', 1773100800, 8000, 70.5, 'private'),
    (2, 'p1', '2026-01-01', 1767225600, 0, null, 'private'),
    (3, 'p2', '2026-03-10', 1773100800, 1, 1, 'private');
  insert into daily (owner, day, steps)
    with recursive n(i) as (select 0 union all select i + 1 from n where i < ${MAX_RECORDS_PER_FIELD})
    select 'busy', '2020-01-01', i from n;
  create table people (number integer, city text, street text);
  insert into people values (7, '上海', null), (8, 'Oslo', 'Storgata 1');`;

/** `create` runs the statements in a new database, and returns its URL. */
export function describeSqlContract(name: string, create: (statements: string) => Promise<string>) {
  describe(`the SQL connector on ${name}`, () => {
    let connector: SqlConnector;
    beforeAll(async () => {
      connector = new SqlConnector(await create(SCHEMA), mapping, 30_000);
    });
    afterAll(() => connector.close());

    it("reads the field's column from the user's rows, with a bare date in the user's zone", async () => {
      expect(await recordsOf(connector, 'health.vitals.steps')).toEqual([
        { id: 'daily 1', at: Date.parse('2026-03-10T00:00+08:00'), value: 8_000, unit: 'steps' },
        { id: 'daily 2', at: Date.parse('2026-01-01T00:00+08:00'), value: 0, unit: 'steps' },
      ]);
    });

    it('leaves out a missing value, and a missing part of one', async () => {
      expect(await recordsOf(connector, 'health.vitals.weight')).toMatchObject([
        { value: 70.5, at: 1_773_100_800_000 },
      ]);
      expect(await valuesOf(connector, 'profile.contact.address', { subject: '7' })).toEqual([{ city: '上海' }]);
    });

    it('pushes the range into the query, and refuses more rows than it may return', async () => {
      const range = { from: Date.UTC(2026, 2, 1), to: Date.UTC(2026, 3, 1) };
      expect(await valuesOf(connector, 'health.vitals.steps', range)).toEqual([8_000]);
      expect(await valuesOf(connector, 'health.vitals.weight', range)).toEqual([70.5]);
      expect(await valuesOf(connector, 'health.vitals.steps', { ...range, subject: 'busy' })).toEqual([]);
      await expect(valuesOf(connector, 'health.vitals.steps', { subject: 'busy' })).rejects.toMatchObject({
        code: 'too_much_data',
      });
    });

    it("takes a user's id as exact text", async () => {
      expect(await valuesOf(connector, 'health.vitals.steps', { subject: "p1' or '1'='1" })).toEqual([]);
      expect(await valuesOf(connector, 'profile.contact.address', { subject: '007' })).toEqual([]);
    });

    it('fails on a column that does not exist', async () => {
      await expect(valuesOf(connector, 'health.vitals.height')).rejects.toMatchObject({
        message: expect.stringContaining('misspelt') as string,
      });
    });

    it('serves a table without a user column to the organisation alone', async () => {
      const holders = ['user', 'organisation'] as const;
      expect(holders.map((holder) => connector.serves('company.cities', holder))).toEqual([false, true]);
      expect(holders.map((holder) => connector.serves('health.vitals.steps', holder))).toEqual([true, false]);
      expect(await valuesOf(connector, 'company.cities', { subject: '' })).toEqual(['上海', 'Oslo']);
    });
  });
}
