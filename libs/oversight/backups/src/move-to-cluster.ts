import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import type { Database } from '#core/database';
import { DEPLOYMENT_SUBJECT } from '#context/directory';
import { copyLog, type CopyProgress } from '#core/event-log';
import { Features } from '#core/features';
import { Refusal } from '#core/refusal';
import { Settings } from '#core/settings';
import {
  archiveEnvironmentOfSource,
  closeStores,
  loadMasterKeys,
  migrateDurableStores,
  MOVED_MARKER,
  openStores,
  type Stores,
  withStores,
  writeWhole,
} from '#core/stores';
import { requireMasterKeys, vaultMigrations, type VaultTables } from '#core/vault';
import { embeddedFiles } from './data-folder.js';
import { copyTables, isInUse } from './sqlite-files.js';
import { type Verified, verifyStores } from './verify-stores.js';

const MOVED_NOTE = 'This ledger has moved to a cluster. Serving it again would fork its history.\n';

/**
 * Copies the data folder into the cluster that the settings name, and retires the folder. The vault goes last:
 * without it no instance starts, so the cluster cannot serve a log that is still incomplete.
 */
export async function moveToCluster(
  cluster: Settings,
  features: Features,
  onProgress: (progress: CopyProgress) => void,
): Promise<Verified> {
  if (cluster.values.EVENT_LOG_URL === undefined)
    throw new Refusal('invalid', 'no_target', 'Set EVENT_LOG_URL and DATABASE_URL to the cluster to copy into.');
  const embedded = new Settings({ DATA_DIR: cluster.values.DATA_DIR, ...archiveEnvironmentOfSource(cluster) });
  const files = embeddedFiles(embedded);
  const fromSource = <Result>(work: (source: Stores) => Promise<Result>): Promise<Result> =>
    withStores(embedded, work, { evenIfMoved: true });
  const masterKeys = await fromSource(async ({ vault }) => {
    const keys = loadMasterKeys(cluster);
    await vault.migrate('vault', vaultMigrations);
    await requireMasterKeys(vault, keys);
    return keys;
  });

  const target = await openStores(cluster, { create: true });
  try {
    await migrateDurableStores(target, features);
    const early = await fromSource(async (source) => {
      await requireOwnVault(source.vault, target.vault);
      return copyLog(source.log, target.log, onProgress);
    });
    retire(embedded, early.verified);
    await fromSource(async ({ log }) => {
      if ((await log.lastPosition()) !== early.position) await copyLog(log, target.log, onProgress);
    });
    await copyTables(files.sandbox, target.sandbox);
    await copyTables(files.vault, target.vault);
    return await verifyStores(target.log, target.vault, masterKeys);
  } finally {
    await closeStores(target);
  }
}

/** Marks the folder as moved, then checks that its log is closed. A starting process does the reverse, so one sees the other. */
function retire(embedded: Settings, copied: number): void {
  const marker = join(embedded.values.DATA_DIR, MOVED_MARKER);
  const wasRetired = existsSync(marker);
  writeWhole(marker, MOVED_NOTE, 'replace');
  if (!isInUse(embeddedFiles(embedded).log)) return;
  if (!wasRetired) rmSync(marker);
  throw new Refusal(
    'conflict',
    'source_in_use',
    `${copied} commits are copied, but the move is not finished: the service is still running. Stop it, and run this again.`,
  );
}

async function requireOwnVault(source: Database, target: Database): Promise<void> {
  const [ours, theirs] = await Promise.all(
    [source, target].map((vault) =>
      vault
        .tables<VaultTables>()
        .selectFrom('vault_keys')
        .select('wrapped')
        .where('subject', '=', DEPLOYMENT_SUBJECT)
        .executeTakeFirst(),
    ),
  );
  if (!theirs || theirs.wrapped === ours?.wrapped) return;
  throw new Refusal(
    'conflict',
    'target_not_empty',
    'DATABASE_URL already holds a deployment. Copy into a new database, before `init` or any instance has run on it.',
  );
}
