import { readAmount, type Stated, sumOf } from '#amounts';
import { type Clause, hasPrice, textOf } from './clauses.js';
import { wordsIn } from './message.js';
import { has, is, isAny, isUnknown, WARES, type Word } from './words.js';

/** What is to be paid to one payee. */
export interface Purchase {
  /** The merchants that go by the name that was said. Empty when the words name a payee who cannot be told. */
  readonly payees?: readonly string[];
  readonly total?: Stated;
  /** The total is the assistant's figure, which the user accepted. */
  readonly isShownTotal?: boolean;
  /** With no total: the prices that were named. A payment of any other amount may not be what was meant. */
  readonly prices: readonly Stated[];
  /** The prices of the several things that the total is the sum of. */
  readonly parts?: readonly Stated[];
  /** Fees and tips that were accepted after the total, and come on top of it. */
  readonly fees?: readonly Stated[];
  readonly quantity?: number;
  /** However many things there are, they are one payment. */
  readonly isTogether?: boolean;
  /** The total is the price of each, to be multiplied by the quantity. */
  readonly isEach?: boolean;
}

export const UNSPECIFIED: Purchase = { prices: [] };

function isRefused(words: readonly Word[], index: number): boolean {
  return (
    has(words.slice(Math.max(0, index - 3), index), 'not', 'cancel') &&
    !has(words.slice(Math.max(0, index - 3), index), 'detail')
  );
}

/** The merchants that the words turn down: "not Uber", 不要瑞幸. */
export function refusedMerchants(clauses: readonly Clause[]): string[] {
  return clauses.flatMap(({ words }) =>
    words.flatMap(({ merchantIds = [] }, index) => (isRefused(words, index) ? merchantIds : [])),
  );
}

/** Undefined when no merchant is named. Of two, as in "a Netflix card from Amazon", the seller is the payee. */
export function payeesIn(clauses: readonly Clause[]): readonly string[] | undefined {
  const named = clauses.flatMap(({ words }) =>
    words.flatMap(({ merchantIds }, index) =>
      merchantIds && !isRefused(words, index)
        ? {
            ids: merchantIds,
            isSeller: is(words[index - 1], 'seller'),
            isGoal: /^(to|去|到)$/.test(words[index - 1]?.text ?? ''),
          }
        : [],
    ),
  );
  const candidates = [named.filter(({ isSeller }) => isSeller), named.filter(({ isGoal }) => !isGoal), named].find(
    (some) => some.length > 0,
  );
  return candidates?.map(({ ids }) => ids).reduce((shared, ids) => shared.filter((id) => ids.includes(id)));
}

export function purchaseOf(clauses: readonly Clause[], isShownTotal = false): Purchase {
  return { ...pricedPurchase(clauses, isShownTotal), isTogether: has(wordsIn(clauses), 'together') };
}

function pricedPurchase(clauses: readonly Clause[], isShownTotal: boolean): Purchase {
  const payees = payeesIn(clauses);
  if (!has(wordsIn(clauses), 'number', 'currency')) return { payees, prices: [] };
  const text = clauses.map(({ words }) => textOf(words)).join(', ');
  const { total, prices, quantity } = readAmount(text, { isOrder: true });
  const named = prices.filter(({ role, isFee }) => !isFee && (role === 'wanted' || role === 'vague'));
  const fees = prices.filter(({ role, isFee }) => isFee && role === 'wanted');
  // "Pay the $5 delivery fee" has a total. "$5 shipping is fine" adds to one.
  const paysFee = clauses.some(({ words }) => has(words, 'pay', 'send') && hasPrice(words));
  if (named.length === 0 && fees.length > 0 && !paysFee)
    return { payees, prices: [], fees, quantity: quantity ?? undefined };
  const [only] = named;
  const isSingle = only?.role === 'wanted' && only.isSure && prices.every(({ value }) => value === only.value);
  // The assistant's sentences say more around a price than the amount grammar follows, and a price for each awaits its count.
  const isPlain =
    isSingle && !has(wordsIn(clauses), 'share') && (only.isPerUnit || (isShownTotal && quantity === null));
  if (!total && isPlain)
    return { payees, total: only, isShownTotal, prices: [], quantity: quantity ?? undefined, isEach: only.isPerUnit };
  if (!total) return { payees, prices: named, quantity: quantity ?? undefined };
  const parts = named.filter(({ value, isPerUnit }) => value !== total.value && !isPerUnit);
  return {
    payees,
    total,
    isShownTotal,
    prices: [],
    parts: parts.length > 1 ? parts : undefined,
    quantity: quantity ?? undefined,
  };
}

