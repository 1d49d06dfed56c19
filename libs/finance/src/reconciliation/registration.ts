import { StatementImporter } from '../statements/importer.js';
import { Breaks } from './breaks.js';
import { breaksSlice } from './domain/breaks.js';
import { movementsSlice } from './domain/movements.js';
import { runsSlice } from './domain/runs.js';
import { BillJob, DailyReconciliationJob, ReconciliationJob } from './jobs.js';
import { reconciliationProjection } from './read-model.js';
import { Reconciler } from './reconciler.js';
import { ReconciliationSearch } from './search.js';

export const reconciliationFeature = {
  slices: [breaksSlice, runsSlice, movementsSlice],
  projections: [reconciliationProjection],
  services: [StatementImporter, Reconciler, ReconciliationSearch, Breaks],
  jobs: [ReconciliationJob, DailyReconciliationJob, BillJob],
};
