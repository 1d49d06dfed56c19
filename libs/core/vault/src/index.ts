export { MASTER_KEY_PATTERN, masterKeyId, MasterKeys, newMasterKey } from './master-keys.js';
export { isTombstone, keyPages, masterKeyUse, requireMasterKeys, rewrapVault } from './rotation.js';
export { SubjectKey } from './subject-key.js';
export type { VaultTables } from './tables.js';
export { keyDestroyed } from './tombstones.js';
export { Vault, vaultMigrations } from './vault.js';
