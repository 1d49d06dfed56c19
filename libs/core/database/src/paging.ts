import { type SelectQueryBuilder, sql } from 'kysely';
import { Refusal } from '#core/refusal';

export const DEFAULT_PAGE_SIZE = 100;
export const MAX_PAGE_SIZE = 1_000;

export interface PageRequest {
  readonly cursor?: string;
  readonly limit?: number;
}

export interface Page<Item> {
  readonly items: Item[];
  readonly nextCursor: string | null;
}

/** One page of a keyset query. `fetch` returns up to `limit` rows that follow the key `after`. */
export async function paged<Item, Key extends string | number>(
  { cursor, limit = DEFAULT_PAGE_SIZE }: PageRequest,
  firstKey: Key,
  keyOf: (item: Item) => Key,
  fetch: (after: Key, limit: number) => Item[] | Promise<Item[]>,
): Promise<Page<Item>> {
  const rows = await fetch(cursor === undefined ? firstKey : decodeCursor(cursor, firstKey), limit + 1);
  const items = rows.slice(0, limit);
  const last = rows.length > limit ? items.at(-1) : undefined;
  return { items, nextCursor: last === undefined ? null : encodeCursor(keyOf(last)) };
}

export interface TimeRange {
  /** Inclusive. */
  readonly from?: number;
  /** Exclusive. */
  readonly to?: number;
}

/** One page of rows, newest first. `position` must be unique; it orders rows of the same millisecond. */
export function pagedByTime<Tables, Table extends keyof Tables, Item extends { at: number; position: number }>(
  request: PageRequest & TimeRange,
  query: SelectQueryBuilder<Tables, Table, Item>,
): Promise<Page<Item>> {
  const fetch = (after: string, limit: number): Promise<Item[]> => {
    if (!/^\d{1,16} \d{1,16}$/.test(after)) throw invalidCursor();
    const [at, position] = after.split(' ').map(Number);
    return query
      .where(sql<boolean>`at >= ${request.from ?? 0} and (at, position) < (${at}, ${position})`)
      .orderBy(sql`at desc, position desc`)
      .limit(limit)
      .execute();
  };
  const newest = `${Math.max(0, request.to ?? Number.MAX_SAFE_INTEGER)} 0`;
  return paged<Item, string>(request, newest, ({ at, position }) => `${at} ${position}`, fetch);
}

/** A filter without the criteria that were left out, for Kysely's `and`. */
export function given<Filter extends object>(filter: Filter): Filter {
  return Object.fromEntries(Object.entries(filter).filter(([, value]) => value !== undefined)) as Filter;
}

/** One page of a collection that is held in memory, in the order of its ids. */
export function pagedById<Item extends { readonly id: string }>(
  request: PageRequest,
  all: Iterable<Item>,
): Promise<Page<Item>> {
  return paged<Item, string>(
    request,
    '',
    ({ id }) => id,
    (after, limit) =>
      [...all]
        .filter(({ id }) => id > after)
        .sort((a, b) => (a.id < b.id ? -1 : 1))
        .slice(0, limit),
  );
}

export function mapPage<From, To>({ items, nextCursor }: Page<From>, map: (item: From) => To): Page<To> {
  return { items: items.map(map), nextCursor };
}

function encodeCursor(key: string | number): string {
  return Buffer.from(`after:${key}`).toString('base64url');
}

function decodeCursor<Key extends string | number>(cursor: string, like: Key): Key {
  const numeric = typeof like === 'number';
  const key = (numeric ? /^after:(\d{1,16})$/ : /^after:(\P{Cc}+)$/u).exec(
    Buffer.from(cursor, 'base64url').toString(),
  )?.[1];
  if (key === undefined) throw invalidCursor();
  return (numeric ? Number(key) : key) as Key;
}

export function invalidCursor(): Refusal {
  return new Refusal('invalid', 'invalid_cursor', 'The cursor is not one that this list gave out.');
}
