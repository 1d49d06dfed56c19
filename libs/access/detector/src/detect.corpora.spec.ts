import { piiCorpus, score } from '../../../../test/screening/score.js';
import { PATTERN_TYPES } from './spans.js';
import { detect } from './detect.js';

const fullWidth = (text: string) =>
  text.replace(/[!-~]/g, (plain) => String.fromCharCode(plain.charCodeAt(0) + 0xfee0));

it.each([
  ['as it is', (text: string) => text],
  ['in full-width characters', fullWidth],
])('finds what the public corpus labels, and nothing else, %s', (_, rewrite) => {
  const cases = piiCorpus();
  const found = cases.map(({ text }) => detect(rewrite(text)));
  const { labelled, missed, invented } = score(cases, found, PATTERN_TYPES);
  expect(labelled).toBeGreaterThan(400);
  expect({ missed, invented }).toEqual({ missed: [], invented: [] });
});
