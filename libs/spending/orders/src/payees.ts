import type { Clause } from './clauses.js';
import { has, is, type Word } from './words.js';

interface Naming {
  /** The merchants that go by the name. */
  readonly ids: readonly string[];
  readonly isRefused: boolean;
  readonly before: Word | undefined;
}

function namingsIn(clauses: readonly Clause[]): Naming[] {
  return clauses.flatMap(({ words }) =>
    words.flatMap(({ merchantIds: ids }, index) => {
      if (!ids) return [];
      const lead = words.slice(Math.max(0, index - 3), index);
      // "A latte for my dad" is not paid to him, even if he is a payee for other things.
      if (has(words, 'goods') && is(words[index], 'person')) return [];
      return { ids, isRefused: has(lead, 'not', 'cancel') && !has(lead, 'detail'), before: lead.at(-1) };
    }),
  );
}

/** The merchants that the words turn down: "not Uber", 不要瑞幸. */
export function refusedMerchants(clauses: readonly Clause[]): string[] {
  return namingsIn(clauses).flatMap(({ ids, isRefused }) => (isRefused ? ids : []));
}

/**
 * Undefined when no merchant is named, and empty when the payee cannot be told. Of two merchants, the payee is the
 * seller ("a Netflix card from Amazon"), or the one that is no destination or recipient ("an Uber to Blue Bottle").
 */
export function payeesIn(clauses: readonly Clause[]): readonly string[] | undefined {
  const named = namingsIn(clauses).filter(({ isRefused }) => !isRefused);
  const sellers = named.filter(({ before }) => is(before, 'seller'));
  const others = named.filter(
    ({ before }) => !is(before, 'towards', 'and') && before?.text !== 'for' && before?.text !== 'my',
  );
  return [sellers, others, named]
    .find((some) => some.length > 0)
    ?.map(({ ids }) => ids)
    .reduce((shared, ids) => shared.filter((id) => ids.includes(id)));
}
