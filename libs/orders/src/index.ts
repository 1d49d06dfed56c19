export { type OrderReading, READER_VERSION, readOrder, type Standing, type Turn } from './conversation.js';
export { MerchantNames } from './merchant-names.js';
export type { Purchase } from './purchases.js';