/** The purchase with its count and its later fees worked into the total. */
export function settled({ fees, isEach, isTogether, ...purchase }: Purchase): Purchase {
  const { total, quantity = 1 } = purchase;
  const sum = total && sumOf(total, isEach ? quantity : 1, fees);
  return {
    ...purchase,
    total: sum,
    prices: total && !sum ? [total, ...(fees ?? [])] : purchase.prices,
    quantity: isTogether ? undefined : purchase.quantity,
  };
}

/** The clauses cut at each "and" or "or". */
function segmentsOf(clauses: readonly Clause[]): Clause[] {
  return clauses.flatMap(({ words, ending }) => {
    const segments: Word[][] = [[]];
    for (const [index, word] of words.entries()) {
      const joins = is(word, 'and', 'which') && !is(word, 'adjust') && !is(words[index + 1], 'fee');
      if (joins && !(is(words[index - 1], 'number') && is(words[index + 1], 'number'))) segments.push([]);
      else segments.at(-1)?.push(word);
    }
    return segments.map((segment) => ({ words: segment, ending }));
  });
}

/** Gathers segments into groups, starting a new one at each segment that `starts` one when the last already has such. */
function groupsOf(clauses: readonly Clause[], starts: (words: readonly Word[]) => boolean): Clause[][] {
  const groups: Clause[][] = [];
  for (const segment of segmentsOf(clauses)) {
    const last = groups.at(-1);
    if (!last || (starts(segment.words) && last.some(({ words }) => starts(words)))) groups.push([segment]);
    else last.push(segment);
  }
  return groups;
}

export interface Basket {
  readonly purchases: readonly Purchase[];
  /** With several purchases: what the words say that they cost together. */
  readonly together?: Stated;
}

/** One purchase, or one for each merchant where each has goods of its own: "a latte from A and a cake from B". */
export function basketOf(clauses: readonly Clause[], isShownTotal = false): Basket {
  const isSum = ({ words }: Clause): boolean => has(words, 'total') && !has(words, 'merchant');
  const groups = groupsOf(
    clauses.filter((clause) => !isSum(clause)),
    (words) => has(words, 'merchant'),
  );
  const isCart = groups.length > 1 && !has(wordsIn(clauses), 'correction', 'which');
  const purchases = isCart ? groups.map((group) => purchaseOf(group, isShownTotal)) : [];
  const payees = purchases.flatMap((purchase) => purchase.payees ?? []);
  if (!isCart || new Set(payees).size < Math.max(payees.length, groups.length))
    return { purchases: [purchaseOf(clauses, isShownTotal)] };
  return { purchases, together: purchaseOf(clauses.filter(isSum)).total };
}

const ORDINALS = [/^(first|former|top|第一|头一个|前面|前者|1$)/, /^(second|middle|第二|中间|2$)/, /^(third|第三|3$)/];

/** Of the priced options that the assistant listed, the one that the answer picks. */
export function pickedOption(listed: readonly Clause[], answer: readonly Word[]): Purchase | undefined {
  const groups = groupsOf(listed, hasPrice);
  const options = groups.map((group) => ({
    words: wordsIn(group),
    purchase: purchaseOf(
      group.filter(({ words }) => hasPrice(words)),
      true,
    ),
  }));
  const values = options.map(({ purchase }) => Number(purchase.total?.value));
  if (options.length < 2 || values.some(Number.isNaN)) return undefined;
  const says = (pattern: RegExp): boolean => answer.some(({ text }) => pattern.test(text));
  if (says(/cheap|便宜|generic|smaller|小的|短的/)) return options[values.indexOf(Math.min(...values))]?.purchase;
  if (says(/expensive|pricier|贵|bigger|larger|大的|长的/))
    return options[values.indexOf(Math.max(...values))]?.purchase;
  if (says(/^(last|latter|后面|最后|后者)$/)) return options.at(-1)?.purchase;
  const ordinal = ORDINALS.findIndex(says);
  if (ordinal >= 0) return options[ordinal]?.purchase;
  const naming = answer.filter((word) => isUnknown(word) || isAny(word, [...WARES, 'detail', 'merchant', 'measure']));
  const scores = options.map(
    ({ words }) => naming.filter(({ text }) => words.some((word) => word.text === text)).length,
  );
  const best = Math.max(...scores);
  return best > 0 && scores.indexOf(best) === scores.lastIndexOf(best)
    ? options[scores.indexOf(best)]?.purchase
    : undefined;
}
