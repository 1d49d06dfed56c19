/** One value that differs. `before` is absent for what is added, and `after` for what is removed. */
export interface Change {
  /** The keys that lead to it. A key may itself hold a dot, as a node's path does. */
  readonly path: readonly string[];
  readonly before?: unknown;
  readonly after?: unknown;
}

function isRecord(value: unknown): value is Readonly<Record<string, unknown>> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** Deep equality of plain values, which ignores the order of keys and any key that is set to undefined. */
export function isSame(a: unknown, b: unknown): boolean {
  if (a === b) return true;
  if (Array.isArray(a))
    return Array.isArray(b) && a.length === b.length && a.every((member, index) => isSame(member, b[index]));
  if (!isRecord(a) || !isRecord(b)) return false;
  for (const key in a) if (!isSame(a[key], b[key])) return false;
  for (const key in b) if (a[key] === undefined && b[key] !== undefined) return false;
  return true;
}

/** The values that differ between two documents. A list is compared as one value. */
export function diff(before: unknown, after: unknown, path: readonly string[] = []): Change[] {
  if (!isRecord(before) || !isRecord(after)) return isSame(before, after) ? [] : [{ path, before, after }];
  const own = (record: typeof before, key: string): unknown => (Object.hasOwn(record, key) ? record[key] : undefined);
  return Object.keys({ ...before, ...after }).flatMap((key) => diff(own(before, key), own(after, key), [...path, key]));
}
