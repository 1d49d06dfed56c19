export { MerchantNames } from './merchant-names.js';
export type { Purchase } from './purchase.js';
export { type OrderReading, READER_VERSION, readOrder, type Standing, type Turn } from './read-order.js';
