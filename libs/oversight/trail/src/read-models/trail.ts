import { LargeTable, type Projection } from '#core/projections';

export interface TrailRow {
  position: number;
  at: number;
  stream: string;
  revision: number;
  command: string;
  actor_id: string;
  trace_id: string;
}

export const trailTable = new LargeTable<TrailRow>('trail', ['stream', 'trace_id']);

/** An index into the log. What it finds is read from the log itself, so an auditor never sees a mere copy. */
export const trailProjection: Projection = {
  name: 'audit-trail',
  version: '1',
  tables: ['trail'],
  migrations: {
    async '001-trail'(db) {
      await db.schema
        .createTable('trail')
        .addColumn('position', db.integer, (column) => column.primaryKey())
        .addColumn('at', db.integer)
        .addColumn('stream', 'text')
        .addColumn('revision', db.integer)
        .addColumn('command', 'text')
        .addColumn('actor_id', 'text')
        .addColumn('trace_id', 'text')
        .addColumn('stream_slot', db.integer)
        .addColumn('trace_id_slot', db.integer)
        .execute();
      await db.schema.createIndex('trail_by_time').on('trail').column('at').execute();
      await db.schema.createIndex('trail_by_actor').on('trail').columns(['actor_id', 'at']).execute();
      for (const column of ['stream', 'trace_id']) {
        await db.schema
          .createIndex(`trail_by_${column}`)
          .on('trail')
          .columns([`${column}_slot`, 'at'])
          .execute();
      }
    },
  },
  apply: (_, commits, insert) =>
    insert(
      trailTable,
      commits.map(({ stored: { position, stream, revision }, context: { at, command, actor, traceId } }): TrailRow => ({
        position,
        at,
        stream,
        revision,
        command,
        actor_id: actor[0]?.id ?? '',
        trace_id: traceId,
      })),
    ),
};
