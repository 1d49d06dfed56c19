import { Injectable } from '@nestjs/common';
import type { Period } from '#books/statements';
import { mapPage, type Page } from '#core/database';
import { Ledger } from '#core/ledger';
import { ReadModels } from '#core/projections';
import { getRun, getStatement, type Run, RUNS_STREAM, type Statement } from '../domain/runs.js';
import type { ReconciliationTables } from '../read-models/tables.js';
import { type Filter, newestFirst } from './newest-first.js';
import { type RunView, runView, type StatementView, statementView } from './views.js';

/** Runs and imported statements. Lists come from the read model, and a single record from the log. */
@Injectable()
export class ReconciliationSearch {
  constructor(
    private readonly models: ReadModels,
    private readonly ledger: Ledger,
  ) {}

  async runs(filter: Filter): Promise<Page<RunView>> {
    return mapPage(await newestFirst<Run>(this.models, 'reconciliation_runs', filter), runView);
  }

  run(runId: string): Promise<Run> {
    return this.ledger.read(RUNS_STREAM, (stream) => getRun(stream, runId));
  }

  /** Whether a run was requested in the range. It does not wait for the read model. */
  async hasRunIn({ from, to }: Period): Promise<boolean> {
    const runs = this.models.db.tables<ReconciliationTables>().selectFrom('reconciliation_runs').select('id');
    return (await runs.where('at', '>=', from).where('at', '<', to).limit(1).execute()).length > 0;
  }

  async statements(filter: Filter): Promise<Page<StatementView>> {
    return mapPage(await newestFirst<Statement>(this.models, 'statements', filter), statementView);
  }

  async statement(statementId: string): Promise<StatementView> {
    return statementView(await this.ledger.read(RUNS_STREAM, (stream) => getStatement(stream, statementId)));
  }
}
