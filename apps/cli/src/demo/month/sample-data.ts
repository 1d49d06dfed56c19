/** Something that a merchant sells: its name, its price in fen, and how a user asks for it. */
export type Product = readonly [name: string, priceMinor: number, words: string];

export interface Shop {
  readonly id: string;
  readonly name: string;
  readonly category: string;
  readonly agentId: string;
  readonly products: readonly Product[];
}

export const USERS = Array.from({ length: 12 }, (_, index) => `u-${1001 + index}`);

export const STAFF = [
  ['finance', 'Accounts desk'],
  ['auditor', 'Internal audit'],
  ['admin', 'Platform team'],
  ['reviewer', 'Data stewards'],
] as const;

export const AGENTS = {
  errands: { name: 'Errands assistant', roles: ['personal_assistant'], model: 'cloud', vendor: 'example-cloud' },
  travel: { name: 'Travel planner', roles: ['personal_assistant'], model: 'cloud', vendor: 'example-cloud' },
  wellness: { name: 'Wellness coach', roles: ['health_assistant'], model: 'local' },
  research: { name: 'Document search', roles: ['knowledge_assistant'], model: 'local' },
};

const shop = (id: string, name: string, category: string, agentId: string, ...products: Product[]): Shop => ({
  id,
  name,
  category,
  agentId,
  products,
});

// prettier-ignore
export const SHOPS = {
  metro: shop('metro', 'City Metro', 'transport', 'errands',
    ['单程票', 400, '买张地铁票'], ['单程票', 600, '买张去机场的地铁票'], ['往返票', 800, '买张往返票']),
  coffee: shop('coffee', 'Corner Coffee', 'food', 'errands',
    ['美式', 990, '来杯美式'], ['拿铁', 1_800, '点一杯拿铁'], ['早餐套餐', 950, '订份早餐']),
  noodles: shop('noodles', 'Noodle House', 'food', 'errands',
    ['牛肉面', 2_800, '点一碗牛肉面'], ['双人套餐', 6_600, '点个双人套餐']),
  grocer: shop('grocer', 'Fresh Grocer', 'retail', 'errands',
    ['蔬菜水果', 8_640, '买这周的菜'], ['米面粮油', 13_250, '买点米和油'], ['牛奶', 5_990, '买箱牛奶']),
  books: shop('books', 'Paper Lane Books', 'retail', 'errands',
    ['小说', 4_500, '把这本小说买了吧'], ['工具书', 12_800, '买这本词典']),
  rail: shop('rail', 'Intercity Rail', 'travel', 'travel',
    ['二等座', 7_300, '订去杭州的火车票'], ['二等座', 16_200, '订去南京的火车票']),
  hotel: shop('hotel', 'Lakeside Hotel', 'travel', 'travel', ['大床房', 38_800, '订一晚湖边的酒店']),
};

/** As often as each comes up. */
export const HABITS: readonly Shop[] = (
  [
    ['metro', 9],
    ['coffee', 8],
    ['noodles', 4],
    ['grocer', 3],
    ['books', 1],
    ['rail', 2],
  ] as const
).flatMap(([id, weight]) => Array<Shop>(weight).fill(SHOPS[id]));
