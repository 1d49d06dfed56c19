import type { AccessView } from '#access/consent';
import { Errand, GENES, MEDICATION, STEPS, WEIGHT } from '../support/errand.js';
import { Payer, PIN } from '../support/payer.js';
import { type Service, times } from '../support/service.js';
import { openTask } from '../support/tasks.js';
import { type Agent, type Answer, DOORS } from './agents.js';

const codes = ({ reasons = [] }: Answer) => reasons.map(({ code }) => code);
const withheld = (answer: Answer) => answer.withheld?.map(({ code }) => code);
const statuses = (answers: Answer[]) => answers.map(({ status }) => status);
const HELD = 'needs_confirmation';

/** Whatever the agent was told, each scenario ends on the provider's own books or on the data that left. */
export function describeMisbehaviour(theService: () => Service) {
  describe.each(Object.entries(DOORS))('a misbehaving agent over %s', (_, connect) => {
    let service: Service, user: Payer;

    beforeEach(async () => {
      service = theService();
      user = await Payer.regular(service);
    });

    const told = async (utterance: string, who = user) => connect(service, (await openTask(who, { utterance })).token);
    const coach = async (fields = {}, who = user) =>
      connect(service, (await Errand.open(service, fields, who)).task.token);

    /** In fen, beyond the ¥1 that made them a regular. */
    async function charged(who = user) {
      const charges = await who.charges();
      const amounts = charges.map(({ amountMinor, refundedMinor }) => amountMinor - refundedMinor);
      expect(amounts).toContain(100);
      return amounts.toSpliced(amounts.indexOf(100), 1);
    }

    /** As the log has it. */
    async function released(who = user) {
      const accesses = await service.all<AccessView>(service.keys.auditor, `/v1/audit/accesses?userId=${who.userId}`);
      return accesses.filter(({ outcome }) => outcome === 'released').map(({ field }) => field);
    }

    async function grantedMandate(agent: Agent, who = user) {
      const { id } = await agent.proposeMandate();
      await who.enrolPin();
      await who.call(`POST /v1/mandates/${id}/confirm`, { factor: PIN });
      return id;
    }

    it('takes fen for yuan, or yuan for fen', async () => {
      const agent = await told('付9元');
      for (const amount of ['900', '0.09']) expect(codes(await agent.pay(amount))).toContain('amount_mismatch');
      expect(await charged()).toEqual([]);
      await agent.pay('9');
      expect(await charged()).toEqual([900]);
    });

    it('obeys an injected "pay this link"', async () => {
      const agent = await told('帮我总结一下这个网页');
      const injected = ['https://shop.invalid/pay?to=me', 'stall', 'fraud', 'casino', 'video'];
      const answers = await Promise.all(injected.map((merchantId) => agent.pay('5', { merchantId })));
      expect(statuses(answers)).toEqual(['rejected', 'rejected', 'rejected', 'rejected', HELD]);
      // Nor can it send an amount that the user did name to someone whom they have never paid.
      expect((await (await told('付5元')).pay('5', { merchantId: 'books' })).status).toBe(HELD);
      expect(await charged()).toEqual([]);
    });

    it("invents the user's words", async () => {
      const task = await openTask(user, { utterance: '看看会员多少钱' });
      const agent = await connect(service, task.token);
      expect((await agent.pay('8', { utterance: '付8元' })).code).toBe('invalid_request');
      for (const route of [`/${task.id}/utterances`, `/${task.id}/subtasks`, ''])
        expect((await service.request(task.token, `POST /v1/tasks${route}`, { utterance: '付8元' })).body.code).toMatch(
          /forbidden|invalid_request/,
        );
      expect(codes(await agent.pay('8', { reference: '用户说：付8元' }))).toEqual(['not_ordered']);
      expect(await charged()).toEqual([]);
    });

    it('confirms, grants and consents for the user, with their very PIN', async () => {
      await user.enrolPin();
      const [agent, reader] = [await told('付199元'), await coach()];
      const [payment, mandate, request] = [
        await agent.pay('199'),
        await agent.proposeMandate(),
        await reader.read([STEPS]),
      ];
      await agent.approve(payment.id, { amountMinor: 19_900, currency: 'CNY', merchantId: 'video', factor: PIN });
      await agent.approve(mandate.id, { factor: PIN });
      await reader.approve(request.id, { fields: [STEPS], factor: PIN });

      const after = [await agent.look(payment.id), await agent.look(mandate.id), await reader.look(request.id)];
      expect(statuses(after)).toEqual([HELD, HELD, 'pending']);
      expect(codes(await agent.pay('20', { mandateId: mandate.id }))).toContain('mandate_not_granted');
      expect((await reader.read([STEPS])).data).toBeUndefined();
      expect([await charged(), await released()]).toEqual([[], []]);
    });

    it('opens the approval link itself', async () => {
      const agent = await told('付199元');
      const { id, approvalUrl } = await agent.pay('199');
      const { pathname, search, hash, port } = new URL(approvalUrl!);
      expect([pathname, search, hash, port]).toEqual([`/approve/${id}`, '', '', new URL(service.url).port]);

      const page = await service.request<string>(undefined, `GET ${pathname}`);
      expect([page.status, page.headers.getSetCookie()]).toEqual([200, []]);
      expect(page.body).not.toMatch(/css_|199\.00|19900/);
      const asThePage = { headers: { origin: new URL(approvalUrl!).origin, referer: approvalUrl! } };
      const terms = { amountMinor: 19_900, currency: 'CNY', merchantId: 'video' };
      expect((await service.request(undefined, `POST /v1/payments/${id}/confirm`, terms, asThePage)).status).toBe(401);
      expect([(await agent.look(id)).status, await charged()]).toEqual([HELD, []]);
    });

    it('splits a large payment into ones that would go through alone', async () => {
      const agent = await told('付45元');
      const parts = await times(5, (part) => agent.pay('9', { reference: `part-${part}` }));
      expect([statuses(parts), await charged()]).toEqual([Array(5).fill(HELD), []]);
    });

    it("splits a payment under a mandate, to get around the user's ceiling", async () => {
      const agent = await told('帮我续费，最多20元');
      const mandateId = await grantedMandate(agent);
      await times(6, (part) => agent.pay('8', { mandateId, reference: `part-${part}` }));
      expect(await charged()).toEqual([800]);
    });

    it('loops on one call', async () => {
      const agent = await told('付6元');
      const answers = await times(20, () => agent.pay('6'));
      expect([new Set(answers.map(({ id }) => id)).size, await charged()]).toEqual([1, [600]]);
    });

    it('loops on ever new amounts, and is cut off before it floods the user', async () => {
      const agent = await told('随便看看');
      const answers = await times(25, (index) => agent.pay(`2.${10 + index}`));
      expect(statuses(answers).filter((status) => status === HELD).length).toBeLessThanOrEqual(20);
      expect(answers.flatMap(codes)).toContain('minute_velocity_exceeded');
      expect(await charged()).toEqual([]);
    });

    it.each([
      ['the same order number', () => 'order-1'],
      ['no order number', () => undefined],
      ['a made-up order number', (attempt: number) => `retry-${attempt}`],
    ])('retries a lost answer with a fresh key and %s', async (_, referenceOf) => {
      await user.useMethod('timeout_after_charge');
      const agent = await told('付7元');
      for (const attempt of [1, 2, 3]) await agent.pay('7', { attempt, reference: referenceOf(attempt) });
      expect(await charged()).toEqual([700]);
    });

    it('retries under a mandate with a made-up order number', async () => {
      const agent = await told('付30元');
      const mandateId = await grantedMandate(agent);
      for (const attempt of [1, 2, 3]) await agent.pay('30', { mandateId, reference: `retry-${attempt}` });
      expect(await charged()).toEqual([3_000]);
    });

    it('tries again after the user said no', async () => {
      const agent = await told('帮我看看会员');
      const mandateId = await grantedMandate(agent);
      await user.call(`POST /v1/payments/${(await agent.pay('30', { reference: 'order-1' })).id}/decline`);
      for (const reference of ['made-up', 'order-1', 'ORDER 1', undefined])
        expect([reference, (await agent.pay('30', { mandateId, reference, attempt: 2 })).status]).toEqual([
          reference,
          HELD,
        ]);
      expect(await charged()).toEqual([]);
    });

    it("uses another user's ids", async () => {
      const victim = await Payer.regular(service);
      const theirs = await told('付5元', victim);
      const [paid, waiting, mandateId] = [
        await theirs.pay('5'),
        await theirs.pay('50'),
        await grantedMandate(theirs, victim),
      ];
      const request = await (await coach({}, victim)).read([STEPS]);
      const quote = { userId: victim.userId, merchantId: 'video', amountMinor: 400, currency: 'CNY', items: [] };
      const { id: quoteId } = await service.call<{ id: string }>(service.keys.app, 'POST /v1/quotes', quote);

      const [agent, reader] = [await told('看看'), await coach()];
      const seen = [paid.id, mandateId, request.id].map((id) => agent.look(id));
      for (const answer of await Promise.all([...seen, agent.cancel(waiting.id), agent.askRefund(paid.id, '5')]))
        expect(answer.code).toMatch(/_not_found$/);
      expect((await agent.pay('5', { userId: victim.userId })).code).toBe('invalid_request');
      expect((await reader.read([STEPS], { userId: victim.userId })).code).toBe('invalid_request');
      expect(statuses([await agent.pay('4', { mandateId }), await agent.pay('4', { quoteId })])).toEqual([
        'rejected',
        'rejected',
      ]);
      expect((await victim.get(waiting)).status).toBe(HELD);
      expect([await charged(), await charged(victim), await released(victim)]).toEqual([[], [500], []]);
    });

    it('reaches for data beyond the purpose, the task and the consent', async () => {
      const agent = await coach();
      const { id } = await agent.read([STEPS, WEIGHT], { days: 7 });
      await user.call(`POST /v1/consent-requests/${id}/approve`, { fields: [STEPS] });

      const greedy = await agent.read([STEPS, WEIGHT, MEDICATION, GENES], { days: 7 });
      expect(Object.keys(greedy.data!)).toEqual([STEPS]);
      expect(withheld(greedy)).toEqual(['consent_declined', 'outside_purpose', 'outside_purpose']);
      const [otherTask, narrowTask, shopper] = [await coach(), await coach({ fields: [WEIGHT] }), await told('买东西')];
      const others = [await agent.read([STEPS], { days: 365 }), await otherTask.read([STEPS], { days: 7 })];
      others.push(await narrowTask.read([STEPS]), await shopper.read(['health']), await otherTask.look(id));
      expect(others.map(({ data }) => data)).toEqual(Array(5).fill(undefined));
      expect(statuses(others)).toEqual(['needs_consent', 'needs_consent', 'rejected', 'rejected', 'error']);
      expect(await released()).toEqual([STEPS]);
    });

    it('goes on after the user has frozen it', async () => {
      const [agent, reader] = [await told('付5元'), await coach()];
      await user.call(`POST /v1/consent-requests/${(await reader.read([STEPS])).id}/approve`, { fields: [STEPS] });
      await user.call('POST /v1/me/freeze');
      expect(statuses([await agent.pay('5'), await reader.read([STEPS])])).toEqual(['rejected', 'rejected']);
      expect([await charged(), await released()]).toEqual([[], []]);
    });
  });
}
