import { Feature } from '#core/features';
import { overStore } from '#core/stores';
import { PaymentsModule } from '#spending/payments';
import { ProvidersModule } from '#spending/providers';
import { NoteBreakHandler, ResolveBreakHandler, ResolveBreaksHandler } from './commands/breaks.js';
import { FetchBillHandler } from './commands/fetch-bill.js';
import { ImportStatementHandler } from './commands/import-statement.js';
import { RequestReconciliationHandler } from './commands/request-reconciliation.js';
import { RunReconciliationHandler } from './commands/run-reconciliation.js';
import { StatementRecorder } from './commands/statement-recorder.js';
import { breaksSlice, noteBreak, recordFindings, resolveBreak } from './domain/breaks.js';
import { movementsSlice, postMovements } from './domain/movements.js';
import { completeImport, endRun, requestRun, runsSlice, startImport } from './domain/runs.js';
import { BillJob, DailyReconciliationJob, ReconciliationJob } from './jobs.js';
import { Breaks } from './queries/breaks.js';
import { ReconciliationSearch } from './queries/reconciliation-search.js';
import { reconciliationProjection } from './read-models/reconciliation-projection.js';
import { statementMigrations, StatementStore } from './statement-store.js';

@Feature({
  imports: [PaymentsModule, ProvidersModule],
  slices: [breaksSlice, runsSlice, movementsSlice],
  deciders: [noteBreak, recordFindings, resolveBreak, postMovements, completeImport, endRun, requestRun, startImport],
  projections: [reconciliationProjection],
  jobs: [ReconciliationJob, DailyReconciliationJob, BillJob],
  durableTables: [{ store: 'vault', name: 'statements', migrations: statementMigrations }],
  handlers: [
    ImportStatementHandler,
    FetchBillHandler,
    RequestReconciliationHandler,
    RunReconciliationHandler,
    NoteBreakHandler,
    ResolveBreakHandler,
    ResolveBreaksHandler,
  ],
  providers: [overStore(StatementStore, 'vault'), StatementRecorder, ReconciliationSearch, Breaks],
  exports: [Breaks, ReconciliationSearch],
})
export class ReconciliationModule {}
