import {
  type ColumnDefinitionNode,
  DataTypeNode,
  type DialectAdapter,
  PostgresAdapter,
  PostgresDialect,
  type PostgresPoolClient,
  PostgresQueryCompiler,
  type QueryCompiler,
} from 'kysely';
import type { PoolClient, QueryResult } from 'pg';
import { isOutage } from './outage.js';
import { connectPostgres, type PostgresOptions } from './postgres-pool.js';

const MAX_PREPARED_STATEMENTS = 500;
/** Raised by a prepared statement whose result columns a migration has changed. */
const STALE_STATEMENT = '0A000';

// PostgreSQL's text holds neither NUL nor half a surrogate pair. One such value must not stop a projection for good.
const REPLACEMENT = '\ufffd';
const BACKSLASH_OR_UNSTORABLE = /\\(?:\\|u0000|ud[89a-f]..)/g;

/** Many rows as one JSON parameter. The text of such a statement does not vary, so it is prepared under a name. */
export class Bulk {
  constructor(private readonly rows: readonly unknown[]) {}

  toPostgres(): string {
    const json = JSON.stringify(this.rows);
    if (!json.includes('\\u')) return json;
    return json.replace(BACKSLASH_OR_UNSTORABLE, (escape) => (escape === '\\\\' ? escape : REPLACEMENT));
  }
}

/** PostgreSQL, with columns that behave as SQLite's do. */
export class PortableDialect extends PostgresDialect {
  constructor(url: string, options: PostgresOptions) {
    super({
      async pool() {
        const pool = await connectPostgres(url, options);
        const names = new Map<string, string>();
        return { connect: async () => lease(await pool.connect(), names), end: () => pool.end() };
      },
    });
  }

  override createQueryCompiler(): QueryCompiler {
    return new PortableCompiler();
  }

  override createAdapter(): DialectAdapter {
    return new UnlockedAdapter();
  }
}

/** Kysely's migration lock belongs to a session, which a pooler would hand to someone else. `migrate` takes its own. */
class UnlockedAdapter extends PostgresAdapter {
  override acquireMigrationLock(): Promise<void> {
    return Promise.resolve();
  }

  override releaseMigrationLock(): Promise<void> {
    return Promise.resolve();
  }
}

class PortableCompiler extends PostgresQueryCompiler {
  /** Integers have 64 bits, and text is ordered by its bytes whatever the database's locale. */
  protected override visitColumnDefinition(node: ColumnDefinitionNode): void {
    const type = DataTypeNode.is(node.dataType) ? node.dataType.dataType : '';
    super.visitColumnDefinition(type === 'integer' ? { ...node, dataType: DataTypeNode.create('bigint') } : node);
    if (/^(text|varchar|char)/.test(type)) this.append(' collate "C"');
  }
}

function lease(client: PoolClient, names: Map<string, string>): PostgresPoolClient {
  let failure: Error | undefined;

  function nameOf(text: string): string | undefined {
    if (!names.has(text) && names.size < MAX_PREPARED_STATEMENTS) names.set(text, `bulk_${names.size}`);
    return names.get(text);
  }

  async function query(text: string, parameters: readonly unknown[]): Promise<QueryResult> {
    // The connection will be closed, which rolls back. A `rollback` sent to a silent server would only wait again.
    if (failure) throw failure;
    const name = parameters.some((value) => value instanceof Bulk) ? nameOf(text) : undefined;
    const values = parameters.map((value) => (typeof value === 'string' ? value.replaceAll('\0', REPLACEMENT) : value));
    try {
      return await client.query({ name, text, values });
    } catch (error) {
      if (isOutage(error) || (error as { code?: string }).code === STALE_STATEMENT) failure = error as Error;
      throw error;
    }
  }

  return {
    query: query as unknown as PostgresPoolClient['query'],
    release: (discard?: boolean) => client.release(failure ?? discard),
  };
}
