import type { Projection } from '#core/projections';
import { Frontier, leafHash } from '#core/proofs';

/** No hash below a tile is stored: a proof makes those again from the tile's commits. */
export const TILE_COMMITS = 128;

/** A complete subtree of a tile or more. `width` counts its leaves, and `ordinal` the subtrees of that width before it. */
export interface NodeRow {
  width: number;
  ordinal: number;
  hash: string;
  /** The position of its last commit, to find tiles in this store. It is never hashed. */
  last_position: number;
}

export interface TreeTables {
  tree_nodes: NodeRow;
  /** One row. */
  tree_edge: { id: number; size: number; hashes: string };
}

export const treeProjection: Projection = {
  name: 'merkle-tree',
  version: '1',
  tables: ['tree_nodes', 'tree_edge'],
  migrations: {
    async '001-tree'(db) {
      await db.schema
        .createTable('tree_nodes')
        .addColumn('width', db.integer)
        .addColumn('ordinal', db.integer)
        .addColumn('hash', 'text')
        .addColumn('last_position', db.integer)
        .addPrimaryKeyConstraint('tree_nodes_pk', ['width', 'ordinal'])
        .execute();
      await db.schema
        .createIndex('tree_nodes_by_position')
        .on('tree_nodes')
        .columns(['width', 'last_position'])
        .execute();
      await db.schema
        .createTable('tree_edge')
        .addColumn('id', db.integer, (column) => column.primaryKey())
        .addColumn('size', db.integer)
        .addColumn('hashes', 'text')
        .execute();
    },
  },
  async apply(db, commits) {
    const edge = await db.tables<TreeTables>().selectFrom('tree_edge').selectAll().executeTakeFirst();
    const frontier = new Frontier(edge?.size, edge?.hashes.split(' '));
    const nodes: NodeRow[] = [];
    for (const { stored } of commits) {
      frontier.add(leafHash(stored.hash), (width, hash) => {
        if (width >= TILE_COMMITS)
          nodes.push({ width, ordinal: frontier.size / width - 1, hash, last_position: stored.position });
      });
    }
    if (nodes.length > 0) await db.insertMany('tree_nodes', nodes);
    const row = { id: 1, size: frontier.size, hashes: frontier.hashes.join(' ') };
    await db.insertMany('tree_edge', [row], { key: ['id'], replace: ['size', 'hashes'] });
  },
};
