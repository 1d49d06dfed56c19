import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { type ElicitRequestURLParams, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { createClient } from '#client';
import type { TaskWithToken } from '#context/tasks';
import { Api } from '../../libs/mcp/src/api.js';
import { waitFor } from '../../libs/mcp/src/waiting.js';
import { Errand, GENES, STEPS } from '../support/errand.js';
import { connectMcp, type Mcp, overHttp, type PageOpener, type Revision, REVISIONS } from '../support/mcp.js';
import { Payer, PIN } from '../support/payer.js';
import { CLI, countersign, type Service } from '../support/service.js';
import { openTask } from '../support/tasks.js';

const order = (amount: string, more: object = {}) => ({ merchantId: 'video', amount, currency: 'CNY', ...more });
const idOf = ({ url }: ElicitRequestURLParams) => url.split('/').at(-1)!;
const WAYS = REVISIONS.flatMap((revision) => ['HTTP', 'stdio'].map((transport) => [transport, revision] as const));

export function describeMcp(theService: () => Service) {
  let service: Service, user: Payer;
  const connected: Mcp[] = [];

  async function connect(
    { token }: TaskWithToken,
    openPage?: PageOpener,
    revision: Revision = '2026-07-28',
    way = 'HTTP',
  ) {
    const env = { COUNTERSIGN_URL: service.url, COUNTERSIGN_TOKEN: token };
    const transport =
      way === 'HTTP'
        ? overHttp(service.url, token)
        : new StdioClientTransport({ command: process.execPath, args: [CLI, 'mcp'], env });
    connected.push(await connectMcp(transport, revision, openPage));
    return connected.at(-1)!;
  }

  const told = async (utterance: string, openPage?: PageOpener) =>
    connect(await openTask(user, { utterance }), openPage);
  const confirm = async (id: string) => user.confirm(await user.get({ id }));
  const charges = async () => (await user.charges()).map(({ amountMinor }) => amountMinor).sort((a, b) => a - b);

  describe('MCP', () => {
    beforeEach(async () => {
      service = theService();
      user = await Payer.regular(service);
    });
    afterEach(() => Promise.all(connected.splice(0).map(({ client }) => client.close())));

    it.each(WAYS)('pays once, and has the user confirm on their own page, over %s at %s', async (way, revision) => {
      const pages: ElicitRequestURLParams[] = [];
      const open: PageOpener = (page) => {
        pages.push(page);
        return confirm(idOf(page)).then(() => ({ action: 'accept' }));
      };
      const { client, call } = await connect(await openTask(user, { utterance: '付9.9元' }), open, revision, way);
      expect(client.getNegotiatedProtocolVersion()).toBe(revision);
      expect((await client.listTools()).tools.map(({ name }) => name).join(' ')).toBe(
        'pay cancel_payment get_limits propose_mandate request_refund check_status wait_for_answer list_data_fields read_data request_access',
      );

      const paid = await call('pay', order('9.9'));
      expect(paid).toMatchObject({ status: 'executed', amount: '9.90', sandbox: true, next: { action: 'done' } });
      expect(await call('pay', order('9.90', { quoteId: null, reference: '' }))).toMatchObject({
        id: paid.id,
        repeated: true,
      });

      let large = await call('pay', order('199'));
      if (way === 'HTTP' && revision === '2025-11-25') {
        expect([pages, large.next.action]).toEqual([[], 'ask_user']);
        [large] = await Promise.all([call('wait_for_answer', { id: large.id }), confirm(large.id)]);
      } else {
        expect(pages).toMatchObject([
          { mode: 'url', message: expect.stringContaining('The video: CNY 199.00\n您说的是') },
        ]);
      }
      expect(large).toMatchObject({ status: 'executed', amount: '199.00' });
      expect([large.repeated, large.next.instruction]).toEqual([undefined, expect.stringMatching(/^It is paid/)]);
      expect(await charges()).toEqual([100, 990, 19_900]);
    });

    it('does not take opening the page for approval, nor dismissing it for a no', async () => {
      const answers: Promise<unknown>[] = [];
      const accepting = await told('付199元', async (page) => {
        // The wait is under way by the time that another call has made its round.
        const later = accepting.call('wait_for_answer', { id: idOf(page), seconds: 1 });
        answers.push(
          later,
          later.then(() => user.call(`POST /v1/payments/${idOf(page)}/decline`)),
        );
        return Promise.resolve({ action: 'accept' });
      });
      expect(await accepting.call('pay', order('199'))).toMatchObject({ status: 'declined', next: { action: 'stop' } });
      expect(await answers[0]).toMatchObject({ status: 'needs_confirmation', next: { action: 'wait' } });

      const open = jest.fn(() => ({ action: 'decline' as const }));
      const { call } = await told('付88元', open);
      const { id, ...dismissed } = await call('pay', order('88'));
      expect(dismissed).toMatchObject({ status: 'needs_confirmation', next: { action: 'stop' } });
      expect(await call('pay', order('88'))).toMatchObject({ id, repeated: true, next: { action: 'ask_user' } });
      expect(await call('pay', order('88', { merchantId: 'stall' }))).toMatchObject({ status: 'rejected' });
      expect(open).toHaveBeenCalledTimes(1);
      expect((await call('cancel_payment', { paymentId: id })).status).toBe('cancelled');
      expect(await charges()).toEqual([100]);
    });

    it('leads a model from a slip to the right amount, and from a repeat to a second purchase', async () => {
      const { call } = await told('付9.9元');
      const slip = await call('pay', order('990'));
      expect(slip.next.instruction).toContain('cancel_payment');
      expect((await call('cancel_payment', { paymentId: slip.id })).next.action).toBe('continue');
      const first = await call('pay', order('9.9'));
      expect(first.status).toBe('executed');

      const again = await call('pay', order('9.9'));
      expect([again.id, again.next.instruction]).toEqual([first.id, expect.stringMatching(/nothing new.*`attempt`/)]);
      await confirm((await call('pay', order('9.9', { attempt: 2 }))).id);
      expect(await charges()).toEqual([100, 990, 990]);
    });

    it('does not call a payment failed when its task ends while the user is asked', async () => {
      const task = await openTask(user, { utterance: '付199元' });
      let id = '';
      const { call } = await connect(task, (page) => {
        id = idOf(page);
        return user.call(`POST /v1/tasks/${task.id}/end`).then(() => ({ action: 'accept' }));
      });
      const stillStands = { action: 'stop', instruction: expect.stringContaining('still stands') };
      expect(await call('pay', order('199'))).toMatchObject({ code: 'task_ended', next: stillStands });
      expect(await call('wait_for_answer', { id })).toMatchObject({ id, code: 'task_ended', next: stillStands });
    });

    it('waits through an outage, and takes a renewed token after a 401', async () => {
      const task = await openTask(user, { utterance: '付199元' });
      let token = `${task.token}x`;
      const authProvider = {
        token: () => Promise.resolve(token),
        async onUnauthorized({ response }: { response: Response }) {
          expect(await response.text()).toContain('/v1/tasks/{id}/token');
          ({ token } = await service.call<TaskWithToken>(service.keys.orchestrator, `POST /v1/tasks/${task.id}/token`));
        },
      };
      const transport = new StreamableHTTPClientTransport(new URL('/mcp', service.url), { authProvider });
      connected.push(await connectMcp(transport, '2026-07-28'));
      const { id } = await connected.at(-1)!.call('pay', order('199'));
      await confirm(id);

      const send = jest.fn((url: string, init: RequestInit) => fetch(url, init));
      send.mockRejectedValueOnce(new TypeError('fetch failed'));
      const api = new Api(createClient({ baseUrl: service.url, token, fetch: send, maxRetries: 0 }));
      expect((await waitFor({ api, mayWait: () => true }, id, 30)).result.status).toBe('executed');
      expect(send).toHaveBeenCalledTimes(2);
    });

    it('follows a payment to the one that the user made by adding its merchant', async () => {
      await user.enrolPin();
      const { call } = await told('付5元');
      const rejected = await call('pay', order('5', { merchantId: 'stall' }));
      const { id } = await user.confirm(await user.get(rejected), PIN);
      expect(await call('wait_for_answer', { id: rejected.id })).toMatchObject({ id, status: 'executed' });
      expect(await call('pay', order('5', { merchantId: 'stall' }))).toMatchObject({ id, status: 'executed' });
    });

    it('speaks in decimals of limits, mandates and refunds', async () => {
      await user.enrolPin();
      const { call } = await told('续费吧', (page) =>
        user.call(`POST /v1/mandates/${idOf(page)}/confirm`, { factor: PIN }).then(() => ({ action: 'accept' })),
      );
      const expiresAt = new Date(Date.now() + 86_400_000).toISOString();
      const terms = { merchantIds: ['video'], currency: 'CNY', maxPerPayment: '30', budget: '60.5', period: 'month' };
      const mandate = await call('propose_mandate', { ...terms, maxCount: 12, expiresAt });
      expect(mandate).toMatchObject({ status: 'active', budgetLeft: '60.50' });
      const { id: paymentId } = await call('pay', order('25', { mandateId: mandate.id }));
      expect(await call('get_limits')).toMatchObject({ limits: [{ maxWithoutAsking: '10.00', leftToday: '9974.00' }] });

      const refund = (more: object) =>
        call('request_refund', { paymentId, amount: '5', currency: 'CNY', reason: 'a', ...more });
      const asked = await refund({});
      expect(asked).toMatchObject({ status: 'needs_approval', amount: '5.00' });
      expect(await refund({})).toMatchObject({ id: asked.id, repeated: true });
      expect(await refund({ reason: 'in other words' })).toMatchObject({ status: 'error', next: { action: 'stop' } });
      expect(await refund({ currency: 'JPY' })).toMatchObject({
        code: 'currency_mismatch',
        message: expect.stringContaining('CNY'),
        next: { action: 'correct' },
      });
      expect(await refund({ amount: '26' })).toMatchObject({ code: 'refund_exceeds_payment', refundable: 'CNY 25.00' });
      await service.call(service.keys.finance, `POST /v1/refunds/${asked.id}/approve`);
      expect((await call('wait_for_answer', { id: asked.id })).status).toBe('refunded');
      expect(await call('check_status', { id: paymentId })).toMatchObject({ refunded: '5.00' });
    });

    it('lists fields, asks for consent, and reads in the same call', async () => {
      const errand = await Errand.open(service, { fields: [STEPS] }, user);
      const { call } = await connect(errand.task, (page) =>
        errand.approve(idOf(page), { fields: [STEPS], uses: 1 }).then(() => ({ action: 'accept' })),
      );
      expect(await call('list_data_fields')).toMatchObject({
        fields: [{ field: STEPS, needsConsent: true, lesserForms: ['question', 'aggregate'] }],
      });
      const nextAfter = async (field: string) =>
        (await call('read_data', { fields: [field], reason: '看看' })).next.action;
      expect([await nextAfter('steps'), await nextAfter(GENES)]).toEqual(['correct', 'stop']);
      const question = { comparison: '>=', threshold: 1 };
      const read = await call('read_data', { fields: [STEPS], reason: '够不够', days: 7, question });
      expect(read).toMatchObject({ status: 'ok', data: { [STEPS]: true }, next: { action: 'continue' } });
    });

    it('asks for a consent that is good for one read, however often, without using it', async () => {
      await user.enrolPin();
      const errand = await Errand.open(service, { purpose: 'genetic_counselling' }, user);
      const { call } = await connect(errand.task);
      const wanted = { fields: [GENES], reason: '咨询' };
      const { id, next } = await call('request_access', wanted);
      expect([next.action, (await call('request_access', wanted)).id]).toEqual(['ask_user', id]);
      await errand.approve(id, { fields: [GENES], factor: PIN });
      expect((await call('wait_for_answer', { id })).status).toBe('approved');
      expect(await call('request_access', wanted)).toMatchObject({ status: 'ok', allowed: [GENES] });
      expect([(await call('read_data', wanted)).status, (await call('read_data', wanted)).status]).toEqual([
        'ok',
        'needs_consent',
      ]);
    });

    it('names what is wrong with an amount, and pays nothing', async () => {
      const { call } = await told('付9.9元');
      for (const amount of [9.9, '¥9.9', '9,90', '-9.9', '1e1', '', '9.901', '1.000', '0', '99999999999'])
        expect(await call('pay', { ...order(''), amount })).toMatchObject({
          message: expect.stringMatching(/^amount must be/),
          next: { action: 'correct' },
        });
      for (const yen of ['9.9', '1.000'])
        expect((await call('pay', order(yen, { currency: 'JPY' }))).message).toContain('no decimal places');
      expect(await call('pay', order('500.00', { currency: 'JPY' }))).toMatchObject({ amount: '500' });
      expect((await call('pay', order('9.9', { approved: true }))).message).toContain('approved');
      expect((await call('pay', order('9.9', { currency: 'RMB' }))).message).toContain('ISO 4217');
      expect(await charges()).toEqual([100]);
    });

    it.each(REVISIONS)('keeps apart the tasks that call at once, and knows no other tool, at %s', async (revision) => {
      const other = await Payer.regular(service);
      const agentOf = async (payer: Payer, yuan: number) =>
        connect(await openTask(payer, { utterance: `付${yuan}元` }), undefined, revision);
      const [mine, theirs] = [await agentOf(user, 3), await agentOf(other, 4)];
      await Promise.all([mine.call('pay', order('3')), theirs.call('pay', order('4'))]);
      expect(await charges()).toEqual([100, 300]);
      expect(await other.charges()).toContainEqual(expect.objectContaining({ amountMinor: 400 }));
      await expect(mine.call('confirm_payment')).rejects.toThrow('confirm_payment not found');
    });

    it('lets in a task token alone, and no page of another origin', async () => {
      const { token } = await openTask(user);
      const statusFor = async (credential?: string, headers: Record<string, string> = {}) => {
        const options = { headers: { accept: 'application/json, text/event-stream', ...headers } };
        return (await service.request(credential, 'POST /mcp', { jsonrpc: '2.0', id: 1, method: 'ping' }, options))
          .status;
      };
      for (const other of [...Object.values(service.keys), user.token]) expect(await statusFor(other)).toBe(403);
      expect([await statusFor(), await statusFor(`${token}x`), await statusFor(token)]).toEqual([401, 401, 200]);
      expect(await statusFor(token, { origin: 'https://elsewhere.invalid' })).toBe(403);
      expect((await service.request(token, 'GET /mcp')).status).toBe(405);

      const refused = await countersign(['mcp', '--url', service.url], {
        env: { COUNTERSIGN_TOKEN: service.keys.orchestrator },
      });
      expect(refused).toEqual({ code: 1, stdout: '', stderr: expect.stringContaining('task token') });
    });

    it('reads its token file again before each call, and says when the task has ended', async () => {
      const [first, second] = [await openTask(user), await openTask(user)];
      const file = join(service.data, '..', 'token');
      writeFileSync(file, `\ufeff${first.token}\r\n`);
      const args = [CLI, 'mcp', '--url', service.url, '--token-file', file];
      const mcp = await connectMcp(new StdioClientTransport({ command: process.execPath, args }), '2025-11-25');
      connected.push(mcp);
      await user.call(`POST /v1/tasks/${first.id}/end`);
      expect(await mcp.call('get_limits')).toMatchObject({ code: 'task_ended', next: { action: 'stop' } });
      writeFileSync(file, second.token);
      expect((await mcp.call('get_limits')).status).toBe('ok');
    });
  });
}
