import { sql } from 'kysely';
import type { Database } from '#database';
import type { SubjectKey } from './subject-key.js';

const SCOPES_PER_PAGE = 500;

interface Tables {
  vault_expiring: { scope: string; name: string; sealed: string };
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

/** Secrets that last only as long as something else, their scope, such as a task. Nothing here is cached. */
export class ExpiringSecrets {
  constructor(private readonly db: Database) {}

  /** Keeps the secret, unless the scope already has one of that name. */
  async add(scope: string, key: SubjectKey, name: string, secret: string): Promise<void> {
    const sealed = key.seal(secret, `${scope} ${name}`);
    await this.db.insertMany('vault_expiring', [{ scope, name, sealed }], { key: ['scope', 'name'] });
  }

  /** By name: all that the scope has, or only the one named. */
  async read(scope: string, key: SubjectKey, only?: string): Promise<Map<string, string>> {
    const all = this.db.tables<Tables>().selectFrom('vault_expiring').selectAll().where('scope', '=', scope);
    const rows = await (only === undefined ? all : all.where('name', '=', only)).execute();
    return new Map(rows.map(({ name, sealed }) => [name, key.open(sealed, `${scope} ${name}`)]));
  }

  /** How many characters the scope's secrets take up. */
  async sizeOf(scope: string): Promise<number> {
    const { size } = await this.db
      .tables<Tables>()
      .selectFrom('vault_expiring')
      .select(sql<number | string>`coalesce(sum(length(sealed)), 0)`.as('size'))
      .where('scope', '=', scope)
      .executeTakeFirstOrThrow();
    return Number(size);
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
}
