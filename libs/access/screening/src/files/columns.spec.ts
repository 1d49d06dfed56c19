import { columnsOfText } from './columns.js';

it('names columns by their header', async () => {
  const { columns } = await columnsOfText('city,mobile\n杭州,13912340987\n');
  expect([...columns]).toEqual([
    ['city', { text: 'city: 杭州' }],
    ['mobile', { text: 'mobile: 13912340987' }],
  ]);
});

it('numbers the columns of a file without a header, and reads its first row as data', async () => {
  const { columns } = await columnsOfText('杭州,13912340987\n苏州,\n');
  expect([...columns]).toEqual([
    ['(1)', { text: ': 杭州\n: 苏州' }],
    ['(2)', { text: ': 13912340987' }],
  ]);
});
