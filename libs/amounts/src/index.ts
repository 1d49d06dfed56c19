export { hasChinese, normalise } from './normalise.js';
export { numbersIn } from './numbers.js';
export { GRAMMAR_VERSION, readAmount, type ReadOptions } from './read-amount.js';
export { statedMinor, type Mention, type Reading, type Stated, type StatedPrice } from './reading.js';
export { pairs, words } from './token.js';
export { sumOf } from './sums.js';
