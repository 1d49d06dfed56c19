import { spansOf } from './tagged-tokens.js';

function found(text: string, tagged: string) {
  const tokens = tagged.split(' ').map((token) => ({ word: token.split('/')[0]!, entity: token.split('/')[1] ?? 'O' }));
  return spansOf(text, tokens).map(({ type, start, end }) => `${type} ${text.slice(start, end)}`);
}

it('places a name at the occurrence that was tagged, whole', () => {
  const text = 'will 😀 Will Álvarez pay';
  expect(found(text, 'will [UNK] will/B-PER al/I-PER ##var ##ez pay')).toEqual(['PERSON Will Álvarez']);
});

it('joins Chinese characters', () => {
  expect(found('请李晓梅去杭州', '请 李/B-PER 晓/I-PER 梅/I-PER 去 杭/B-LOC 州/I-LOC')).toEqual([
    'PERSON 李晓梅',
    'ADDRESS 杭州',
  ]);
});
