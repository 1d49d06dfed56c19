import { sql } from 'kysely';
import type { Database, Migrations } from '#core/database';
import type { DomainEvent, Projection, RecordedCommit } from '#core/ledger';
import { FINANCE_STREAMS, type ProviderAccount } from '#books/journal';
import {
  type Break,
  type BreakEvent,
  type BreakKind,
  type BreakStatus,
  evolveBreak,
  isBreakEvent,
} from './domain/breaks.js';
import {
  evolveRun,
  evolveStatement,
  isRunEvent,
  isStatementEvent,
  type Run,
  type RunEvent,
  type Statement,
  type StatementEvent,
} from './domain/runs.js';

interface Folded {
  id: string;
  provider: string;
  account: string;
  /** The folded record, as JSON. */
  state: string;
  at: number;
  status: string;
}

export interface BreakRow extends Folded {
  status: BreakStatus;
  sandbox: number;
  kind: BreakKind;
  concerns: string;
  currency: string;
  difference_minor: number;
}

export interface ReconciliationTables {
  /** `at` is when the money moved, or should have. */
  breaks: BreakRow;
  reconciliation_runs: Folded;
  statements: Folded & { bill_day: string | null };
}

const migrations: Migrations = {
  async '001-breaks-runs-and-statements'(db) {
    const table = (name: string): ReturnType<Database['schema']['createTable']> =>
      db.schema
        .createTable(name)
        .addColumn('id', 'text', (column) => column.primaryKey())
        .addColumn('provider', 'text')
        .addColumn('account', 'text')
        .addColumn('state', 'text')
        .addColumn('at', db.integer)
        .addColumn('status', 'text');
    await table('breaks')
      .addColumn('sandbox', db.integer)
      .addColumn('kind', 'text')
      .addColumn('concerns', 'text')
      .addColumn('currency', 'text')
      .addColumn('difference_minor', db.integer)
      .execute();
    await table('reconciliation_runs').execute();
    await table('statements').addColumn('bill_day', 'text').execute();
    for (const name of ['breaks', 'reconciliation_runs', 'statements']) {
      await db.schema.createIndex(`${name}_by_time`).on(name).columns(['at', 'id']).execute();
      await db.schema.createIndex(`${name}_by_status`).on(name).columns(['status', 'at', 'id']).execute();
    }
    await db.schema.createIndex('breaks_by_payment').on('breaks').column('concerns').execute();
  },
};

interface Fold<State, Event extends DomainEvent> {
  readonly table: keyof ReconciliationTables;
  takes(event: DomainEvent): event is Event;
  idOf(event: Event): string;
  evolve(known: State | undefined, event: Event, at: number): State | undefined;
  columnsOf(state: State): Record<string, string | number | null>;
}

function whose({ provider, account }: ProviderAccount): { provider: string; account: string } {
  return { provider, account };
}

const BREAKS: Fold<Break, BreakEvent> = {
  table: 'breaks',
  takes: isBreakEvent,
  idOf: ({ breakId }) => breakId,
  evolve: evolveBreak,
  columnsOf: ({ facts, status }) => ({
    ...whose(facts),
    at: facts.occurredAt,
    status,
    sandbox: Number(facts.sandbox),
    kind: facts.kind,
    concerns: facts.concerns,
    currency: facts.difference.currency,
    difference_minor: facts.difference.amountMinor,
  }),
};

const RUNS: Fold<Run, RunEvent> = {
  table: 'reconciliation_runs',
  takes: isRunEvent,
  idOf: ({ runId }) => runId,
  evolve: evolveRun,
  columnsOf: (run) => ({ ...whose(run), at: run.requestedAt, status: run.status }),
};

const STATEMENTS: Fold<Statement, StatementEvent> = {
  table: 'statements',
  takes: isStatementEvent,
  idOf: ({ statementId }) => statementId,
  evolve: evolveStatement,
  columnsOf: (statement) => ({
    ...whose(statement),
    at: statement.startedAt,
    status: statement.newRows === undefined ? 'incomplete' : 'imported',
    bill_day: statement.billDay ?? null,
  }),
};

async function apply<State, Event extends DomainEvent>(
  db: Database,
  commits: readonly RecordedCommit[],
  fold: Fold<State, Event>,
): Promise<void> {
  const changes = commits.flatMap(({ events, context }) =>
    events.filter((event) => fold.takes(event)).map((event) => ({ id: fold.idOf(event), event, at: context.at })),
  );
  if (changes.length === 0) return;
  const ids = db.list(
    ['text'],
    [...new Set(changes.map(({ id }) => id))].map((id) => [id]),
  );
  const earlier = await sql<Folded>`
    select id, state from ${ids} cross join ${sql.table(fold.table)} where id = list.c0`.execute(db.tables());
  const states = new Map(earlier.rows.map(({ id, state }) => [id, JSON.parse(state) as State]));
  for (const { id, event, at } of changes) {
    const state = fold.evolve(states.get(id), event, at);
    if (state) states.set(id, state);
  }
  const rows = [...states].map(([id, state]) => ({ id, state: JSON.stringify(state), ...fold.columnsOf(state) }));
  await db.insertMany(fold.table, rows, { key: ['id'], replace: Object.keys(rows[0] ?? {}).slice(1) });
}

export const reconciliationProjection: Projection = {
  name: 'reconciliation',
  version: '1',
  tables: ['breaks', 'reconciliation_runs', 'statements'],
  migrations,
  async apply(db, all) {
    const commits = all.filter(({ stored }) => stored.stream.startsWith(FINANCE_STREAMS));
    await apply(db, commits, BREAKS);
    await apply(db, commits, RUNS);
    await apply(db, commits, STATEMENTS);
  },
};
