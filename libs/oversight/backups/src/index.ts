export { backUp, type BackupOptions } from './back-up.js';
export { type ErasureListChoice, erasureListsToApply } from './erasure-lists.js';
export { moveToCluster } from './move-to-cluster.js';
export { restore, type RestoreOptions } from './restore.js';
export { snapshot } from './sqlite-files.js';
export { verifyStores } from './verify-stores.js';
