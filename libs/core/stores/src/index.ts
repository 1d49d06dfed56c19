export { archiveEnvironmentOfSource, archiveStoreOf, requireArchiveStore } from './archive-store.js';
export {
  closeStores,
  EMBEDDED_FILES,
  logUrlOf,
  MOVED_MARKER,
  openDatabase,
  openLog,
  openStores,
  overStore,
  Stores,
  withStores,
} from './stores.js';
