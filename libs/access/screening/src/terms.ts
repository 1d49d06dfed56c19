import { Squeezed } from '#access/detector';
import type { Finding } from './domain/findings.js';
import type { ScreeningPolicy } from './domain/policy.js';

export const MIN_TERM_LENGTH = 2;

interface Branch {
  readonly next: Map<number, Branch>;
  list?: { readonly source: string; readonly level: number };
}

export function compileTerms({ termLists }: Pick<ScreeningPolicy, 'termLists'>): Branch {
  const root: Branch = { next: new Map() };
  for (const [source, { level, terms }] of Object.entries(termLists)) {
    for (const term of terms) {
      const { text } = new Squeezed(term);
      let branch = root;
      for (let at = 0; at < text.length; at++) {
        const child = branch.next.get(text.charCodeAt(at)) ?? { next: new Map<number, Branch>() };
        branch.next.set(text.charCodeAt(at), child);
        branch = child;
      }
      if (level >= (branch.list?.level ?? 0)) branch.list = { source, level };
    }
  }
  return root;
}

/** The cost depends on the text and on the longest term, and not on how many terms there are. */
export function findTerms(original: string, root: Branch): Finding[] {
  if (root.next.size === 0) return [];
  const findings = new Map<string, Finding>();
  for (const squeezed of Squeezed.readingsOf(original))
    for (const word of squeezed.words) {
      let branch: Branch | undefined = root;
      for (let length = 1; branch; length++) {
        branch = branch.next.get(squeezed.text.charCodeAt(word.at + length - 1));
        const range = branch?.list && squeezed.rangeFrom(word, length);
        if (range && branch?.list)
          findings.set(`${range.start} ${range.end}`, { type: 'TERM', ...branch.list, ...range });
      }
    }
  return [...findings.values()];
}

export function isFindableTerm(term: string): boolean {
  return new Squeezed(term).text.length >= MIN_TERM_LENGTH;
}
