import type { Projection } from '#core/projections';
import { ITEM_STREAMS, type LabelEvent } from '../domain/labelling.js';

export interface QueueTables {
  label_queue: { stream: string; position: number };
}

/** Which items wait for a person, and since when. What they are is read from their streams. */
export const reviewQueueProjection: Projection<LabelEvent> = {
  name: 'label-queue',
  version: '1',
  tables: ['label_queue'],
  migrations: {
    async '001-queue'(db) {
      await db.schema
        .createTable('label_queue')
        .addColumn('stream', 'text', (column) => column.primaryKey())
        .addColumn('position', db.integer)
        .execute();
      await db.schema.createIndex('label_queue_in_order').on('label_queue').column('position').execute();
    },
  },
  async apply(db, commits) {
    for (const { stored, events } of commits) {
      const { stream, position } = stored;
      if (!stream.startsWith(ITEM_STREAMS)) continue;
      if (events.some((event) => event.type === 'ItemLabelled' && event.waiting))
        await db.insertMany('label_queue', [{ stream, position }], { key: ['stream'] });
      else await db.tables<QueueTables>().deleteFrom('label_queue').where('stream', '=', stream).execute();
    }
  },
};
