import type { Stated } from '#core/amounts';
import { type Clause, wordsIn } from './clauses.js';
import { amended, type OpenPurchase, purchaseOf } from './purchase.js';
import { has, is, type Word } from './words.js';

/** One purchase, or one at each of several merchants. */
export interface Basket {
  readonly purchases: readonly OpenPurchase[];
  /** With several purchases: what the words say that they cost together. */
  readonly together?: Stated;
}

export function basketWith(purchase: OpenPurchase = {}): Basket {
  return { purchases: [purchase] };
}

export function statesTotal({ purchases }: Basket): boolean {
  return purchases.some(({ total }) => total);
}

/** The clauses cut at each "and" or "or". */
function segmentsOf(clauses: readonly Clause[]): Clause[] {
  return clauses.flatMap(({ words, ending }) => {
    const segments: Word[][] = [[]];
    for (const [index, word] of words.entries()) {
      const [before, after] = [words[index - 1], words[index + 1]];
      const isInFigure = is(before, 'number') && is(after, 'number');
      if (is(word, 'and', 'which') && !is(word, 'adjust') && !is(after, 'fee') && !isInFigure) segments.push([]);
      else segments.at(-1)?.push(word);
    }
    return segments.map((segment) => ({ words: segment, ending }));
  });
}

/** Divides the clauses so that each group has one segment that `isHead`, such as one merchant or one price. */
export function groupsOf(clauses: readonly Clause[], isHead: (words: readonly Word[]) => boolean): Clause[][] {
  const groups: Clause[][] = [];
  let hasHead = false;
  for (const segment of segmentsOf(clauses)) {
    const starts = isHead(segment.words);
    if (groups.length === 0 || (starts && hasHead)) groups.push([]);
    groups.at(-1)?.push(segment);
    hasHead ||= starts;
  }
  return groups;
}

/** Several purchases only where each merchant has goods of its own: "a latte from A and a cake from B". */
export function basketOf(clauses: readonly Clause[], isShownTotal = false): Basket {
  const isSum = ({ words }: Clause): boolean => has(words, 'total') && !has(words, 'merchant');
  const items = clauses.filter((clause) => !isSum(clause));
  const groups = has(wordsIn(clauses), 'correction', 'which') ? [] : groupsOf(items, (words) => has(words, 'merchant'));
  const purchases = groups.length > 1 ? groups.map((group) => purchaseOf(group, isShownTotal)) : [];
  const payees = purchases.flatMap((purchase) => purchase.payees ?? []);
  if (purchases.length === 0 || new Set(payees).size < Math.max(payees.length, purchases.length))
    return basketWith(purchaseOf(clauses, isShownTotal));
  return { purchases, together: purchaseOf(clauses.filter(isSum)).total };
}

/** Each later basket amends the one before it. */
export function overlaid(first: Basket, ...later: readonly Basket[]): Basket {
  return later.reduce((earlier, next) => {
    const [[only, another], [change, second]] = [earlier.purchases, next.purchases];
    if (!change || second) return next;
    if (only && !another) return basketWith(amended(only, change));
    return change.payees ? next : { ...earlier, together: change.total ?? earlier.together };
  }, first);
}
