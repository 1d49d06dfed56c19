export { archiveEnvironmentOfSource, archiveStoreOf, requireArchiveStore } from './archive-store.js';
export { claimEmptyFolder, moveDurably, syncPath, writeWhole } from './durable-files.js';
export { rotateMasterKey, withVault } from './master-key-rotation.js';
export {
  createMasterKey,
  heldMasterKeys,
  loadMasterKeys,
  masterKeyFile,
  readKeyFile,
  writeKeyFile,
} from './master-keys.js';
export { prepareRoles } from './postgres-roles.js';
export {
  closeStores,
  EMBEDDED_FILES,
  logUrlOf,
  migrateDurableStores,
  MOVED_MARKER,
  openDatabase,
  openLog,
  openStores,
  overStore,
  STORES,
  type Stores,
  withStores,
} from './stores.js';
