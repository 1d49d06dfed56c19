import { Refusal } from '#core/refusal';
import type { PermissionTree } from './tree.js';

export const MAX_FIELDS_PER_ACCESS = 64;

/** The different fields that the nodes stand for. */
export function fieldsOf(nodes: readonly string[], tree: PermissionTree): string[] {
  const fields = new Set<string>();
  for (const node of new Set(nodes)) {
    for (const field of tree.fieldsUnder(node)) {
      if (fields.add(field).size > MAX_FIELDS_PER_ACCESS)
        throw new Refusal('unprocessable', 'too_many_fields', `A request may span ${MAX_FIELDS_PER_ACCESS} fields.`);
    }
  }
  return [...fields];
}
