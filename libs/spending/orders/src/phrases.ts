/** A number, a Latin word, an identifier, the ending of a contraction, or any other single character. */
const UNIT = /\d+(?:[.,:]\d+)+|[a-z\dà-ɏ]+|'(?:s|t|d|m|ll|re|ve)\b|\S/gu;

export interface Unit {
  readonly text: string;
  readonly start: number;
}

/** Splits normalised text into the pieces that phrases are made of, so that no match ends inside a Latin word. */
export function unitsOf(text: string): Unit[] {
  return Array.from(text.matchAll(UNIT), ({ 0: unit, index }) => ({ text: unit, start: index }));
}

interface Node<Value> {
  values?: Set<Value>;
  next?: Map<string, Node<Value>>;
}

export interface Match<Value> {
  readonly values: ReadonlySet<Value>;
  /** How many units the phrase spans. */
  readonly length: number;
}

/** Phrases with their values. Finding one takes the same time however many there are. */
export class Phrases<Value> {
  private readonly root: Node<Value> = {};

  /** The values of the phrase, for the caller to add to or delete from. */
  entry(phrase: string): Set<Value> {
    let node = this.root;
    for (const { text } of unitsOf(phrase)) {
      node.next ??= new Map();
      const child = node.next.get(text) ?? {};
      node.next.set(text, child);
      node = child;
    }
    return (node.values ??= new Set());
  }

  longestAt(units: readonly Unit[], start: number): Match<Value> | undefined {
    let found: Match<Value> | undefined;
    let node: Node<Value> | undefined = this.root;
    for (let index = start; node && index < units.length; index++) {
      node = node.next?.get(units[index]?.text ?? '');
      if (node?.values?.size) found = { values: node.values, length: index + 1 - start };
    }
    return found;
  }
}
