import { existsSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import type { Provider } from '@nestjs/common';
import { type Database, type Durability, openPostgres, openSqlite, type WriteOptions } from '#core/database';
import { type EventLog, openEventLog } from '#core/event-log';
import { Features } from '#core/features';
import { Refusal } from '#core/refusal';
import type { Settings } from '#core/settings';
import { vaultMigrations } from '#core/vault';
import { archiveStoreOf } from './archive-store.js';

/** In an embedded deployment each store is a file of its own. In a cluster the last three share DATABASE_URL. */
export interface Stores {
  readonly log: EventLog;
  readonly readModels: Database;
  readonly vault: Database;
  readonly sandbox: Database;
}

export const STORES = Symbol('stores');

/** Provides a class that keeps its tables in one of the durable stores. */
export function overStore(type: new (db: Database) => object, store: 'vault' | 'sandbox'): Provider {
  return { provide: type, inject: [STORES], useFactory: (stores: Stores) => new type(stores[store]) };
}

export const EMBEDDED_FILES: Readonly<Record<keyof Stores, string>> = {
  log: 'log.db',
  readModels: 'read-models.db',
  vault: 'vault.db',
  sandbox: 'sandbox.db',
};

/** The file that `log copy` leaves in a data folder, so that the folder is not served again. */
export const MOVED_MARKER = 'MOVED';

interface Opening extends WriteOptions {
  readonly create?: boolean;
  readonly evenIfMoved?: boolean;
}

export function logUrlOf({ values }: Settings): string {
  return values.EVENT_LOG_URL ?? `sqlite:${join(values.DATA_DIR, EMBEDDED_FILES.log)}`;
}

/** Only `init` may `create`: a mistyped folder or a lost log must not turn into an empty ledger. */
export async function openLog(
  settings: Settings,
  { create = false, evenIfMoved = false, offThread = false }: Opening = {},
): Promise<EventLog> {
  const { DATA_DIR, EVENT_LOG_URL } = settings.values;
  const archive = archiveStoreOf(settings);
  if (EVENT_LOG_URL === undefined && !existsSync(join(DATA_DIR, EMBEDDED_FILES.log))) {
    if (!create)
      throw new Refusal(
        'invalid',
        'not_initialised',
        `There is no ledger in ${DATA_DIR}. For a new one, run \`countersign init\`.`,
      );
    mkdirSync(DATA_DIR, { recursive: true, mode: 0o700 });
  }
  const log = await openEventLog(logUrlOf(settings), { offThread, archive });
  // The marker is checked only after opening, because a move writes the marker and then checks that nobody has the log open.
  if (EVENT_LOG_URL === undefined && !evenIfMoved && existsSync(join(DATA_DIR, MOVED_MARKER))) {
    await log.close();
    throw new Refusal(
      'conflict',
      'ledger_moved',
      `The ledger in ${DATA_DIR} has been moved to a cluster by \`countersign log copy\`.`,
    );
  }
  return log;
}

export function openDatabase(
  { values: { DATA_DIR, DATABASE_URL } }: Settings,
  store: Exclude<keyof Stores, 'log'>,
  durability: Durability,
  options?: WriteOptions,
): Database {
  if (DATABASE_URL !== undefined) return openPostgres(DATABASE_URL, durability);
  return openSqlite(join(DATA_DIR, EMBEDDED_FILES[store]), durability, options);
}

export async function openStores(settings: Settings, opening: Opening = {}): Promise<Stores> {
  const { offThread = false } = opening;
  return {
    log: await openLog(settings, opening),
    readModels: openDatabase(settings, 'readModels', 'rebuildable'),
    vault: openDatabase(settings, 'vault', 'synced'),
    sandbox: openDatabase(settings, 'sandbox', 'synced', { offThread }),
  };
}

export async function closeStores({ log, readModels, vault, sandbox }: Stores): Promise<void> {
  await Promise.all([log, readModels, vault, sandbox].map((store) => store.close()));
}

export async function withStores<Result>(
  settings: Settings,
  work: (stores: Stores) => Promise<Result>,
  opening?: Opening,
): Promise<Result> {
  const stores = await openStores(settings, opening);
  try {
    return await work(stores);
  } finally {
    await closeStores(stores);
  }
}

/** Brings up to date the tables that hold what the log cannot give back. */
export async function migrateDurableStores(stores: Stores, features: Features): Promise<void> {
  await stores.vault.migrate('vault', vaultMigrations);
  for (const { store, name, migrations } of features.all('durableTables'))
    await stores[store].migrate(name, migrations);
}
