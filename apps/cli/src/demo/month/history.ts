import { createHash } from 'node:crypto';
import type { IssuedKey } from '#context/identity';
import { toDecimal } from '#core/money';
import type { PaymentView } from '#spending/payments';
import { DAY_MS, HOUR_MS, MINUTE_MS, SECOND_MS } from '#core/time';
import type { DemoService } from '../service.js';
import { PIN, type DemoClient } from '../demo-client.js';
import { AGENTS, HABITS, type Shop, SHOPS, STAFF, USERS, type Product } from './sample-data.js';

export const DAYS = 30;
const TIME_ZONE = 'Asia/Shanghai';

/** The start of the UTC day so many days before `now`. That is 08:00 in Shanghai. */
export const morningOf = (daysAgo: number, now: number): number => (Math.floor(now / DAY_MS) - daysAgo) * DAY_MS;

export const priced = ([, amountMinor, words]: Product): string =>
  `${words}，${Number(toDecimal({ amountMinor, currency: 'CNY' }))}元`;

/** The past month, as it is being lived through the API. Every demo lives the same one. */
export class History {
  readonly payments: PaymentView[] = [];
  /** The trace with every kind of step in it. */
  fullTraceId = '';
  private readonly hasPin = new Set<string>();
  private draws = 0;
  private orders = 0;

  constructor(
    readonly demo: DemoClient,
    readonly service: DemoService,
    readonly startedAt: number,
  ) {}

  below(bound: number): number {
    return createHash('sha256').update(String(this.draws++)).digest().readUInt32BE() % bound;
  }

  pick<Item>(items: readonly Item[]): Item {
    return items[this.below(items.length)] as Item;
  }

  /** Some seconds pass, as while a person reads. */
  wait(): Promise<void> {
    return this.service.goTo(this.service.now() + (8 + this.below(40)) * SECOND_MS);
  }

  async signIn(userId: string): Promise<{ token: string; url: string }> {
    return this.demo.call(this.demo.keys.app, `POST /v1/users/${userId}/sessions`);
  }

  async enrolPin(userId: string): Promise<void> {
    if (!this.hasPin.has(userId)) await this.demo.call((await this.signIn(userId)).token, 'POST /v1/me/factors', PIN);
    this.hasPin.add(userId);
  }

  nextOrder({ id }: Shop): string {
    return `${id.slice(0, 3).toUpperCase()}-${20_417 + 13 * this.orders++}`;
  }

  propose(userId: string, shop: Shop, product: Product, changes: object = {}): Promise<PaymentView> {
    const terms = { userId, agentId: shop.agentId, merchantId: shop.id, amountMinor: product[1] };
    return this.demo.propose({ ...terms, utterance: priced(product), reference: this.nextOrder(shop), ...changes });
  }

  async answer(userId: string, held: PaymentView, answer: 'confirm' | 'decline'): Promise<PaymentView> {
    const { id, amountMinor, currency, merchantId, tier } = held;
    await this.wait();
    if (tier === 'strong' && answer === 'confirm') await this.enrolPin(userId);
    const shown = { amountMinor, currency, merchantId, factor: tier === 'strong' ? PIN : undefined };
    const { token } = await this.signIn(userId);
    return this.demo.call(token, `POST /v1/payments/${id}/${answer}`, answer === 'confirm' ? shown : undefined);
  }

  async buy(userId: string, shop: Shop, product: Product = this.pick(shop.products)): Promise<PaymentView> {
    const proposed = await this.propose(userId, shop, product);
    const payment =
      proposed.status === 'needs_confirmation' ? await this.answer(userId, proposed, 'confirm') : proposed;
    this.payments.push(payment);
    return payment;
  }

  async setUpDirectory(): Promise<void> {
    // A key's name is what the log and the console show for whoever holds it.
    for (const [role, name] of STAFF) {
      const issued = await this.demo.call<IssuedKey>(this.demo.keys.admin, 'POST /v1/keys', { role, name });
      this.demo.keys[role] = issued.key;
    }
    const { admin, app, finance } = this.demo.keys;
    await this.demo.call(finance, 'PUT /v1/journal/calendar', { timeZone: TIME_ZONE });
    for (const [id, agent] of Object.entries(AGENTS)) await this.demo.call(admin, `PUT /v1/agents/${id}`, agent);
    for (const { id, name, category } of Object.values(SHOPS))
      await this.demo.call(admin, `PUT /v1/merchants/${id}`, { name, category, trusted: true });
    await this.demo.call(admin, 'PUT /v1/merchants/spins', {
      name: 'Lucky Spins',
      category: 'gambling',
      trusted: false,
    });
    const profile = { timeZone: TIME_ZONE, currencies: ['CNY'], paymentsEnabled: true };
    await Promise.all(USERS.map((id) => this.demo.call(app, `PUT /v1/users/${id}`, profile)));
  }

  /** Ordinary purchases until the early evening. Trade grows through the month, and is brisker at weekends. */
  async shop(daysAgo: number): Promise<void> {
    const morning = morningOf(daysAgo, this.startedAt);
    const isWeekend = new Date(morning).getUTCDay() % 6 === 0;
    const purchases = 6 + Math.floor((DAYS - daysAgo) / 5) + this.below(3) + (isWeekend ? 3 : 0);
    for (let index = 0; index < purchases; index++) {
      const at = morning + HOUR_MS + Math.floor((index * 10 * HOUR_MS) / purchases) + this.below(25) * MINUTE_MS;
      if (at > this.startedAt - 30 * MINUTE_MS) return;
      await this.service.goTo(at);
      // The first users are the keenest.
      const userId = this.pick(USERS.slice(0, 3 + this.below(USERS.length - 2)));
      await this.buy(userId, isWeekend && index === 2 ? SHOPS.hotel : this.pick(HABITS));
    }
  }
}
