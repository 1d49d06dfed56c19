import fc from 'fast-check';
import { formatMoney, isCurrency, toDecimal, toMinor } from './index.js';

it.each([
  ['19.9', 'CNY', 1990],
  ['19.900', 'CNY', 1990],
  ['-0.00', 'CNY', 0],
  ['500.00', 'JPY', 500],
  ['1.234', 'KWD', 1234],
  ['19.999', 'CNY', undefined],
  ['1.5', 'JPY', undefined],
  ['4.2E+27', 'CNY', undefined],
  ['90071992547409.93', 'CNY', undefined],
])('reads %s %s as %s minor units', (decimal, currency, minor) => {
  expect(toMinor(decimal, currency)).toBe(minor);
});

it('reads back every amount that it writes', () => {
  fc.assert(
    fc.property(fc.maxSafeInteger(), fc.constantFrom('CNY', 'JPY', 'KWD'), (amountMinor, currency) => {
      expect(toMinor(toDecimal({ amountMinor, currency }), currency)).toBe(amountMinor);
    }),
    { seed: 1 },
  );
});

it('formats amounts for people', () => {
  expect(formatMoney({ amountMinor: 199_000, currency: 'CNY' })).toBe('CNY 1,990.00');
  expect(formatMoney({ amountMinor: 5, currency: 'USD' })).toBe('USD 0.05');
  expect(formatMoney({ amountMinor: 1_234_567, currency: 'JPY' })).toBe('JPY 1,234,567');
});

it('knows only currencies that a merchant can be paid in', () => {
  expect(['CNY', 'XOF', 'cny', 'RMB', 'XXX', 'XAU'].map(isCurrency)).toEqual([true, true, false, false, false, false]);
});
