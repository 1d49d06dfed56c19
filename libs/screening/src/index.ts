export * from './domain/findings.js';
export * from './domain/labelling.js';
export * from './domain/policy.js';
export * from './domain/verdict.js';
export type { Given } from './given/fingerprints.js';
export * from './given/task-memory.js';
export * from './labels/labels.js';
export * from './labels/sources.js';
export * from './model/configured-model.js';
export * from './model/local-model.js';
export * from './output-gate.js';
export * from './terms.js';

import { itemSlice } from './domain/labelling.js';
import { SCREENING_POLICY } from './domain/policy.js';
import { ForgetTasksJob, TaskMemory } from './given/task-memory.js';
import { Labels } from './labels/labels.js';
import { reviewQueueProjection } from './labels/review-queue.js';
import { OutputGate } from './output-gate.js';

export const screeningFeature = {
  slices: [itemSlice],
  projections: [reviewQueueProjection],
  services: [TaskMemory, OutputGate, Labels],
  jobs: [ForgetTasksJob],
  purgers: [TaskMemory],
  policies: [SCREENING_POLICY],
};
