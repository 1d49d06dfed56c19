export { type Duties, runBackground } from './background.js';
export type { Overrides } from './core.module.js';
export { FEATURES } from './features.js';
export { migrate, withLog, withServices } from './one-off.js';
export { runProcess } from './process.js';
export { openReadModels, projectInThread } from './read-models.js';
export { createServices, ServerModule } from './server.module.js';
