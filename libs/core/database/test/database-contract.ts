import { sql } from 'kysely';
import { type Database, isOutage, type Migrations } from '../src/index.js';

export interface Tables {
  totals: { owner: string; day: number; amount: number; note: string | null };
  blobs: { id: number; bytes: Buffer };
}

export const migrations: Migrations = {
  async '001'(db) {
    await db.schema
      .createTable('totals')
      .addColumn('owner', 'text', (column) => column.notNull())
      .addColumn('day', 'integer', (column) => column.notNull())
      .addColumn('amount', db.integer, (column) => column.notNull())
      .addColumn('note', 'text', (column) => column.defaultTo('none'))
      .addPrimaryKeyConstraint('totals_key', ['owner', 'day'])
      .modifyEnd(db.clustered)
      .execute();
    await db.schema
      .createTable('blobs')
      .addColumn('id', db.integer, (column) => column.primaryKey())
      .addColumn('bytes', db.binary)
      .execute();
  },
};

export const total = (owner: string, day = 1, amount = 1, note: string | null = null) => ({ owner, day, amount, note });

export function lookUp(db: Database, keys: [string, number][]) {
  return sql<Tables['totals']>`select totals.* from ${db.list(['text', 'integer'], keys)}
    join totals on owner = list.c0 and day = list.c1 order by owner, day`
    .execute(db.tables())
    .then(({ rows }) => rows);
}

/** What both dialects must do. `open` gives a new empty database. */
export function describeDatabaseContract(name: string, open: () => Database | Promise<Database>) {
  describe(`the database contract on ${name}`, () => {
    const key = ['owner', 'day'];
    let db: Database;
    const totals = () => db.tables<Tables>().selectFrom('totals');
    const all = () => totals().selectAll().orderBy('owner').orderBy('day').execute();

    beforeAll(async () => {
      db = await open();
      await db.migrate('contract-test', migrations);
    });
    beforeEach(() => db.tables<Tables>().deleteFrom('totals').execute());
    afterAll(() => db.close());

    it('gives back integers, counts and sums as exact numbers', async () => {
      const rows = [total('a', 1798761600000, Number.MAX_SAFE_INTEGER), total('b', 2, -1)];
      await db.insertMany('totals', rows);

      expect(await all()).toEqual(rows);
      const sums = totals().select(({ fn }) => [fn.sum('amount').as('sum'), fn.countAll().as('count')]);
      expect(await sums.execute()).toEqual([{ sum: Number.MAX_SAFE_INTEGER - 1, count: 2 }]);
    });

    it('keeps bytes and awkward text', async () => {
      const bytes = Buffer.from([0, 255, 92, 39]);
      const rows = ['', '"\\\n\t\u0001', "'); --", '007', '\\u0000', 'null', '{"a": 1}', '续费😀'].map((text, day) =>
        total(text, day, 1, text),
      );
      await db.tables<Tables>().insertInto('blobs').values({ id: 1, bytes }).execute();
      await db.insertMany('totals', rows);

      expect(await db.tables<Tables>().selectFrom('blobs').selectAll().execute()).toEqual([{ id: 1, bytes }]);
      for (const row of rows) expect(await lookUp(db, [[row.owner, row.day]])).toEqual([row]);
    });

    it('inserts and replaces bytes in bulk', async () => {
      const row = (id: number, ...bytes: number[]) => ({ id, bytes: Buffer.from(bytes) });
      await db.insertMany('blobs', [row(101, 1), row(102, 0, 255, 92, 34)]);
      await db.insertMany('blobs', [row(101, 0, 7)], { key: ['id'], replace: ['bytes'] });

      const blobs = db.tables<Tables>().selectFrom('blobs').selectAll().where('id', '>', 100).orderBy('id');
      expect(await blobs.execute()).toEqual([row(101, 0, 7), row(102, 0, 255, 92, 34)]);
    });

    it('stores and finds rows whose text has a NUL or half a character', async () => {
      await db.insertMany('totals', [total('a\0b', 1, 7, '\ud83d')]);

      expect(await lookUp(db, [['a\0b', 1]])).toMatchObject([{ amount: 7 }]);
      expect(await totals().select('amount').where('owner', '=', 'a\0b').execute()).toEqual([{ amount: 7 }]);
    });

    it('orders text by its bytes', async () => {
      const owners = ['A', 'B', 'Z', '_z', 'a', 'a-b', 'a_a', 'ab', 'é', '元', '😀'];
      await db.insertMany(
        'totals',
        owners.toReversed().map((owner) => total(owner)),
      );

      const after = await totals().select('owner').where('owner', '>', 'B').orderBy('owner').execute();
      expect(after.map(({ owner }) => owner)).toEqual(owners.slice(2));
    });

    it('skips, replaces or adds to rows that exist', async () => {
      await db.insertMany('totals', []);
      await db.insertMany('totals', [total('a', 1, 5, 'first'), total('b', 1, 5, 'first')]);
      await db.insertMany('totals', [total('a', 1, 9, 'skipped'), total('c')], { key });
      await db.insertMany('totals', [total('b', 1, 2, 'second')], { key, replace: ['note'], add: ['amount'] });
      await db.insertMany('totals', [{ owner: 'd', day: 1, amount: 1 }]);

      expect(await all()).toEqual([
        total('a', 1, 5, 'first'),
        total('b', 1, 7, 'second'),
        total('c'),
        total('d', 1, 1, 'none'),
      ]);
    });

    it('inserts all rows or none, and does not call a duplicate an outage', async () => {
      await db.insertMany('totals', [total('b')]);

      expect(await db.insertMany('totals', [total('a'), total('b')]).catch(isOutage)).toBe(false);
      expect(await all()).toEqual([total('b')]);
    });

    it('takes more rows than a statement has parameters', async () => {
      const rows = Array.from({ length: 20_000 }, (_, day) => total('a', day));
      await db.insertMany('totals', rows);

      expect(await lookUp(db, [])).toEqual([]);
      const keys = rows.map(({ owner, day }): [string, number] => [owner, day * 2]);
      expect(await lookUp(db, keys)).toHaveLength(10_000);
    });

    it('commits a transaction whole or not at all', async () => {
      await db.transaction((inner) => inner.insertMany('totals', [total('kept')]));
      const failing = db.transaction(async (inner) => {
        await inner.insertMany('totals', [total('lost')]);
        throw new Error('changed my mind');
      });

      await expect(failing).rejects.toThrow('changed my mind');
      expect(await all()).toEqual([total('kept')]);
    });

    it('runs each migration once, and leaves nothing of one that fails', async () => {
      const create = (inner: Database) => inner.schema.createTable('later').addColumn('id', 'text').execute();
      const broken = (inner: Database) => create(inner).then(() => Promise.reject(new Error('half-way')));

      await expect(db.migrate('contract-test', { ...migrations, '002': broken })).rejects.toThrow('Could not migrate');
      await db.migrate('contract-test', { ...migrations, '002': create });
      await db.migrate('contract-test', { ...migrations, '002': broken });
      await expect(db.migrate('contract-test', migrations)).rejects.toThrow('Could not migrate');
    });
  });
}
