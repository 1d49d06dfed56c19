import { type RawBuilder, sql } from 'kysely';
import { Batcher, type Database } from '#core/database';
import type { SubjectKey } from './subject-key.js';

const SCOPES_PER_PAGE = 500;
/** Batches are small, because one scope can hold megabytes. */
const BATCH_SCOPES = 64;

interface Row {
  scope: string;
  name: string;
  sealed: string;
}

interface Tables {
  vault_expiring: Row;
}

export async function createExpiringSecrets(db: Database): Promise<void> {
  await db.schema
    .createTable('vault_expiring')
    .addColumn('scope', 'text')
    .addColumn('name', 'text')
    .addColumn('sealed', 'text', (column) => column.notNull())
    .addPrimaryKeyConstraint('vault_expiring_pk', ['scope', 'name'])
    .execute();
}

/**
 * Secrets that last only as long as something else, their scope, such as a task. Nothing here is cached. Every read of
 * new data comes through here, so callers share their syncs and their queries.
 */
export class ExpiringSecrets {
  private readonly inserts = new Batcher((rows: Row[]) => this.insert(rows), BATCH_SCOPES);
  private readonly selects = new Batcher((scopes: string[]) => this.select(scopes), BATCH_SCOPES);
  private readonly sizes = new Batcher((scopes: string[]) => this.measure(scopes), BATCH_SCOPES);

  constructor(private readonly db: Database) {}

  /** Keeps the secret, unless the scope already has one of that name. */
  async add(scope: string, key: SubjectKey, name: string, secret: string): Promise<void> {
    await this.inserts.add({ scope, name, sealed: key.seal(secret, `${scope} ${name}`) });
  }

  /** All that the scope has, by name. */
  async read(scope: string, key: SubjectKey): Promise<Map<string, string>> {
    const rows = await this.selects.add(scope);
    return new Map(rows.map(({ name, sealed }) => [name, key.open(sealed, `${scope} ${name}`)]));
  }

  /** How many characters the scope's secrets take up. */
  sizeOf(scope: string): Promise<number> {
    return this.sizes.add(scope);
  }

  async drop(scope: string): Promise<void> {
    await this.db.tables<Tables>().deleteFrom('vault_expiring').where('scope', '=', scope).execute();
  }

  /** Drops every scope whose name starts with the prefix. */
  async dropUnder(prefix: string): Promise<void> {
    const secrets = this.db.tables<Tables>().deleteFrom('vault_expiring');
    await secrets.where('scope', '>=', prefix).where('scope', '<', `${prefix}\u{10ffff}`).execute();
  }

  async *scopes(): AsyncGenerator<string> {
    const scopes = this.db.tables<Tables>().selectFrom('vault_expiring').select('scope').distinct().orderBy('scope');
    for (let after: string | undefined = ''; after !== undefined;) {
      const page: { scope: string }[] = await scopes.where('scope', '>', after).limit(SCOPES_PER_PAGE).execute();
      yield* page.map(({ scope }) => scope);
      after = page[SCOPES_PER_PAGE - 1]?.scope;
    }
  }

  private async insert(rows: Row[]): Promise<undefined[]> {
    // In one order, so that two instances never wait for each other's rows.
    const sorted = rows.toSorted((a, b) => (a.scope + a.name < b.scope + b.name ? -1 : 1));
    await this.db.insertMany('vault_expiring', sorted, { key: ['scope', 'name'] });
    return rows.map(() => undefined);
  }

  private async select(scopes: string[]): Promise<Row[][]> {
    const query = sql<Row>`select scope, name, sealed from vault_expiring where ${this.isAmong(scopes)}`;
    const found = new Map(scopes.map((scope): [string, Row[]] => [scope, []]));
    for (const row of (await query.execute(this.db.tables())).rows) found.get(row.scope)?.push(row);
    return scopes.map((scope) => found.get(scope) ?? []);
  }

  private async measure(scopes: string[]): Promise<number[]> {
    const { rows } = await sql<{ scope: string; size: number | string }>`
      select scope, sum(length(sealed)) as size from vault_expiring
      where ${this.isAmong(scopes)} group by scope`.execute(this.db.tables());
    const sizes = new Map(rows.map(({ scope, size }) => [scope, Number(size)]));
    return scopes.map((scope) => sizes.get(scope) ?? 0);
  }

  private isAmong(scopes: readonly string[]): RawBuilder<boolean> {
    return sql`scope in (select c0 from ${this.db.textList(scopes)})`;
  }
}
