import { Conversation, type TaskTerms } from './conversation.js';
import { follow, type FollowOptions } from './feed.js';
import { ROUTES } from './generated/routes.js';
import type { Operations, Schemas } from './generated/types.js';
import { type Call, type CallOptions, targetOf } from './request.js';
import { type ClientOptions, exchange, type Reply } from './transport.js';
import { type WaitOptions, waitWhile } from './waiting.js';

export type OperationId = keyof Operations;
export type RequestOf<Id extends OperationId> = Omit<Operations[Id], 'reply'> & CallOptions;
export type ReplyOf<Id extends OperationId> = Operations[Id]['reply'];
export type ItemOf<Id extends OperationId> = ReplyOf<Id> extends { items: (infer Item)[] } ? Item : never;
export type ListId = {
  [Id in OperationId]: ReplyOf<Id> extends { items: unknown[]; nextCursor: string | null } ? Id : never;
}[OperationId];

/** The request may be left out when nothing in it is required. */
type Arguments<Id extends OperationId> =
  Partial<RequestOf<Id>> extends RequestOf<Id> ? [request?: RequestOf<Id>] : [request: RequestOf<Id>];

type Methods = { readonly [Id in keyof Operations]: (...request: Arguments<Id>) => Promise<ReplyOf<Id>> };

interface Helpers {
  /** Until the user has answered and the provider has too. It may have ended in any way, so read its `status`. */
  waitForPayment(id: string, options?: WaitOptions): Promise<Schemas['Payment']>;
  waitForRefund(id: string, options?: WaitOptions): Promise<Schemas['Refund']>;
  waitForMandate(id: string, options?: WaitOptions): Promise<Schemas['Mandate']>;
  waitForConsent(requestId: string, options?: WaitOptions): Promise<Schemas['ConsentRequest']>;
  /** The feed without end, through outages. Store an item's `cursor` once it is handled, and start from it next time. */
  follow(options?: FollowOptions): AsyncGenerator<Schemas['FeedItem'], void>;
}

export interface Client extends Methods, Helpers {
  /** As the operation's own method, but with the reply's status and headers. */
  send<Id extends OperationId>(id: Id, ...request: Arguments<Id>): Promise<Reply<ReplyOf<Id>>>;
  /** Every item of a list. A page is fetched when the one before it has been used up. */
  paginate<Id extends ListId>(id: Id, ...request: Arguments<Id>): AsyncGenerator<ItemOf<Id>, void>;
  /** The address of a call, as for a download link. */
  urlOf<Id extends OperationId>(id: Id, ...request: Arguments<Id>): string;
  /** For the orchestrator: records a user's turns and keeps the agent's token fresh. A `taskId` resumes one. */
  conversation(terms: TaskTerms, taskId?: string | null): Conversation;
  /** A client with some options changed, such as the token. */
  with(changes: Partial<ClientOptions>): Client;
}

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
    conversation: (terms: TaskTerms, taskId?: string | null) => new Conversation(api as Client, terms, taskId),
    with: (changes: Partial<ClientOptions>) => createClient({ ...options, ...changes }),
  }) as Client;
}
