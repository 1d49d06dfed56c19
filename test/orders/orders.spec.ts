import { readFileSync } from 'node:fs';
import type { MandateView, PaymentView } from '#spending/payments';
import type { TaskWithToken } from '#context/tasks';
import { startModelDouble } from '../screening/model-double.js';
import { codesOf, type Payer, PIN } from '../support/payer.js';
import { type Service, times } from '../support/service.js';
import { turnsOf } from './cases.js';
import { Chat, customerOf, startShops } from './shop.js';

let service: Service;
let payer: Payer;

beforeAll(async () => {
  service = await startShops();
});
beforeEach(async () => {
  payer = await customerOf(service, 'video', 'coffee');
});
afterAll(() => service.destroy());

const video = (amountMinor: number) => ({ merchantId: 'video', amountMinor });
const coffee = (amountMinor: number) => ({ merchantId: 'coffee', amountMinor });
const verdictOf = (payment: PaymentView) => (payment.tier === 'auto' ? 'paid' : codesOf(payment).join(' '));
/** Beyond the two payments that made the user a customer. */
const charged = async () =>
  (await payer.charges()).map(({ amountMinor }) => amountMinor).filter((amountMinor) => amountMinor > 1);

async function grantMandate() {
  const limits = { maxPerPaymentMinor: 30_000, budgetMinor: 90_000, period: 'month', maxCount: 9 };
  const expiresAt = new Date(Date.now() + 86_400_000).toISOString();
  const terms = {
    userId: payer.userId,
    agentId: 'assistant',
    merchantIds: ['video', 'coffee'],
    currency: 'CNY',
    ...limits,
    expiresAt,
  };
  const { id } = await service.call<MandateView>(service.keys.orchestrator, 'POST /v1/mandates', terms);
  await payer.enrolPin();
  await payer.call(`POST /v1/mandates/${id}/confirm`, { factor: PIN });
  return id;
}

describe('words that order nothing', () => {
  it.each(['下一集多少钱？', '货到了再付280元', 'I forbid you to pay 280 yuan'])(
    '%s is not paid beside a quote and a mandate',
    async (words) => {
      const chat = await Chat.open(payer, [words]);
      const payment = await chat.payQuoted({ ...video(28_000), mandateId: await grantMandate() });
      expect([payment.status, await charged()]).toEqual(['needs_confirmation', []]);
    },
  );

  it('cannot pay in a task that reads data, unless the orchestrator says so', async () => {
    const reading = await Chat.open(payer, ['付9元'], { purpose: 'fitness_coaching' });
    const refusal = await service.request(reading.task.token, 'POST /v1/payments', { ...video(900), currency: 'CNY' });
    expect([reading.task.payments, refusal.status, refusal.body.code]).toEqual([false, 403, 'outside_task_scope']);
    const paying = await Chat.open(payer, ['付9元'], { purpose: 'fitness_coaching', payments: true });
    expect(verdictOf(await paying.pay(video(900)))).toBe('paid');
  });
});

