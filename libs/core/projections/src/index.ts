export { inserterFor, type InsertRows, LargeTable } from './large-table.js';
export { ProjectionRunner } from './projection-runner.js';
export type { Projection } from './projection.js';
export { type ProjectionStatus, ReadModels } from './read-models.js';
