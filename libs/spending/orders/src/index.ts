export { MerchantNames } from './merchant-names.js';
export type { Purchase } from './purchase.js';
export { type OrderReading, type OrderStatus, READER_VERSION, readOrder, type Turn } from './read-order.js';
