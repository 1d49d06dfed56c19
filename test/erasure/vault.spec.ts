import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { connectSqlite, type Database, openSqlite } from '#core/database';
import { keyPages, MasterKeys, masterKeyUse, newMasterKey, rewrapVault, Vault, vaultMigrations } from '#core/vault';
import { snapshot } from '#oversight/backups';
import { scratchFolder } from '../support/scratch.js';

const [oldKey, newKey] = [newMasterKey(), newMasterKey()];
const masterKeys = new MasterKeys(oldKey, [newKey]);
let folder: ReturnType<typeof scratchFolder>, file: string, db: Database, vault: Vault;

beforeEach(async () => {
  folder = scratchFolder();
  file = join(folder.path, 'vault.db');
  db = openSqlite(file, 'synced');
  await db.migrate('vault', vaultMigrations);
  vault = new Vault(db, masterKeys);
});
afterEach(() => db.close().finally(folder.remove));

async function wrappedKeys() {
  const rows = [];
  for await (const page of keyPages(db)) rows.push(...page);
  return rows;
}

/** Any 24 characters of a key count, so that a part of one is found too. */
function foundInFiles(name: string, rows: readonly { subject: string; wrapped: string }[]) {
  const files = readdirSync(folder.path).filter((each) => each.startsWith(name));
  const bytes = Buffer.concat(files.map((each) => readFileSync(join(folder.path, each))));
  const isThere = (text: string) => [0, 48, 96].some((at) => bytes.includes(text.slice(at, at + 24)));
  return rows.filter(({ wrapped }) => isThere(wrapped)).map(({ subject }) => subject);
}

it.each(['vault.db', 'restored.db'])('leaves no copy in any page of %s, however many neighbours go', async (name) => {
  const subjects = Array.from({ length: 400 }, (_, index) => `subject ${(index * 7_919) % 1_000}`);
  await Promise.all(subjects.map((subject, index) => vault.ensure(subject, 'x'.repeat(1 + ((index * 31) % 120)))));
  const beforeRotation = await wrappedKeys();
  await rewrapVault(db, new MasterKeys(newKey, [oldKey]));
  if (name !== 'vault.db') {
    snapshot(file, join(folder.path, name));
    await db.close();
    db = openSqlite(join(folder.path, name), 'synced');
    vault = new Vault(db, masterKeys);
  }
  const rows = await wrappedKeys();
  const [kept, doomed] = [rows.filter((_, index) => index % 4 === 0), rows.filter((_, index) => index % 4 > 0)];
  expect(foundInFiles(name, rows)).toHaveLength(400);

  for (const { subject } of doomed) await vault.destroy(subject, 1);
  expect(await vault.scrub()).toBe(true);

  expect(foundInFiles(name, [...doomed, ...beforeRotation])).toEqual([]);
  expect(foundInFiles(name, kept)).toHaveLength(100);
});

it('says so while a reader keeps the old key in the files', async () => {
  await vault.ensure('ann');
  const rows = await wrappedKeys();
  const reader = connectSqlite(file, 'synced');
  reader.exec('begin; select * from vault_keys');
  await vault.destroy('ann', 1);
  expect([await vault.scrub(), foundInFiles('vault.db', rows)]).toEqual([false, ['ann']]);

  reader.exec('commit');
  expect([await vault.scrub(), foundInFiles('vault.db', rows)]).toEqual([true, []]);
  reader.close();
});

it('never makes a key again, even for a subject that had none', async () => {
  await vault.ensure('ann');
  await vault.addSecret('ann', 'pin', '1234');
  for (const subject of ['ann', 'ann', 'bob']) await vault.destroy(subject, 1);

  const other = new Vault(db, masterKeys);
  for (const subject of ['ann', 'bob'])
    await expect(other.ensure(subject)).rejects.toMatchObject({ code: 'user_erased' });
  expect(await other.secret('ann', 'pin')).toBeUndefined();
  expect(await rewrapVault(db, new MasterKeys(newKey))).toBe(0);
  expect(await masterKeyUse(db)).toEqual(new Map());
});

it("drops the key from another instance's cache", async () => {
  const other = new Vault(db, masterKeys);
  await other.refresh();
  await Promise.all([other.ensure('ann'), other.ensure('bob')]);
  await vault.destroy('ann', 1);
  expect(await other.find('ann')).toBeDefined();

  await other.refresh();
  expect([await other.find('ann'), await other.isDestroyed('bob')]).toEqual([undefined, false]);
});
