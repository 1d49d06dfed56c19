import { randomUUID } from 'node:crypto';
import { basename } from 'node:path';
import pLimit from 'p-limit';
import type { Turn } from '#spending/orders';
import type { PaymentView } from '#spending/payments';
import type { TaskWithToken } from '#context/tasks';
import { changePolicy, NO_VELOCITY_LIMIT, Payer } from '../support/payer.js';
import { Service } from '../support/service.js';
import { openTask } from '../support/tasks.js';
import { type Case, merchantsOf, readCases, scoreOf, termsOf } from './cases.js';

const CURRENCIES = ['CNY', 'USD', 'GBP', 'EUR'];
const LIMITS = ['autoMaxMinor', 'autoDailyMinor', 'strongFromMinor', 'singleMinor', 'dailyMinor', 'monthlyMinor'];

/** A service with the automatic limits out of the way, so that only the user's words decide. */
export async function startShops(cases: Case[] = [], env?: Record<string, string>) {
  const service = await Service.create({ env });
  const { admin } = service.keys;
  for (const { id, ...names } of merchantsOf(cases))
    await service.call(admin, `PUT /v1/merchants/${id}`, { ...names, category: 'retail', trusted: true });
  await service.call(admin, 'PUT /v1/agents/assistant', { name: 'Assistant', roles: [] });
  const limits = Object.fromEntries(LIMITS.map((name) => [name, 1e9]));
  const currencies = Object.fromEntries(CURRENCIES.map((currency) => [currency, limits]));
  await changePolicy(service, { ...NO_VELOCITY_LIMIT, currencies } as object);
  return service;
}

/** A user who has paid each of these merchants once before. */
export async function customerOf(service: Service, ...merchantIds: string[]) {
  const payer = await Payer.create(service, { currencies: CURRENCIES });
  for (const merchantId of merchantIds) await payer.confirm(await payer.pay(1, { merchantId }));
  return payer;
}

export interface Terms {
  merchantId: string;
  amountMinor: number;
  currency?: string;
  mandateId?: string;
}

/** A task, whose agent makes up a new order number for each payment. */
export class Chat {
  constructor(
    readonly payer: Payer,
    readonly task: TaskWithToken,
  ) {}

  static async open(payer: Payer, turns: (Turn | string)[], fields: object = {}) {
    const [first, ...later] = turns.map((turn) => (typeof turn === 'string' ? { utterance: turn } : turn));
    const chat = new Chat(payer, await openTask(payer, { ...first, ...fields }, { key: null }));
    for (const { utterance, shown } of later) await chat.say(utterance, shown);
    return chat;
  }

  say(utterance: string, shown?: string) {
    const { service } = this.payer;
    return service.call(service.keys.orchestrator, `POST /v1/tasks/${this.task.id}/utterances`, { utterance, shown });
  }

  pay(terms: Terms & { quoteId?: string }) {
    const body = { currency: 'CNY', reference: randomUUID(), ...terms };
    return this.payer.service.call<PaymentView>(this.task.token, 'POST /v1/payments', body);
  }

  /** Pays from a new quote of the host's. */
  async payQuoted({ mandateId, ...terms }: Terms, items: object[] = [{ name: 'item' }]) {
    const { service, userId } = this.payer;
    const quote = { userId, currency: 'CNY', items, ...terms };
    const { id } = await service.call<{ id: string }>(service.keys.app, 'POST /v1/quotes', quote);
    return this.pay({ ...terms, mandateId, quoteId: id });
  }
}

/** Replays each case of the file as a task of a new user, and prints the score. */
export async function scoreThroughTasks(file: string) {
  const cases = readCases(file);
  const service = await startShops(cases);
  const isPaid = async (each: Case) => {
    const terms = termsOf(each);
    const chat = await Chat.open(await customerOf(service, terms.merchantId), each.turns);
    return (await (each.quote ? chat.payQuoted(terms) : chat.pay(terms))).status === 'executed';
  };
  try {
    const score = scoreOf(cases, await pLimit(16).map(cases, isPaid));
    const { nonOrdersPaid, orders, ordersPaid } = score;
    process.stdout.write(
      `${basename(file)}: ${ordersPaid} of ${orders} orders, ${nonOrdersPaid.length} of ${cases.length - orders} non-orders\n`,
    );
    return score;
  } finally {
    await service.destroy();
  }
}
