import { Stores } from '#core/stores';
import { vaultMigrations } from '#core/vault';
import { FEATURES } from './features.js';

/** Brings up to date the tables that hold what the log cannot give back. */
export async function migrateDurableStores(stores: Stores): Promise<void> {
  await stores.vault.migrate('vault', vaultMigrations);
  for (const { store, name, migrations } of FEATURES.all('durableTables'))
    await stores[store].migrate(name, migrations);
}
