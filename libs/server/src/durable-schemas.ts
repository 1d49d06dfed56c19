import { checkpointMigrations } from '#audit';
import { statementMigrations } from '#finance';
import { sandboxMigrations } from '#providers';
import { vaultMigrations } from '#vault';
import { outboxMigrations } from '#webhooks';
import type { Stores } from './stores.js';

/** Brings up to date the tables that hold what the log cannot give back. */
export async function migrateDurableStores({ vault, sandbox }: Stores): Promise<void> {
  await vault.migrate('vault', vaultMigrations);
  await vault.migrate('statements', statementMigrations);
  await vault.migrate('webhooks', outboxMigrations);
  await vault.migrate('signed-checkpoints', checkpointMigrations);
  await sandbox.migrate('sandbox', sandboxMigrations);
}
