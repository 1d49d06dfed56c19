import { textCell } from './export-formats.js';

it.each([
  ...['=1+1', '+1', '-1', '@SUM(A1)', ' =1', '\t1', '＝1', "'quoted"],
  ...['007', '2027010122001000000000000001', '1E5', '1-2', '1122.10', '12:30', '5%', '$5', '(5)', '1pm'],
  ...['TRUE', '#N/A', 'MAR1', '1-Dec'],
])('keeps a spreadsheet from running or converting %j', (text) => {
  expect(textCell(text)).toBe(`"'${text}"`);
});

it.each(['video', '应付账款', '1122', '1122.01', 'pay_1', 'market', 'may', '7-eleven'])(
  'leaves %j as it is',
  (text) => {
    expect(textCell(text)).toBe(`"${text}"`);
  },
);

it('keeps quotes, commas and line breaks inside the cell', () => {
  expect(textCell('a","=1\nb')).toBe('"a"",""=1\nb"');
});
