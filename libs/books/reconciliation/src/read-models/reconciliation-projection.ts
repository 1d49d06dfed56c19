import { sql } from 'kysely';
import type { Database } from '#core/database';
import type { DomainEvent, RecordedCommit } from '#core/ledger';
import { FINANCE_STREAMS } from '#books/journal';
import type { Projection } from '#core/projections';
import { type Break, type BreakEvent, evolveBreak, isBreakEvent } from '../domain/breaks.js';
import {
  evolveRun,
  evolveStatement,
  isRunEvent,
  isStatementEvent,
  type Run,
  type RunEvent,
  type Statement,
  type StatementEvent,
} from '../domain/runs.js';
import { type FoldedRow, reconciliationMigrations, type ReconciliationTables } from './tables.js';

interface Fold<State, Event extends DomainEvent> {
  readonly table: keyof ReconciliationTables;
  takes(event: DomainEvent): event is Event;
  idOf(event: Event): string;
  evolve(known: State | undefined, event: Event, at: number): State | undefined;
  columnsOf(state: State): Record<string, string | number | null>;
}

const BREAKS: Fold<Break, BreakEvent> = {
  table: 'breaks',
  takes: isBreakEvent,
  idOf: ({ breakId }) => breakId,
  evolve: evolveBreak,
  columnsOf: ({ facts, status }) => ({
    provider: facts.provider,
    account: facts.account,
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
  columnsOf: ({ provider, account, requestedAt, status }) => ({ provider, account, at: requestedAt, status }),
};

const STATEMENTS: Fold<Statement, StatementEvent> = {
  table: 'statements',
  takes: isStatementEvent,
  idOf: ({ statementId }) => statementId,
  evolve: evolveStatement,
  columnsOf: ({ provider, account, startedAt, newRows, billDay = null }) => {
    return {
      provider,
      account,
      at: startedAt,
      status: newRows === undefined ? 'incomplete' : 'imported',
      bill_day: billDay,
    };
  },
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
  const ids = db.textList([...new Set(changes.map(({ id }) => id))]);
  const earlier = await sql<FoldedRow>`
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
  migrations: reconciliationMigrations,
  async apply(db, all) {
    const commits = all.filter(({ stored }) => stored.stream.startsWith(FINANCE_STREAMS));
    await apply(db, commits, BREAKS);
    await apply(db, commits, RUNS);
    await apply(db, commits, STATEMENTS);
  },
};
