import type { FollowOptions } from './feed.js';
import type { Operations, Schemas } from './generated/types.js';
import type { CallOptions } from './request.js';
import type { ClientOptions, Reply } from './transport.js';
import type { WaitOptions } from './waiting.js';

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

export type Methods = { readonly [Id in keyof Operations]: (...request: Arguments<Id>) => Promise<ReplyOf<Id>> };

export interface Helpers {
  /** Waits until the user and the provider have answered. The payment may have ended in any way, so read its `status`. */
  waitForPayment(id: string, options?: WaitOptions): Promise<Schemas['Payment']>;
  waitForRefund(id: string, options?: WaitOptions): Promise<Schemas['Refund']>;
  waitForMandate(id: string, options?: WaitOptions): Promise<Schemas['Mandate']>;
  waitForConsent(requestId: string, options?: WaitOptions): Promise<Schemas['ConsentRequest']>;
  /** Follows the feed through outages. Store an item's `cursor` once it is handled, and start from it next time. */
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

export type TaskTerms = Omit<Schemas['NewTask'], 'utterance' | 'shown'>;

export interface TurnOptions {
  /** The assistant's message that the user was answering, as they saw it. */
  readonly shown?: string;
  /** Unique among all of this user's messages. A message is recorded once, however often it is given. */
  readonly messageId?: string;
}

/** One user's conversation with one agent, held in one task after another. `Client.conversation` makes it. */
export interface Conversation {
  /** The client for the model's calls. It refuses while a turn is unrecorded, and never opens a task. */
  readonly agent: Client;
  /** The newest task, live or not. Store it after each turn, to resume from. */
  readonly taskId: string | undefined;
  /** Records the user's own words, in a new task if none is live. If it fails, call it again with the same turn. */
  record(utterance: string, options?: TurnOptions): Promise<void>;
  /** A token with at least half of its life left, unless renewal is failing. Ask for it before each request. */
  token(): Promise<string>;
  /** Ends the task. A later turn opens another. */
  end(): Promise<void>;
}
