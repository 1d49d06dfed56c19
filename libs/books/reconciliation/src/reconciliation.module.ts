import { Feature } from '#core/features';
import { overStore } from '#core/stores';
import { ProvidersModule } from '#spending/providers';
import { Breaks } from './breaks.js';
import { breaksSlice, noteBreak, recordFindings, resolveBreak } from './domain/breaks.js';
import { movementsSlice, postMovements } from './domain/movements.js';
import { completeImport, endRun, requestRun, runsSlice, startImport } from './domain/runs.js';
import { BillJob, DailyReconciliationJob, ReconciliationJob } from './jobs.js';
import { reconciliationProjection } from './read-model.js';
import { Reconciler } from './reconciler.js';
import { ReconciliationSearch } from './search.js';
import { StatementImporter } from './statements/importer.js';
import { statementMigrations, StatementStore } from './statements/store.js';

@Feature({
  imports: [ProvidersModule],
  slices: [breaksSlice, runsSlice, movementsSlice],
  deciders: [noteBreak, recordFindings, resolveBreak, postMovements, completeImport, endRun, requestRun, startImport],
  projections: [reconciliationProjection],
  jobs: [ReconciliationJob, DailyReconciliationJob, BillJob],
  durableTables: [{ store: 'vault', name: 'statements', migrations: statementMigrations }],
  providers: [overStore(StatementStore, 'vault'), StatementImporter, Reconciler, ReconciliationSearch, Breaks],
  exports: [Breaks, Reconciler, ReconciliationSearch, StatementImporter],
})
export class ReconciliationModule {}
