import { format } from './decimal.js';
import { normalise } from './normalise.js';
import { tokenise } from './tokenise.js';

/** Every number in the text, money or not, as a decimal without trailing zeros: `1.2 million`, `一百二十万`. */
export function numbersIn(text: string): string[] {
  return tokenise(normalise(text))
    .filter(({ kind }) => kind === 'number')
    .map(({ text: written, value, topOfRange }) =>
      // As a price 七八 is seven or eight, but it also spells 78.
      topOfRange && written.length === 2 ? Array.from(written, numbersIn).join('') : format(value, 0),
    );
}
