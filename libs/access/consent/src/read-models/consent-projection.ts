import type { Database, Migrations } from '#core/database';
import { type RecordedCommit, userKeyOfStream } from '#core/ledger';
import { type InsertRows, LargeTable, type Projection } from '#core/projections';
import type { AccessDenied, Approver, ConsentEvent, DataAccessed } from '../domain/events.js';

/** A row's position is its commit's times this, plus its index, so that every row has a unique place in the order. */
const MAX_ROWS_PER_COMMIT = 1_024;

export const ACCESS_OUTCOMES = ['released', 'denied'] as const;
export type AccessOutcome = (typeof ACCESS_OUTCOMES)[number];

interface ConsentRow {
  position: number;
  at: number;
  /** The id of the consent request. */
  id: string;
  user_key: string;
  approver: Approver;
  answer: 'none' | 'granted' | 'declined';
  expires_at: number;
}

/** One field of one access. */
export interface AccessRow {
  position: number;
  at: number;
  user_key: string;
  agent_id: string;
  field: string;
  outcome: AccessOutcome;
  /** Opaque ids, separated by spaces. */
  records: string;
  /** An `AccessDetail`, as JSON. */
  detail: string;
}

type Item = Partial<DataAccessed['items'][number] & AccessDenied['items'][number]>;

export type AccessDetail = Omit<DataAccessed, 'type' | 'items' | 'sealedContext'> &
  Pick<DataAccessed['items'][number], 'operation' | 'form'> &
  Pick<Item, 'level' | 'grantId' | 'range' | 'code' | 'rule'> & {
    readonly traceId: string;
    readonly depth: 'metadata' | 'full';
    readonly override?: boolean;
  };

export interface ConsentTables {
  consents: ConsentRow;
  accesses: AccessRow;
}

export const accessesTable = new LargeTable<AccessRow>('accesses', ['user_key']);

const migrations: Migrations = {
  async '001-consents'(db) {
    await db.schema
      .createTable('consents')
      .addColumn('position', db.integer, (column) => column.primaryKey())
      .addColumn('at', db.integer)
      .addColumn('id', 'text', (column) => column.unique())
      .addColumn('user_key', 'text')
      .addColumn('approver', 'text')
      .addColumn('answer', 'text')
      .addColumn('expires_at', db.integer)
      .execute();
    await db.schema.createIndex('consents_by_user').on('consents').columns(['user_key', 'at']).execute();
    await db.schema.createIndex('consents_by_queue').on('consents').columns(['approver', 'answer', 'at']).execute();
  },
  async '002-accesses'(db) {
    await db.schema
      .createTable('accesses')
      .addColumn('position', db.integer, (column) => column.primaryKey())
      .addColumn('at', db.integer)
      .addColumn('user_key', 'text')
      .addColumn('user_key_slot', db.integer)
      .addColumn('agent_id', 'text')
      .addColumn('field', 'text')
      .addColumn('outcome', 'text')
      .addColumn('records', 'text')
      .addColumn('detail', 'text')
      .execute();
    await db.schema.createIndex('accesses_by_time').on('accesses').column('at').execute();
    await db.schema.createIndex('accesses_by_user').on('accesses').columns(['user_key_slot', 'at']).execute();
    await db.schema.createIndex('accesses_by_field').on('accesses').columns(['field', 'at']).execute();
  },
};

function accessRows(
  { type, items, sealedContext, ...access }: DataAccessed | AccessDenied,
  { context: { traceId }, events }: RecordedCommit<ConsentEvent>,
): Omit<AccessRow, 'position' | 'at' | 'user_key'>[] {
  const outcome = type === 'DataAccessed' ? 'released' : 'denied';
  const depth = sealedContext === undefined ? 'metadata' : 'full';
  return items.map(({ field, records = [], ...item }) => {
    const override = events.some((event) => event.type === 'OverrideUsed' && event.field === field) || undefined;
    const detail: AccessDetail = { traceId, depth, override, ...access, ...item };
    return {
      agent_id: access.recipient.agentId,
      field,
      outcome,
      records: records.join(' '),
      detail: JSON.stringify(detail),
    };
  });
}

async function apply(
  db: Database,
  commits: readonly RecordedCommit<ConsentEvent>[],
  insert: InsertRows,
): Promise<void> {
  const consents: ConsentRow[] = [];
  const accesses: AccessRow[] = [];
  const expiries = new Map<string, number>();
  const answers = new Map<string, Partial<ConsentRow>>();
  for (const commit of commits) {
    const { stored, context, events } = commit;
    let position = stored.position * MAX_ROWS_PER_COMMIT;
    const place = (): Pick<AccessRow, 'position' | 'at' | 'user_key'> => ({
      position: position++,
      at: context.at,
      user_key: userKeyOfStream(stored.stream),
    });
    for (const event of events) {
      if (event.type === 'ConsentRequested') {
        const { requestId: id, approver, expiresAt } = event;
        consents.push({ ...place(), id, approver, answer: 'none', expires_at: expiresAt });
      } else if (event.type === 'ConsentGranted')
        answers.set(event.requestId, { answer: 'granted', expires_at: event.expiresAt });
      else if (event.type === 'ConsentDeclined') answers.set(event.requestId, { answer: 'declined' });
      else if (event.type === 'AccessRecordsExpired') expiries.set(userKeyOfStream(stored.stream), event.before);
      else if (event.type === 'DataAccessed' || event.type === 'AccessDenied')
        accesses.push(...accessRows(event, commit).map((row) => Object.assign(place(), row)));
    }
  }
  await db.insertMany('consents', consents);
  await insert(accessesTable, accesses);
  for (const [userKey, before] of expiries) {
    const own = db
      .tables<ConsentTables>()
      .deleteFrom('accesses')
      .where(accessesTable.matching({ user_key: userKey }));
    await own.where('at', '<', before).execute();
  }
  for (const [id, answer] of answers)
    await db.tables<ConsentTables>().updateTable('consents').set(answer).where('id', '=', id).execute();
}

export const consentProjection: Projection<ConsentEvent> = {
  name: 'consent',
  version: '1',
  tables: ['consents', 'accesses'],
  migrations,
  apply,
};
