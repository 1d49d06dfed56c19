import { All, Controller, Req, Res } from '@nestjs/common';
import { ApiExcludeController } from '@nestjs/swagger';
import type { FastifyReply, FastifyRequest } from 'fastify';
import { type Client, createClient } from '#client';
import { Links } from '#context/identity';
import { Refusal } from '#core/refusal';
import { Operation } from '../http/operation.js';
import { inProcessFetch, IN_PROCESS_URL } from './in-process-fetch.js';

/** MCP speaks JSON-RPC and describes itself, so this route is left out of the OpenAPI document. */
@ApiExcludeController()
@Controller('mcp')
export class McpController {
  private tools: Promise<typeof import('#mcp')> | undefined;
  /** The shared client holds no credential. Each call brings its own. */
  private client: Client | undefined;

  constructor(private readonly links: Links) {}

  @All()
  @Operation({ summary: "Serve an agent's tools over MCP", roles: ['agent'] })
  async serveMcp(@Req() request: FastifyRequest, @Res() reply: FastifyReply): Promise<void> {
    const { method, headers, body, server } = request;
    if (headers.origin !== undefined && headers.origin !== new URL(this.links.base).origin)
      throw new Refusal('forbidden', 'origin_forbidden', 'A page of another origin may not call this.');
    this.client ??= createClient({ baseUrl: IN_PROCESS_URL, fetch: inProcessFetch(server), maxRetries: 0 });
    const mayWait = (): boolean => !request.socket.destroyed && server.server.listening;
    const { answerHttp, Api } = await (this.tools ??= import('#mcp'));
    const api = new Api(this.client, { authorization: headers.authorization ?? '' });
    const sent = new Request(`${IN_PROCESS_URL}/mcp`, { method, headers: headers as Record<string, string> });
    const answer = await answerHttp(sent, body, { api, mayWait });
    // No tool says anything before its result, so there is nothing to stream.
    const text = await answer.text();
    await reply.status(answer.status).headers(Object.fromEntries(answer.headers)).send(text);
  }
}
