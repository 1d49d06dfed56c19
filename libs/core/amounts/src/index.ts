export { hasChinese, normalise } from './normalise.js';
export { numbersIn } from './numbers.js';
export { GRAMMAR_VERSION, readAmount } from './read-amount.js';
export { type Mention, type Reading, type Stated, statedMinor, type StatedPrice } from './reading.js';
export { sumOf } from './sums.js';
export { pairs, words } from './token.js';
