export { numbersIn } from './numbers.js';
export { GRAMMAR_VERSION, readAmount } from './read-amount.js';
export { statedMinor, type Mention, type Reading, type Stated } from './reading.js';
