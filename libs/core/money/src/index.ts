export { CURRENCIES, isCurrency, minorDigits } from './currencies.js';
export { formatMoney, MAX_AMOUNT_MINOR, type Money, sameMoney, toDecimal, toMinor } from './money.js';
