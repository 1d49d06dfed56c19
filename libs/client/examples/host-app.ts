// The host product's side: it tells users when they are needed, and signs them in to Countersign's pages.
// In your project, import from '@countersign/client'.
import type { IncomingMessage, RequestListener } from 'node:http';
import { buffer } from 'node:stream/consumers';
import {
  type Client,
  InvalidRequestError,
  type Schemas,
  verifyWebhook,
  WebhookVerificationError,
} from '../src/index.js';

const MAX_DELIVERY_BYTES = 64 * 1024;

export interface Host {
  /** With the `app` key. */
  readonly app: Client;
  readonly webhookSecret: string;
  /** Your own sign-in: the user whose browser this is. */
  readonly signedInUser: (request: IncomingMessage) => string | undefined;
  /** Your own push or mail. A delivery can come twice, so it has to drop a repeated id. */
  readonly notify: (message: { id: string; userId: string; text: string }) => Promise<void>;
}

type Answer = [status: number, headers?: Record<string, string>];

function textOf({ kind, approvalUrl, merchantId = '' }: Schemas['Notice']): string | undefined {
  // The link carries no authority, so any channel will do. Whoever opens it is sent to /login first.
  if (approvalUrl !== undefined) return `Your assistant needs your answer: ${approvalUrl}`;
  return kind === 'payment_made' ? `Your assistant paid ${merchantId}.` : undefined;
}

async function receive({ webhookSecret, notify }: Host, request: IncomingMessage): Promise<Answer> {
  if (!(Number(request.headers['content-length']) <= MAX_DELIVERY_BYTES)) return [413];
  const event = verifyWebhook(webhookSecret, await buffer(request), request.headers);
  if (event.type === 'ping') return [204];
  const [{ id, userId }, text] = [event.data, textOf(event.data)];
  // Answering only afterwards means that Countersign sends it again if this fails.
  if (userId !== null && text !== undefined) await notify({ id, userId, text });
  return [204];
}

/** Set Countersign's LOGIN_URL to this route. */
async function logIn({ app, signedInUser }: Host, request: IncomingMessage, query: URLSearchParams): Promise<Answer> {
  // The user is whoever your sign-in says, and never whoever a link names.
  const userId = signedInUser(request);
  if (userId === undefined) return [401];
  const returnTo = query.get('returnTo') ?? undefined;
  const { url } = await app.openSession({ path: { id: userId }, body: { returnTo } });
  return [303, { location: url, 'cache-control': 'no-store' }];
}

async function answer(host: Host, request: IncomingMessage): Promise<Answer> {
  try {
    const { pathname, searchParams } = new URL(request.url ?? '', 'http://host');
    if (request.method === 'POST' && pathname === '/webhooks') return await receive(host, request);
    if (request.method === 'GET' && pathname === '/login') return await logIn(host, request, searchParams);
    return [404];
  } catch (error) {
    if (error instanceof WebhookVerificationError || error instanceof InvalidRequestError) return [400];
    console.error(error);
    return [500];
  }
}

/** For `http.createServer`. */
export function hostApp(host: Host): RequestListener {
  return (request, response) => {
    void answer(host, request).then(([status, headers]) => response.writeHead(status, headers).end());
  };
}
