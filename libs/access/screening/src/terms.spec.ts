import { compileTerms, findTerms } from './terms.js';

it('finds terms whatever their case, width and spacing, but not inside other words', () => {
  const termLists = { projects: { level: 3, terms: ['Blue Falcon', '天河计划', 'Ares'] } };
  const text = 'BLUE-falcon, ｂｌｕｅｆａｌｃｏｎ shares; 关于天 河\u200b计划的Ares进展';
  expect(findTerms(text, compileTerms({ termLists })).map(({ start, end }) => text.slice(start, end))).toEqual([
    'BLUE-falcon',
    'ｂｌｕｅｆａｌｃｏｎ',
    '天 河\u200b计划',
    'Ares',
  ]);
});

it('finds a term once in an identifier, after an escape, or in a URL', () => {
  const termLists = { projects: { level: 3, terms: ['Blue Falcon', '天河'] } };
  const text = String.raw`projectBlueFalconPlan "a\nblue falcon" ?q=%E5%A4%A9%E6%B2%B3 \u5929\u6cb3`;
  const terms = findTerms(text, compileTerms({ termLists })).map(({ start, end }) => text.slice(start, end));
  expect(terms).toEqual(['BlueFalcon', 'blue falcon', '%E5%A4%A9%E6%B2%B3', String.raw`\u5929\u6cb3`]);
});
