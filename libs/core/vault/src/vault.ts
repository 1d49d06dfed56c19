import { Logger } from '@nestjs/common';
import { sql } from 'kysely';
import { LRUCache } from 'lru-cache';
import { Batcher, type Database, type Migrations } from '#core/database';
import { keepPolling } from '#core/time';
import { ChangeCount, createChangeCount } from './change-count.js';
import { createExpiringSecrets, ExpiringSecrets } from './expiring-secrets.js';
import type { MasterKeys } from './master-keys.js';
import { SubjectKey } from './subject-key.js';
import type { VaultTables } from './tables.js';
import { createTimeline, Timeline } from './timeline.js';
import {
  replaceWithTombstone,
  createTombstones,
  DESTROYED,
  keyDestroyed,
  lastSequence,
  type Tombstone,
  tombstonesAfter,
} from './tombstones.js';

const MAX_CACHED_KEYS = 50_000;
const BATCH_KEYS = 500;
const FOLLOW_EVERY_MS = 250;

export const vaultMigrations: Migrations = {
  async '001-keys-and-secrets'(db) {
    await db.schema
      .createTable('vault_keys')
      .addColumn('subject', 'text', (column) => column.primaryKey())
      .addColumn('master_id', 'text', (column) => column.notNull())
      .addColumn('wrapped', 'text', (column) => column.notNull())
      .execute();
    await db.schema
      .createTable('vault_secrets')
      .addColumn('subject', 'text')
      .addColumn('name', 'text')
      .addColumn('sealed', 'text', (column) => column.notNull())
      .addPrimaryKeyConstraint('vault_secrets_pk', ['subject', 'name'])
      .execute();
  },
  async '002-master'(db) {
    await db.schema.createTable('vault_master').addColumn('master_id', 'text').execute();
    await sql`insert into vault_master select min(master_id) from vault_keys`.execute(db.tables());
  },
  '003-expiring-secrets': createExpiringSecrets,
  '004-tombstones': createTombstones,
  '005-change-count': createChangeCount,
  '006-timeline': createTimeline,
};

type CachedKey = SubjectKey | typeof DESTROYED;

interface NewKey {
  readonly subject: string;
  readonly material: Buffer;
}

/** Keys, and the secrets that may never enter the log. Unlike a read model, it cannot be rebuilt. */
export class Vault {
  readonly expiring: ExpiringSecrets;
  readonly changes: ChangeCount;
  readonly timeline: Timeline;
  private readonly logger = new Logger(Vault.name);
  private readonly cache = new LRUCache<string, CachedKey>({ max: MAX_CACHED_KEYS });
  private readonly listeners: (() => void)[] = [];
  /** The last tombstone that the cache knows of. */
  private followedTo: number | undefined;
  /** How often the cache has been told that a key is gone. */
  private evictions = 0;
  private readonly reads = new Batcher((subjects: string[]) => this.read(subjects), BATCH_KEYS);
  private readonly inserts = new Batcher((keys: NewKey[]) => this.insert(keys), BATCH_KEYS);

  /** `db` must sync its commits. */
  constructor(
    private readonly db: Database,
    private readonly masterKeys: MasterKeys,
  ) {
    this.expiring = new ExpiringSecrets(db);
    this.changes = new ChangeCount(db);
    this.timeline = new Timeline(db);
  }

  /** Undefined also for a key that has been destroyed. */
  async find(subject: string): Promise<SubjectKey | undefined> {
    const entry = this.cache.get(subject) ?? (await this.reads.add(subject));
    return entry === DESTROYED ? undefined : entry;
  }

  async isDestroyed(subject: string): Promise<boolean> {
    return (this.cache.get(subject) ?? (await this.reads.add(subject))) === DESTROYED;
  }

  /** For a subject that the log knows, so that a key that is missing, and not destroyed, means a damaged vault. */
  async get(subject: string): Promise<SubjectKey> {
    const key = await this.find(subject);
    if (key) return key;
    throw (await this.isDestroyed(subject)) ? keyDestroyed() : new Error(`The vault has no key for ${subject}`);
  }

  /** The subject's key, synced before it is returned. When two instances race, both get the winner's. */
  async ensure(subject: string, label = ''): Promise<SubjectKey> {
    const existing = await this.find(subject);
    if (existing) return existing;
    await this.inserts.add({ subject, material: SubjectKey.newMaterial(label) });
    return this.get(subject);
  }

  /** Keeps the secret, unless the subject already has one of that name. */
  async addSecret(subject: string, name: string, secret: string): Promise<void> {
    const sealed = (await this.get(subject)).seal(secret, name);
    await this.changes.transaction((db) =>
      db.insertMany('vault_secrets', [{ subject, name, sealed }], { key: ['subject', 'name'] }),
    );
  }

