import { format } from './decimal.js';
import { normalise } from './normalise.js';
import { tokenise } from './tokenise.js';

/** Every number in the text, money or not, as a decimal without trailing zeros: `1.2 million`, `一百二十万`. */
export function numbersIn(text: string): string[] {
  return tokenise(normalise(text))
    .filter(({ kind }) => kind === 'number')
    .map(({ value }) => format(value, 0));
}
