import { MAX_FIGURES, type Statement } from './clauses.js';
import { isWholeBelow } from './decimal.js';
import { Price } from './prices.js';
import type { StatedPrice } from './reading.js';
import type { Token } from './token.js';

/** The statement's prices or, when it has none, the figures that nothing explains: "netflix 15". */
export function possiblePrices(tokens: readonly Token[], { prices }: Statement): readonly Price[] {
  if (prices.length > 0) return prices;
  const possible: Price[] = [];
  for (const [index, token] of tokens.entries()) {
    if (token.likeness === 'none' && !isWholeBelow(token.value, 10n) && possible.length < MAX_FIGURES)
      possible.push(new Price(token, index));
  }
  return possible;
}

export function roleOf(price: Price, { prices }: Statement): StatedPrice['role'] {
  const isFormer = (other: Price): boolean => other.dated || other.rank === 'list';
  switch (price.role) {
    case 'negated':
      return 'refused';
    case 'included':
    case 'saving':
      return 'aside';
    case 'wanted': {
      const isReplaced =
        isFormer(price) &&
        prices.some((other) => other.role === 'wanted' && !other.isFee && other.link !== 'minus' && !isFormer(other));
      return isReplaced || price.link === 'minus' ? 'aside' : 'wanted';
    }
    default:
      return price.role;
  }
}
