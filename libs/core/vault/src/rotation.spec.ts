import { sql } from 'kysely';
import { type Database, openSqlite } from '#core/database';
import { masterKeyId, MasterKeys, masterKeyUse, newMasterKey, rewrapVault, Vault, vaultMigrations } from './index.js';

const [oldKey, newKey] = [newMasterKey(), newMasterKey()];
const both = new MasterKeys(newKey, [oldKey]);
const subjects = Array.from({ length: 450 }, (_, index) => `subject ${index}`);
let db: Database, digests: string[];

function digestsWith(masterKeys: MasterKeys) {
  const vault = new Vault(db, masterKeys);
  return Promise.all(subjects.map(async (subject) => (await vault.ensure(subject)).digest('text')));
}

beforeEach(async () => {
  db = openSqlite(':memory:', 'synced');
  await db.migrate('vault', vaultMigrations);
  digests = await digestsWith(new MasterKeys(oldKey));
});
afterEach(() => db.close());

it('keeps every key readable when it is interrupted, and goes on from there', async () => {
  const crash = () => {
    throw new Error('crash');
  };
  await expect(rewrapVault(db, both, crash)).rejects.toThrow('crash');
  expect([...(await masterKeyUse(db)).values()].sort()).toEqual([200, 250]);
  expect(await digestsWith(both)).toEqual(digests);

  expect(await rewrapVault(db, both)).toBe(250);
  expect(await digestsWith(new MasterKeys(newKey))).toEqual(digests);
});

it('wraps with the old key until the rotation, and never after it', async () => {
  await new Vault(db, both).ensure('before');
  expect([...(await masterKeyUse(db)).keys()]).toEqual([masterKeyId(oldKey)]);

  await rewrapVault(db, both);
  await new Vault(db, new MasterKeys(oldKey, [newKey])).ensure('after');
  const straggler = new Vault(db, new MasterKeys(oldKey));
  await expect(straggler.ensure('refused')).rejects.toMatchObject({ code: 'master_key_missing' });
  expect(await straggler.isUsable()).toBe(false);
  expect(await masterKeyUse(db)).toEqual(new Map([[masterKeyId(newKey), 452]]));
});

it('changes nothing without the old key', async () => {
  await expect(rewrapVault(db, new MasterKeys(newKey))).rejects.toMatchObject({ code: 'master_key_missing' });
  expect(await new Vault(db, new MasterKeys(oldKey)).isUsable()).toBe(true);
});

it('does not write back a key that was destroyed after it was read', async () => {
  await sql`create trigger destroy after update on vault_keys when new.subject = 'subject 0'
    begin update vault_keys set wrapped = '' where subject = 'subject 1'; end`.execute(db.tables());
  expect(await rewrapVault(db, both)).toBe(449);
  const { rows } = await sql`select wrapped from vault_keys where subject = 'subject 1'`.execute(db.tables());
  expect(rows).toEqual([{ wrapped: '' }]);
});
