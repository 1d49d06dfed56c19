import { createHmac, randomBytes } from 'node:crypto';
import { type Range, Squeezed } from '#access/detector';
import type { Finding } from '../domain/findings.js';
import { numbersWrittenIn } from './numbers.js';
import { type GivenValue, piecesOf } from './pieces.js';

const PRINT_CHARACTERS = 12;
const HINT_BITS = 20;

/** All that is kept of one field's values. */
export interface Prints {
  readonly source: string;
  readonly level: number;
  /** Each phrase's length, hint and fingerprint. */
  readonly phrases: readonly (readonly [number, number, string])[];
  readonly numbers: readonly string[];
}

export interface RestrictedValues {
  /** The field, or the orchestrator's name for where the values came from. */
  readonly source: string;
  readonly level: number;
  readonly values: readonly GivenValue[];
}

export const newFingerprintKey = (): string => randomBytes(32).toString('base64');

/** Makes and finds fingerprints under one task's key. */
export class Fingerprinter {
  private readonly multiplier: number;

  constructor(readonly key: string) {
    this.multiplier = Buffer.from(this.print('multiplier', ''), 'base64url').readInt32BE() | 1;
  }

  print(kind: string, text: string): string {
    return createHmac('sha256', this.key).update(`${kind} ${text}`).digest('base64url').slice(0, PRINT_CHARACTERS);
  }

  printsOf({ source, level, values }: RestrictedValues): Prints {
    const { phrases, numbers } = piecesOf(values);
    const hintOf = (phrase: string): number => {
      let hash = 0;
      for (let at = 0; at < phrase.length; at++) hash = this.roll(hash, phrase.charCodeAt(at));
      return hash >>> (32 - HINT_BITS);
    };
    return {
      source,
      level,
      phrases: [...phrases].map((phrase) => [phrase.length, hintOf(phrase), this.print('phrase', phrase)]),
      numbers: [...numbers].map((number) => this.print('number', number)),
    };
  }

  find(text: string, all: readonly Prints[]): Finding[] {
    const owners = new Map<string, Prints>();
    const hints = new Set<number>();
    let longest = 0;
    for (const prints of all.toSorted((a, b) => a.level - b.level)) {
      for (const print of prints.numbers) owners.set(print, prints);
      for (const [length, hint, print] of prints.phrases) {
        owners.set(print, prints);
        hints.add((length << HINT_BITS) | hint);
        longest = Math.max(longest, length);
      }
    }
    const findings: Finding[] = [];
    const check = (kind: string, piece: string, range: Range | undefined): void => {
      const owner = range && owners.get(this.print(kind, piece));
      if (owner) findings.push({ type: 'TASK_VALUE', level: owner.level, source: owner.source, ...range });
    };
    for (const squeezed of Squeezed.readingsOf(text)) {
      for (const word of squeezed.words) {
        const most = Math.min(longest, squeezed.text.length - word.at);
        for (let length = 1, hash = 0; length <= most; length++) {
          hash = this.roll(hash, squeezed.text.charCodeAt(word.at + length - 1));
          if (hints.has((length << HINT_BITS) | (hash >>> (32 - HINT_BITS))))
            check('phrase', squeezed.text.slice(word.at, word.at + length), squeezed.rangeFrom(word, length));
        }
      }
      for (const number of numbersWrittenIn(squeezed.folded.text))
        check('number', number.value, squeezed.folded.inOriginal(number));
    }
    return findings;
  }

  /** A cheap keyed hash, whose top bits spare an HMAC for nearly every place in a text. */
  private roll(hash: number, unit: number): number {
    return Math.imul(hash + unit, this.multiplier);
  }
}
