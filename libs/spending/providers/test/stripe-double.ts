import { createHmac, randomUUID } from 'node:crypto';
import { type Call, type Delivery, HttpDouble, json, type Operation, type Reply } from './http-double.js';
import { StripeAccount, StripeFailure } from './stripe-account.js';

const SECRET_KEY = 'sk_test_double';
const WEBHOOK_SECRET = 'whsec_double';
const KEY_LIFE_MS = 24 * 3600_000;

const FILTERS = ['customer', 'payment_intent', 'destination', 'transfer_group', 'type'] as const;

type Listed = { id: string; created: number } & Partial<Record<(typeof FILTERS)[number], string | null>>;

const failure = ({ status, type, code }: StripeFailure) => json(status, { error: { type, code, message: 'No.' } });

function metadataOf(form: URLSearchParams) {
  const entries = [...form].filter(([name]) => name.startsWith('metadata['));
  return Object.fromEntries(entries.map(([name, value]) => [name.slice('metadata['.length, -1), value]));
}

export function signStripeEvent(event: object, secret = WEBHOOK_SECRET): Delivery {
  const body = JSON.stringify(event, null, 2);
  const time = Math.floor(Date.now() / 1000);
  const signature = createHmac('sha256', secret).update(`${time}.${body}`).digest('hex');
  const headers = { 'content-type': 'application/json', 'stripe-signature': `t=${time},v1=${signature}` };
  return { body: Buffer.from(body), headers };
}

/** The part of Stripe's API v1 that we use, with its idempotency layer, in front of `account`. */
export class StripeDouble extends HttpDouble {
  readonly account = new StripeAccount((type, object) => {
    const data = { object: structuredClone(object) };
    const event = { id: `evt_${randomUUID()}`, object: 'event', livemode: false, type, data };
    this.events.push({ ...event, created: Math.floor(Date.now() / 1000) });
    this.announce(() => signStripeEvent(event));
  });
  private readonly events: Listed[] = [];
  private readonly keys = new Map<string, { request: string; reply: Reply; at: number }>();
  private readonly crashes = new Map<Operation, (call: Call) => void>();

  /** Points an adapter, or the whole service, at this double. */
  environment() {
    return {
      STRIPE_ACCOUNT_ID: 'acct_double',
      STRIPE_SECRET_KEY: SECRET_KEY,
      STRIPE_WEBHOOK_SECRET: WEBHOOK_SECRET,
      STRIPE_RETURN_URL: `${this.url}/returned`,
      STRIPE_BASE_URL: this.url,
    };
  }

  /** The next such request gets a 500, which is stored under its key. Calling the result carries it out after all. */
  cacheServerError(operation: Operation) {
    let crashed: Call | undefined;
    this.crashes.set(operation, (call) => (crashed = call));
    return () => void this.route(crashed!);
  }

  statement(from?: number, to?: number) {
    return this.account.statement(from, to);
  }

  expireKeys() {
    this.keys.clear();
  }

  books() {
    return this.account.charges
      .filter(({ status }) => status === 'succeeded')
      .map(({ metadata, amount, amount_refunded }) => ({
        paymentId: metadata.paymentId,
        amount,
        refunded: amount_refunded,
      }));
  }

  sellElsewhere(amount: number, currency = 'usd') {
    const metadata = { paymentId: `host_${this.account.intents.length}` };
    const fields = { amount, currency, metadata, customer: null, payment_method: 'pm_host', transfer_data: null };
    return this.account.confirm(this.account.create(fields), { method: null, offSession: false, action: null }).id;
  }

  refundInDashboard(providerRef: string, amount: number) {
    this.account.refund(providerRef, amount);
  }

  protected operationOf({ method, url: { pathname } }: Call): Operation {
    if (method === 'GET') return 'read';
    if (pathname.endsWith('/confirm')) return 'charge';
    if (pathname.endsWith('/cancel')) return 'cancel';
    if (pathname.startsWith('/v1/transfers')) return 'transfer';
    return pathname === '/v1/refunds' ? 'refund' : 'create';
  }

  protected errorReply(fault: 'rate_limit' | 'server_error') {
    return failure(
      fault === 'rate_limit' ? new StripeFailure(429, fault) : new StripeFailure(500, undefined, 'api_error'),
    );
  }

  protected handle(call: Call): Reply {
    if (call.url.pathname.startsWith('/v1/') && call.headers.authorization !== `Bearer ${SECRET_KEY}`) {
      return failure(new StripeFailure(401, undefined));
    }
    const key = call.headers['idempotency-key'];
    if (typeof key !== 'string') return this.execute(call);
    const request = `${call.url.pathname} ${call.body}`;
    const earlier = this.keys.get(key);
    if (earlier && Date.now() - earlier.at < KEY_LIFE_MS) {
      if (earlier.request !== request) return failure(new StripeFailure(400, undefined, 'idempotency_error'));
      return { ...earlier.reply, headers: { 'idempotent-replayed': 'true', 'stripe-should-retry': 'false' } };
    }
    const reply = this.execute(call);
    this.keys.set(key, { request, reply, at: Date.now() });
    return reply;
  }

