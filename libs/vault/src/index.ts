export * from './master-keys.js';
export * from './rotation.js';
export * from './subject-key.js';
export { keyDestroyed, type Tombstone } from './tombstones.js';
export * from './vault.js';