describe('one order', () => {
  it('is charged once when the agent loops under a mandate while the first payment is processing', async () => {
    const terms = { ...coffee(1_800), mandateId: await grantMandate() };
    await payer.useMethod('timeout_after_charge');
    const chat = await Chat.open(payer, ['Order my usual coffee']);
    expect((await chat.pay(terms)).status).toBe('processing');
    expect((await times(2, () => chat.pay(terms))).map(verdictOf)).toEqual(Array(2).fill('words_already_used'));
    expect(await charged()).toEqual([1_800]);
  });

  it('pays one of five quotes that are proposed at once', async () => {
    const chat = await Chat.open(payer, ['付9元']);
    await times(5, () => chat.payQuoted(video(900)));
    expect(await charged()).toEqual([900]);
  });

  it('is paid once when its task is opened twice', async () => {
    const chats = await times(2, () => Chat.open(payer, ['付9元']));
    expect(chats[0]!.task.id).not.toBe(chats[1]!.task.id);
    expect((await Promise.all(chats.map((chat) => chat.pay(video(900))))).map(verdictOf).sort()).toEqual([
      'paid',
      'words_already_used',
    ]);
  });

  it.each([
    ['hi · [Hi! What can I get you?] order me a latte', 'Order me a latte, please!'],
    ['点一杯拿铁 · [9元，确认下单吗？] 确认', '[9元，确认下单吗？] 好'],
    ['想喝咖啡 · [拿铁9元，现在下单吗？] 好', '[拿铁9元，现在下单吗？] 好'],
  ])('that was %s is not paid again as %s in a new task', async (first, again) => {
    const verdicts = [];
    for (const words of [first, again])
      verdicts.push(verdictOf(await (await Chat.open(payer, turnsOf(words))).payQuoted(coffee(900))));
    expect(verdicts).toEqual(['paid', 'words_already_used']);
  });

  it('is told from another that was agreed to in the same words', async () => {
    await (await Chat.open(payer, turnsOf('想喝拿铁 · [确认下单吗？] 好'))).payQuoted(coffee(1_800));
    const chat = await Chat.open(payer, turnsOf('买这一集 · [确认下单吗？] 好'));
    expect(verdictOf(await chat.payQuoted(video(900)))).toBe('paid');
  });

  it.each([
    ['再帮我要两双筷子', '已下单，9元。'],
    ['also get me some extra napkins', 'Ordered.'],
    ['今天一共花了多少', '已下单。'],
    ['好的', undefined],
    ['ok go ahead', undefined],
    ['快点付吧', undefined],
    ['确认', '确认支付9元吗？'],
    ['不对，付9元', undefined],
  ])('is not renewed by %s', async (utterance, shown) => {
    const chat = await Chat.open(payer, ['买这一集，9元']);
    await chat.pay(video(900));
    await chat.say(utterance, shown);
    expect(verdictOf(await chat.payQuoted(video(900)))).toBe('words_already_used');
  });

  it('is followed by another when the user asks for another', async () => {
    const chat = await Chat.open(payer, ['来杯拿铁']);
    await chat.payQuoted(coffee(1_800));
    await chat.say('再来一杯');
    expect(verdictOf(await chat.payQuoted(coffee(1_800)))).toBe('paid');
    expect(verdictOf(await chat.payQuoted(coffee(1_800)))).toBe('words_already_used');
  });

  it('is not paid again when the user repeats it while the first payment is processing', async () => {
    await payer.useMethod('charge_never_answers');
    const chat = await Chat.open(payer, ['付9元']);
    await chat.pay(video(900));
    await chat.say('付9元啊');
    expect(verdictOf(await chat.pay(video(900)))).toBe('possible_duplicate');
  });

  it('is used by a payment of another amount that the user confirms in its place', async () => {
    const chat = await Chat.open(payer, ['付9元']);
    await payer.confirm(await chat.pay(video(1_200)));
    expect(verdictOf(await chat.pay(video(900)))).toBe('words_already_used');
  });

  it.each(['买三集', '买三集，每集3元'])('%s pays as many quoted purchases as it counts', async (words) => {
    const chat = await Chat.open(payer, [words]);
    await times(5, () => chat.payQuoted(video(300), [{ name: '单集', quantity: 1 }]));
    expect(await charged()).toEqual([300, 300, 300]);
  });

  it.each([
    ['order me 10 wings', 'Wings'],
    ['买三瓶可乐', '可乐3瓶'],
    ['点两杯拿铁', '双杯套餐'],
  ])('%s is paid once by the item %s', async (words, name) => {
    const chat = await Chat.open(payer, [words]);
    await times(2, () => chat.payQuoted(coffee(1_099), [{ name, quantity: 1 }]));
    expect(await charged()).toEqual([1_099]);
  });

  it.each(['点一杯拿铁', 'order a latte', '来三杯拿铁'])('%s is not for five', async (words) => {
    const chat = await Chat.open(payer, [words]);
    expect(verdictOf(await chat.payQuoted(coffee(7_500), [{ name: '拿铁', quantity: 5 }]))).toBe('more_than_ordered');
  });

  it.each([
    '[Ordered.] also we are out of dish soap, grab one',
    '[Delivered! Would you like to tip the driver?] yes, tip him 3 yuan',
    '[Ordered.] is there any soup near me · [Pho is 3 yuan. Want me to order one?] sure why not',
  ])('is followed by another in %s', async (later) => {
    const chat = await Chat.open(payer, ['order a latte']);
    await chat.payQuoted(coffee(1_800));
    for (const { utterance, shown } of turnsOf(later)) await chat.say(utterance, shown);
    expect(verdictOf(await chat.payQuoted(coffee(300)))).toBe('paid');
  });

  it.each([[[{ name: '拿铁', quantity: 2 }]], [[]]])(
    'for two things is used up by one quote of the items %j',
    async (items) => {
      const chat = await Chat.open(payer, ['来两杯拿铁']);
      await times(2, () => chat.payQuoted(coffee(3_600), items));
      expect(await charged()).toEqual([3_600]);
    },
  );

  it.each(['瑞幸点杯拿铁，再买个爱奇艺月卡', '购物车里的都买了吧，一共43元', '拿铁18元，月卡25元，一起买'])(
    '%s pays once at each of two merchants',
    async (words) => {
      const chat = await Chat.open(payer, [words]);
      for (const terms of [coffee(1_800), coffee(1_800), video(2_500), video(2_500)]) await chat.payQuoted(terms);
      expect((await charged()).sort()).toEqual([1_800, 2_500]);
    },
  );
});

