import { AmountNotation, showScaled } from './amounts.js';
import { TimeNotation } from './times.js';

describe('amounts', () => {
  it.each([
    ['1234.5', '1234.50'],
    ['-0.07', '-0.07'],
    ['9999999999.99', '9999999999.99'],
    ['1,234.50', '1234.50'],
    ['1.234,50', '1234.50'],
    ['1\u202F234,50', '1234.50'],
    ['1’234.50', '1234.50'],
    ['12,34,567.00', '1234567.00'],
    ['1.234.567', '1234567.00'],
    ['0,125', '0.125'],
    ['.5', '0.50'],
    ['(23.75)', '-23.75'],
    ['23.75-', '-23.75'],
    ['−23.75', '-23.75'],
    ['-$23.75', '-23.75'],
    ['１９.９０元', '19.90'],
    ['6.5E-01', '0.65'],
    ['-1.2E+03', '-1200.00'],
    ['99.04999999999998', '99.05'],
    ['0.30000000000000004', '0.30'],
  ])('reads %s', (text, expected) => {
    expect(showScaled(new AmountNotation().read(text).scaled)).toBe(expected);
  });

  it.each(['n/a', 'NaN', '#VALUE!', '--1', '(-1)', '-1-', '1,23,4', '1.2.3', '12 34', '1$2', '0x10', '0.123456'])(
    'refuses %s',
    (text) => {
      expect(() => new AmountNotation().read(text)).toThrow(/not an amount|decimals/);
    },
  );

  it('accepts both decimal marks in a file until a value depends on which it is', () => {
    const notation = new AmountNotation();
    expect(['1,50', '2.50'].map((text) => showScaled(notation.read(text).scaled))).toEqual(['1.50', '2.50']);
    expect(() => notation.read('1,234')).toThrow('conflicts with the decimal mark');
  });

  it('reads 1,234 only once the decimal mark is known', () => {
    const notation = new AmountNotation();
    expect(() => notation.read('1,234')).toThrow('--decimal-mark');
    notation.read('0.50');
    expect(showScaled(notation.read('1,234').scaled)).toBe('1234.00');
    expect(() => notation.read('0,50')).toThrow('conflicts with the decimal mark');
    expect(showScaled(new AmountNotation(',').read('1,234').scaled)).toBe('1.234');
  });
});

describe('times', () => {
  const warn = jest.fn();
  const read = (text: string, zone = 'UTC+8') =>
    new Date(new TimeNotation(zone, undefined, warn).read(text)).toISOString();

  it.each([
    '2025-01-31 14:05:00',
    '2025-01-31T06:05:00Z',
    '2025-01-31 06:05:00 UTC',
    '2025-01-31T01:35:00.000-04:30',
    '2025/1/31 14:05',
    '2025年1月31日 下午2:05',
    '2025-01-31 14：05：00',
    '31/01/2025 14:05',
    '31.01.25 14:05',
    '1/31/25 2:05 PM',
    '31 Jan 2025 14:05:00',
    'January 31, 2025, 2:05 pm',
    '20250131140500',
    '45688.5868055556',
    '1738303500',
  ])('reads %s', (text) => {
    expect(read(text)).toBe('2025-01-31T06:05:00.000Z');
  });

  it.each([
    '2025-02-29 10:00:00',
    '2025-01-31 24:00:00',
    '0025-01-31',
    '1/31/2025 13:05 PM',
    '05:00.0',
    '####',
    '2025-01-31 14:05 CST',
  ])('refuses %s', (text) => {
    expect(() => read(text)).toThrow('not a date and time');
  });

  it.each(['01/02/2025 10:00', '25/01/24 10:00'])('asks for the order of %s', (text) => {
    expect(() => read(text)).toThrow('--date-order');
  });

  it('refuses a month-first date once it has read 01/02 as day-first', () => {
    const notation = new TimeNotation('UTC', undefined, warn);
    notation.read('13/02/2025 10:00');
    expect(notation.read('01/02/2025 10:00')).toBe(Date.UTC(2025, 1, 1, 10));
    expect(() => notation.read('02/14/2025 10:00')).toThrow('conflicts with the order of day and month');
  });

  it('follows daylight saving', () => {
    expect(read('2025-03-30 01:59:59', 'Europe/Zurich')).toBe('2025-03-30T00:59:59.000Z');
    expect(read('2025-03-30 03:00:00', 'Europe/Zurich')).toBe('2025-03-30T01:00:00.000Z');
    expect(() => read('2025-03-30 02:30:00', 'Europe/Zurich')).toThrow('never happened');
    expect(read('2025-10-26 02:30:00', 'Europe/Zurich')).toBe('2025-10-26T00:30:00.000Z');
    expect(warn).toHaveBeenLastCalledWith('time_repeated', expect.any(String));
  });
});
