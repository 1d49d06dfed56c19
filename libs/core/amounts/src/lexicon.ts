import { ENGLISH_NUMERALS } from './english-numerals.js';
import { isLetter } from './normalise.js';
import { words, type Kind, type Meaning } from './token.js';
import { UNITS } from './units.js';
import { ENGLISH_CUES, ENGLISH_MEASURES, ENGLISH_RECURRING } from './vocabulary-en.js';
import { CHINESE_CLASSIFIERS, CHINESE_CUES, CHINESE_MEASURES, CHINESE_RECURRING } from './vocabulary-zh.js';

export interface LexiconEntry {
  readonly text: string;
  readonly meaning: Meaning;
}

interface Node {
  entry: LexiconEntry | undefined;
  next: Map<number, Node> | undefined;
}

const root: Node = { entry: undefined, next: undefined };

function add(text: string, meaning: Meaning): void {
  let node = root;
  for (let i = 0; i < text.length; i++) {
    node.next ??= new Map();
    const child = node.next.get(text.charCodeAt(i)) ?? { entry: undefined, next: undefined };
    node.next.set(text.charCodeAt(i), child);
    node = child;
  }
  if (node.entry) throw new Error(`"${text}" is listed as both ${node.entry.meaning.kind} and ${meaning.kind}`);
  node.entry = { text, meaning: { value: 0n, unit: undefined, measure: '', ...meaning } };
}

for (const [kind, line] of [...Object.entries(CHINESE_CUES), ...Object.entries(ENGLISH_CUES)]) {
  for (const word of words(line)) add(word, { kind: kind as Kind });
}
for (const [kind, table] of [
  ['measure', CHINESE_MEASURES],
  ['measure', ENGLISH_MEASURES],
  ['recurring', CHINESE_RECURRING],
  ['recurring', ENGLISH_RECURRING],
] as const) {
  for (const [measure, line] of Object.entries(table)) for (const word of words(line)) add(word, { kind, measure });
}
for (const word of words(CHINESE_CLASSIFIERS)) add(word, { kind: 'measure', measure: word });
for (const [word, unit] of UNITS) add(word, { kind: 'unit', unit });
for (const [word, meaning] of ENGLISH_NUMERALS) add(word, meaning);

/** The longest known word or phrase at `start` that does not end inside a Latin word. */
export function lookUp(text: string, start: number): LexiconEntry | undefined {
  let found: LexiconEntry | undefined;
  let node: Node | undefined = root;
  for (let i = start; i < text.length; i++) {
    const code = text.charCodeAt(i);
    node = node.next?.get(code);
    if (!node) break;
    if (node.entry && !(isLetter(code) && i + 1 < text.length && isLetter(text.charCodeAt(i + 1)))) found = node.entry;
  }
  return found;
}