  async secret(subject: string, name: string): Promise<string | undefined> {
    const row = await this.db
      .tables<VaultTables>()
      .selectFrom('vault_secrets')
      .select('sealed')
      .where((eb) => eb.and({ subject, name }))
      .executeTakeFirst();
    return row && (await this.get(subject)).open(row.sealed, name);
  }

  async deleteSecret(subject: string, name: string): Promise<void> {
    await this.db
      .tables<VaultTables>()
      .deleteFrom('vault_secrets')
      .where((eb) => eb.and({ subject, name }))
      .execute();
  }

  /** Destroys a key for good, and syncs. Earlier versions of the row can be read from the files until `scrub`. */
  async destroy(subject: string, at: number): Promise<void> {
    await this.changes.transaction((db) => replaceWithTombstone(db, subject, at));
    this.evict(subject);
  }

  /** Clears what the database keeps of overwritten keys, as far as it can. False if it has to be tried again. */
  scrub(): Promise<boolean> {
    return this.db.dropOldVersions('vault_keys');
  }

  /** Oldest first. */
  tombstones(afterSequence = 0): AsyncGenerator<Tombstone> {
    return tombstonesAfter(this.db, afterSequence);
  }

  /** Lets a cache of decrypted content empty itself when a key is destroyed. */
  whenDestroyed(listener: () => void): void {
    this.listeners.push(listener);
  }

  /** Drops from memory the keys that other processes have destroyed. */
  async refresh(): Promise<void> {
    if (this.followedTo === undefined) {
      this.followedTo = await lastSequence(this.db);
      this.evictions++;
      this.cache.clear();
    }
    for await (const { subject, sequence } of tombstonesAfter(this.db, this.followedTo)) {
      this.evict(subject);
      this.followedTo = sequence;
    }
  }

  /**
   * For a vault that has gone back in time. The keys in memory that it has lost are written again, since the log may hold
   * what they sealed. The cache is then dropped, so that nothing is sealed under a key that the vault does not have.
   */
  async reload(): Promise<void> {
    this.changes.reset();
    const cached = [...this.cache.entries()].flatMap(([subject, key]) =>
      key === DESTROYED ? [] : [{ subject, material: key.material() }],
    );
    for (let start = 0; start < cached.length; start += BATCH_KEYS)
      await this.insert(cached.slice(start, start + BATCH_KEYS));
    this.followedTo = undefined;
    await this.refresh();
  }

  /** Refreshes until the signal is aborted. */
  run(signal: AbortSignal): Promise<void> {
    const report = (error: unknown): void => this.logger.error('Could not look for destroyed keys', error);
    return keepPolling(() => this.refresh(), FOLLOW_EVERY_MS, signal, report);
  }

  /** False once the vault has been rotated to a master key that this process lacks. */
  async isUsable(): Promise<boolean> {
    const { master_id } = await this.db
      .tables<VaultTables>()
      .selectFrom('vault_master')
      .selectAll()
      .executeTakeFirstOrThrow();
    return master_id === null || this.masterKeys.holds(master_id);
  }

  /** Rejects when the vault's database is read-only or out of room. */
  checkWritable(): Promise<void> {
    return this.db.checkWritable();
  }

  private evict(subject: string): void {
    this.evictions++;
    this.cache.set(subject, DESTROYED);
    for (const listener of this.listeners) listener();
  }

  /** The insert locks the master row, so no key is ever wrapped under a master key that a rotation has left behind. */
  private insert(keys: NewKey[]): Promise<NewKey[]> {
    return this.changes.transaction(async (db) => {
      const { master_id } = await db
        .tables<VaultTables>()
        .updateTable('vault_master')
        .set((eb) => ({ master_id: eb.fn.coalesce('master_id', eb.val(this.masterKeys.preferredId)) }))
        .returning('master_id')
        .$narrowType<{ master_id: string }>()
        .executeTakeFirstOrThrow();
      const rows = keys.map(({ subject, material }) => ({
        subject,
        ...this.masterKeys.wrap(material, subject, master_id),
      }));
      await db.insertMany('vault_keys', rows, { key: ['subject'] });
      return keys;
    });
  }

  private async read(subjects: string[]): Promise<(CachedKey | undefined)[]> {
    const { evictions } = this;
    const { rows } = await sql<VaultTables['vault_keys']>`
      select subject, master_id, wrapped from ${this.db.textList(subjects)}
      cross join vault_keys where subject = list.c0`.execute(this.db.tables());
    // A row that was read just before its key was destroyed must not put the key back.
    if (this.evictions !== evictions) return this.read(subjects);
    for (const row of rows) {
      const { subject, master_id } = row;
      this.cache.set(
        subject,
        master_id === DESTROYED ? DESTROYED : new SubjectKey(this.masterKeys.unwrap(row, subject)),
      );
    }
    return subjects.map((subject) => this.cache.get(subject));
  }
}