  private execute(call: Call): Reply {
    const operation = this.operationOf(call);
    const crash = this.crashes.get(operation);
    if (crash) {
      this.crashes.delete(operation);
      crash(call);
      return this.errorReply('server_error');
    }
    try {
      return this.route(call);
    } catch (error) {
      if (error instanceof StripeFailure) return failure(error);
      throw error;
    }
  }

  private route({ method, url, body }: Call): Reply {
    const { account } = this;
    const form = method === 'GET' ? url.searchParams : new URLSearchParams(body);
    const [, root, resource = '', id, action] = url.pathname.split('/');
    if (root === 'challenge') {
      const intent = account.get(account.intents, resource);
      const location = intent.next_action?.redirect_to_url?.return_url ?? '';
      account.authenticate(intent, !form.has('fail'));
      return { status: 302, headers: { location }, body: '' };
    }
    if (resource === 'events') return json(200, this.page(this.events, form));
    const { intents, charges, refunds, disputes, transfers } = account;
    const objects = { payment_intents: intents, charges, refunds, disputes, transfers }[resource];
    if (!objects) throw new StripeFailure(404, undefined);
    if (method === 'POST') return json(200, this.expanded(this.post(resource, id, action, form), form));
    if (id === undefined) return json(200, this.page(objects, form));
    if (action === 'reversals')
      return json(
        200,
        this.page(
          account.reversals.filter(({ transfer }) => transfer === id),
          form,
        ),
      );
    return json(200, this.expanded(account.get<(typeof objects)[number]>(objects, id), form));
  }

  private post(resource: string, id: string | undefined, action: string | undefined, form: URLSearchParams) {
    const { account } = this;
    const amount = Number(form.get('amount'));
    if (resource === 'transfers') {
      if (id !== undefined) return account.reverse(id, amount, metadataOf(form));
      const money = { amount, currency: form.get('currency')! };
      return account.transfer(money, form.get('destination')!, form.get('transfer_group'), metadataOf(form));
    }
    if (resource === 'refunds') {
      const reverse = form.get('reverse_transfer') === 'true';
      return account.refund(form.get('payment_intent'), amount, metadataOf(form), reverse);
    }
    if (id === undefined) {
      if (form.has('confirm') || form.has('off_session')) throw new StripeFailure(400, 'parameter_unknown');
      const destination = form.get('transfer_data[destination]');
      return account.create({
        amount,
        currency: form.get('currency')!,
        customer: form.get('customer'),
        payment_method: form.get('payment_method'),
        metadata: metadataOf(form),
        transfer_data: destination ? { destination } : null,
        on_behalf_of: form.get('on_behalf_of'),
      });
    }
    const intent = account.get(account.intents, id);
    if (action === 'cancel') return account.cancel(intent, form.get('cancellation_reason'));
    const returnUrl = form.get('return_url');
    return account.confirm(intent, {
      method: form.get('payment_method'),
      offSession: form.get('off_session') === 'true',
      action: returnUrl
        ? { type: 'redirect_to_url', redirect_to_url: { url: `${this.url}/challenge/${id}`, return_url: returnUrl } }
        : { type: 'use_stripe_sdk' },
    });
  }

  private page(objects: Listed[], form: URLSearchParams) {
    const newestFirst = objects.toReversed();
    const after = newestFirst.findIndex(({ id }) => id === form.get('starting_after'));
    if (form.has('starting_after') && after < 0) throw new StripeFailure(400, 'resource_missing');
    const matching = newestFirst
      .slice(after + 1)
      .filter(({ created }) => created >= Number(form.get('created[gte]') ?? 0))
      .filter(({ created }) => created < Number(form.get('created[lt]') ?? Infinity))
      .filter((object) => FILTERS.every((name) => !form.has(name) || object[name] === form.get(name)));
    const limit = Number(form.get('limit') ?? 10);
    if (limit > 100) throw new StripeFailure(400, 'parameter_invalid_integer');
    const data = matching.slice(0, limit).map((object) => this.expanded(object, form));
    return { object: 'list', data, has_more: matching.length > limit };
  }

  private expanded(object: Listed & { latest_charge?: string | null }, form: URLSearchParams) {
    const { account } = this;
    const field = form.get('expand[0]')?.replace(/^data\./, '');
    if (field === 'payment_intent') return { ...object, [field]: account.get(account.intents, object[field]) };
    if (field !== 'latest_charge' || !object[field]) return object;
    return { ...object, [field]: account.get(account.charges, object[field]) };
  }
}
