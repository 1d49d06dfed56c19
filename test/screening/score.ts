import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Span as Typed } from '#access/detector';

type Span = Typed<string>;

export interface Case {
  text: string;
  lang: string;
  spans: Span[];
  /** The types that the case was labelled for. */
  only?: string[];
}

export function piiCorpus() {
  if (!process.env.CORPORA_DIR) throw new Error('Set CORPORA_DIR to the folder that holds pii.jsonl.');
  const lines = readFileSync(join(process.env.CORPORA_DIR, 'pii.jsonl'), 'utf8').trim().split('\n');
  return lines.map((line) => JSON.parse(line) as Case);
}

const overlaps = (a: Span) => (b: Span) => a.type === b.type && a.start < b.end && b.start < a.end;

/** A hit is an overlap of the same type. `found` has the spans of each case. */
export function score(cases: Case[], found: Span[][], types: readonly string[]) {
  const missed: string[] = [];
  const invented: string[] = [];
  let [labelled, reported] = [0, 0];
  cases.forEach(({ text, spans, only = types }, index) => {
    const counts = ({ type }: Span) => types.includes(type) && only.includes(type);
    const show = ({ type, start, end }: Span) => `${type} ${text.slice(start, end)} in ${text}`;
    const [expected, actual] = [spans.filter(counts), found[index]!.filter(counts)];
    labelled += expected.length;
    reported += actual.length;
    missed.push(...expected.filter((span) => !actual.some(overlaps(span))).map(show));
    invented.push(...actual.filter((span) => !expected.some(overlaps(span))).map(show));
  });
  return {
    labelled,
    missed,
    invented,
    precision: 1 - invented.length / reported,
    recall: 1 - missed.length / labelled,
  };
}
