import { createServer, type ServerResponse } from 'node:http';
import { text } from 'node:stream/consumers';
import { Webhook } from 'standardwebhooks';
import type { NoticeView } from '#oversight/webhooks';
import { listenLocally } from './ports.js';

export interface Received {
  path: string;
  headers: Record<string, string>;
  body: string;
  data: NoticeView;
}

/** A host's webhook endpoint, on loopback. */
export class Receiver {
  readonly received: Received[] = [];
  connections = 0;
  port = 0;
  url = '';
  answer: (response: ServerResponse) => unknown = (response) => response.end();

  private readonly server = createServer((request, response) => {
    void text(request).then((body) => {
      const { data } = JSON.parse(body) as Received;
      this.received.push({ path: request.url!, headers: request.headers as Received['headers'], body, data });
      this.answer(response);
    });
  }).on('connection', () => this.connections++);

  static async start() {
    const receiver = new Receiver();
    Object.assign(receiver, await listenLocally(receiver.server));
    return receiver;
  }

  answerWith(status: number, headers: Record<string, string> = {}) {
    this.answer = (response) => response.writeHead(status, headers).end();
  }

  subjects() {
    return this.received.map(({ data }) => data.subjectId);
  }

  close() {
    this.server.close().closeAllConnections();
  }
}

/** Throws unless the signature is good. */
export function verified(secret: string, { body, headers }: Received) {
  return new Webhook(secret).verify(body, headers, { jsonParse: true });
}
