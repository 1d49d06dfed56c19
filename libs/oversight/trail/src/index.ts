export { type TraceEvent, Traces } from './queries/traces.js';
export { type CommitView, commitViewOf, Trail } from './queries/trail.js';
export { trailProjection } from './read-models/trail.js';
export { TrailModule } from './trail.module.js';
export { userKeysOf } from './user-keys.js';
