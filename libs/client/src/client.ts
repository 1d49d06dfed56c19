import { TaskConversation } from './conversation.js';
import { follow } from './feed.js';
import { ROUTES } from './generated/routes.js';
import type { Client, Helpers, ListId, Methods, OperationId, ReplyOf, TaskTerms } from './interfaces.js';
import { type Call, targetOf } from './request.js';
import { type ClientOptions, exchange, type Reply } from './transport.js';
import { waitWhile } from './waiting.js';

const OPERATION_IDS = Object.keys(ROUTES) as OperationId[];

function helpersOver(api: Methods): Helpers {
  return {
    waitForPayment: (id, options) =>
      waitWhile(['needs_confirmation', 'processing'], (call) => api.getPayment({ ...call, path: { id } }), options),
    waitForRefund: (id, options) =>
      waitWhile(['needs_approval', 'processing'], (call) => api.getRefund({ ...call, path: { id } }), options),
    waitForMandate: (id, options) =>
      waitWhile(['needs_confirmation'], (call) => api.getMandate({ ...call, path: { id } }), options),
    waitForConsent: (id, options) =>
      waitWhile(['pending'], (call) => api.getConsentRequest({ ...call, path: { id } }), options),
    follow: (options) => follow(api.followFeed, options),
  };
}

export function createClient(given: ClientOptions): Client {
  // An unset environment variable arrives as undefined, which fails this too.
  if (!/^(https?:\/\/[^/]|\/|$)/i.test(given.baseUrl)) throw new TypeError('baseUrl must start with http(s)://.');
  const options = { ...given, baseUrl: given.baseUrl.replace(/\/$/, '') };
  const send = (id: OperationId, call: Call = {}): Promise<Reply<unknown>> => exchange(options, ROUTES[id], call);

  async function* paginate(id: ListId, call: Call = {}): AsyncGenerator<unknown, void> {
    for (let { query } = call; ;) {
      const page = (await send(id, { ...call, query })).data as ReplyOf<ListId>;
      yield* page.items;
      // The feed always has a next cursor.
      if (page.nextCursor === null || ('hasMore' in page && !page.hasMore)) return;
      query = { ...query, cursor: page.nextCursor };
    }
  }

  // Filled in place, since `with` is called for each task, and copying two hundred methods costs more than making them.
  const methods: Record<string, unknown> = {};
  for (const id of OPERATION_IDS) methods[id] = async (call?: Call): Promise<unknown> => (await send(id, call)).data;
  const api = methods as Methods;
  return Object.assign(api, helpersOver(api), {
    send,
    paginate,
    urlOf: (id: OperationId, call: Call = {}) => options.baseUrl + targetOf(ROUTES[id], call),
    conversation: (terms: TaskTerms, taskId?: string | null) => new TaskConversation(api as Client, terms, taskId),
    with: (changes: Partial<ClientOptions>) => createClient({ ...options, ...changes }),
  }) as Client;
}
