import { findTerms } from './terms.js';

it('finds terms whatever their case, width and spacing, but not inside other words', () => {
  const lists = { projects: { level: 3, terms: ['Blue Falcon', '天河计划', 'Ares'] } };
  const text = 'BLUE-falcon, ｂｌｕｅｆａｌｃｏｎ shares; 关于天 河\u200b计划的Ares进展';
  expect(findTerms(text, lists).map(({ start, end }) => text.slice(start, end))).toEqual([
    'BLUE-falcon',
    'ｂｌｕｅｆａｌｃｏｎ',
    '天 河\u200b计划',
    'Ares',
  ]);
});
