export { type TraceEvent, Traces } from './traces.js';
export { type CommitView, commitViewOf, Trail, trailProjection } from './trail.js';
export { TrailModule } from './trail.module.js';
export { userKeysOf } from './user-keys.js';