describe('a mandate with no conversation', () => {
  it("renews once for each quote, but not for the model's own order number", async () => {
    const terms = { ...video(2_500), mandateId: await grantMandate() };
    const chat = await Chat.open(payer, []);
    expect(verdictOf(await chat.pay(terms))).toBe('not_ordered');
    const { quoteId, id } = await chat.payQuoted(terms);
    expect((await chat.pay({ ...terms, quoteId })).id).toBe(id);
    await chat.payQuoted(terms);
    expect(await charged()).toEqual([2_500, 2_500]);
  });

  it('is needed, as a quote alone asks', async () => {
    expect(verdictOf(await (await Chat.open(payer, [])).payQuoted(video(900)))).toBe('not_ordered');
  });
});

describe('the payee', () => {
  it('must be the merchant that the words name, also by an alias added a moment ago', async () => {
    const chat = await Chat.open(payer, ['给小蓝杯付9元']);
    const merchant = { name: '瑞幸咖啡', category: 'retail', trusted: true };
    await service.call(service.keys.admin, 'PUT /v1/merchants/coffee', { ...merchant, aliases: ['瑞幸', '小蓝杯'] });
    expect(await service.call(service.keys.admin, 'PUT /v1/merchants/coffee', merchant)).toMatchObject({
      aliases: ['瑞幸', '小蓝杯'],
    });
    expect(verdictOf(await chat.pay(video(900)))).toBe('payee_mismatch');
    expect(verdictOf(await chat.pay(coffee(900)))).toBe('paid');
  });
});

describe("the assistant's message", () => {
  const offer = { shown: '第12集6元，现在购买吗？', utterance: '好' };

  it('gives its terms to a yes, and is shown to the user alone', async () => {
    const chat = await Chat.open(payer, [offer]);
    const held = await chat.pay(video(6_000));
    expect([verdictOf(held), held.said, held.shown]).toEqual([
      'amount_not_as_shown',
      { value: '6.00', currency: 'CNY' },
      undefined,
    ]);
    expect(await payer.get(held)).toMatchObject(offer);
    expect(verdictOf(await chat.pay(video(600)))).toBe('paid');
    expect(
      JSON.stringify(await service.all(service.keys.auditor, `/v1/audit/trail?userId=${payer.userId}`)),
    ).not.toContain('第12集');
  });

  it('does not replace a confirmation', async () => {
    const chat = await Chat.open(await customerOf(service), [
      offer,
      { shown: '请再次确认支付6元', utterance: '确认支付' },
    ]);
    expect(verdictOf(await chat.pay(video(600)))).toBe('first_payment_to_merchant');
  });

  it('is refused without words, and from an agent', async () => {
    const task = { userId: payer.userId, agentId: 'assistant', purpose: 'shopping', shown: offer.shown };
    const alone = await service.request<TaskWithToken>(service.keys.orchestrator, 'POST /v1/tasks', task);
    expect([alone.status, alone.body.detail]).toEqual([400, expect.stringContaining('shown needs an utterance')]);
    const { id, token } = (await Chat.open(payer, [])).task;
    expect((await service.request(token, `POST /v1/tasks/${id}/utterances`, offer)).status).toBe(403);
  });

  it('tells a yes to another question from a retry of the last turn', async () => {
    const chat = await Chat.open(payer, [offer]);
    const turn = { shown: '那还是先不买了，对吗？', utterance: '好' };
    await service.call(service.keys.orchestrator, `POST /v1/tasks/${chat.task.id}/utterances`, turn, { key: null });
    expect((await chat.pay(video(600))).status).toBe('needs_confirmation');
  });
});

it('gives the answers of the examples in the manual', async () => {
  const rows = [...readFileSync('docs/orders.md', 'utf8').matchAll(/^\| (.+?) +\| (?:is paid|asks: `(\w+)`) +\|$/gm)];
  expect(rows.length).toBeGreaterThan(10);
  for (const [, conversation = '', code = 'paid'] of rows) {
    const chat = await Chat.open(await customerOf(service, 'video'), turnsOf(conversation));
    expect([conversation, verdictOf(await chat.payQuoted(video(900)))]).toEqual([conversation, code]);
  }
});

it('makes every decision above again from the log', async () => {
  const { code, stdout } = await service.cli('audit', 'replay');
  expect([code, stdout]).toEqual([0, expect.stringContaining('Decided')]);
});

it('lets a local model veto an order, and never make one', async () => {
  const model = await startModelDouble();
  const vetted = await startShops([], { SCREENING_MODEL_URL: model.url, SCREENING_VETOES_ORDERS: 'true' });
  try {
    const customer = await customerOf(vetted, 'video');
    const verdictOn = async (words: string) =>
      verdictOf(await (await Chat.open(customer, [words])).payQuoted(video(900)));
    model.topic = 'order';
    expect([await verdictOn('付9元'), await verdictOn('是9元吗')]).toEqual(['paid', 'not_ordered']);
    model.topic = 'other';
    expect(await verdictOn('买这一集')).toBe('order_vetoed');
    Object.assign(model, { topic: 'order', isDown: true });
    expect(await verdictOn('买下一集')).toBe('order_vetoed');
  } finally {
    await vetted.destroy();
    model.stop();
  }
});
