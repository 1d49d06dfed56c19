import { breaksSlice } from './domain/breaks.js';
import { runsSlice } from './domain/runs.js';
import { reconciliationProjection } from './read-model.js';

export const reconciliationFeature = { slices: [breaksSlice, runsSlice], projections: [reconciliationProjection] };
