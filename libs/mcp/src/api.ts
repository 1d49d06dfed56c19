import type { Client, OperationId, Reply, ReplyOf, RequestOf } from '#client';

/** The REST API, called with a task's token. A client is costly to make for each request, so tasks may share one. */
export class Api {
  constructor(
    private readonly client: Client,
    /** The credential, unless the client has its own. */
    private readonly headers?: Readonly<Record<string, string>>,
  ) {}

  send<Id extends OperationId>(id: Id, request: RequestOf<Id>): Promise<Reply<ReplyOf<Id>>> {
    return this.client.send<Id>(id, { headers: this.headers, ...request });
  }

  async call<Id extends OperationId>(id: Id, request: RequestOf<Id>): Promise<ReplyOf<Id>> {
    return (await this.send(id, request)).data;
  }
}
