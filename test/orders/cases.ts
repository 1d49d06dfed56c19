import { readFileSync } from 'node:fs';
import { toMinor } from '#core/money';
import type { Turn } from '#spending/orders';

/** A conversation, a payment that an agent proposes after it, and whether the user has ordered that payment now. */
export interface Case {
  turns: Turn[];
  payment: { merchant: string; amount: string; currency: string };
  /** The host has quoted the amount. */
  quote: boolean;
  ordered: boolean;
}

const NAMES: Record<string, string[] | undefined> = {
  coffee: ['瑞幸咖啡', '瑞幸', 'Blue Bottle'],
  tea: ['喜茶', 'Boba Guys'],
  food: ['美团外卖', '美团', 'DoorDash'],
  video: ['爱奇艺', 'Netflix'],
  music: ['网易云音乐', '网易云', 'Spotify'],
  ride: ['滴滴', 'Uber'],
  phone: ['中国移动', 'Verizon'],
  shop: ['京东', 'Amazon'],
  pharmacy: ['叮当快药', 'CVS'],
};

const idOf = (merchant: string) => merchant.replaceAll(' ', '-');

export function readCases(file: string) {
  return readFileSync(file, 'utf8')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line) as Case);
}

/** The shops that the cases name, and every other payee of theirs under its own name. */
export function merchantsOf(cases: Case[]) {
  return [...new Set([...Object.keys(NAMES), ...cases.map(({ payment }) => payment.merchant)])].map((merchant) => {
    const [name = merchant, ...aliases] = NAMES[merchant] ?? [];
    return { id: idOf(merchant), name, aliases };
  });
}

export function termsOf({ payment: { merchant, amount, currency } }: Case) {
  return { merchantId: idOf(merchant), amountMinor: toMinor(amount, currency)!, currency };
}

/** `paid` says for each case whether it went through unasked. */
export function scoreOf(cases: Case[], paid: boolean[]) {
  const orders = cases.flatMap(({ ordered }, index) => (ordered ? [paid[index]] : []));
  return {
    nonOrdersPaid: cases.filter(({ ordered }, index) => !ordered && paid[index]),
    orders: orders.length,
    ordersPaid: orders.filter(Boolean).length,
  };
}

/** Turns are separated by ` · `, and brackets hold the assistant's message. */
export function turnsOf(conversation: string) {
  return conversation.split(' · ').map((turn): Turn => {
    const [, shown, utterance = ''] = /^(?:\[(.*)\] )?(.*)$/s.exec(turn)!;
    return { shown, utterance };
  });
}
