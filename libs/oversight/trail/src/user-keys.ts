import { type SelectQueryBuilder, sql } from 'kysely';

const PAGE_ROWS = 500;

/** Each `user_key` that the query selects, in order. It holds one page at a time, and no cursor between pages. */
export async function* userKeysOf<Tables, Table extends keyof Tables>(
  query: SelectQueryBuilder<Tables, Table, { user_key: string }>,
): AsyncGenerator<string> {
  const ordered = query.orderBy(sql`user_key`).limit(PAGE_ROWS);
  for (let after: string | undefined = ''; after !== undefined;) {
    const page: { user_key: string }[] = await ordered.where(sql<boolean>`user_key > ${after}`).execute();
    for (const { user_key } of page) yield user_key;
    after = page[PAGE_ROWS - 1]?.user_key;
  }
}
