import {
  type CallToolResult,
  CLIENT_CAPABILITIES_META_KEY,
  type ClientCapabilities,
  inputRequired,
  type InputRequiredResult,
  inputResponse,
  McpServer,
  type ServerContext,
} from '@modelcontextprotocol/server';
import { z } from 'zod';
import { DATA_TOOLS } from './data-tools.js';
import { ACTIONS, failureOf, next, type ToolReply } from './replies.js';
import { PAYMENT_TOOLS } from './payment-tools.js';
import { STATUS_TOOLS } from './status-tools.js';
import { schemaOf, type Session, type Tool } from './tool.js';
import { MAX_WAIT_SECONDS, waitFor } from './waiting.js';

const TOOLS = [...PAYMENT_TOOLS, ...STATUS_TOOLS, ...DATA_TOOLS];

const INSTRUCTIONS =
  'Countersign pays and reads data for one user, within one task. You only propose: it checks each proposal against the user\'s own words, limits and consents, and asks them itself where needed. No tool confirms or consents. Amounts are decimal strings, such as "19.90". Every result has `next`: do as it says.';

const outputSchema = schemaOf(
  z.looseObject({
    status: z.string(),
    id: z.string().optional(),
    approvalUrl: z.string().optional().describe('For the user. It carries no authority.'),
    repeated: z.boolean().optional().describe('An earlier call made this. Nothing was done a second time.'),
    next: z.object({ action: z.enum(ACTIONS), instruction: z.string() }),
  }),
  'output',
);

const PAGE = 'page';

const NOT_OPENED = next(
  'stop',
  'The user did not open the page, so it still waits and nothing has been done. Do not ask again. If they no longer want a payment, call cancel_payment.',
);

/** The same tools for every transport and revision. A server that lives for one call needs only the tool called. */
export function createServer(session: Session, called?: unknown): McpServer {
  const only = TOOLS.find(({ name }) => name === called);
  const server = new McpServer(
    { name: 'countersign', version: '1' },
    { instructions: INSTRUCTIONS, capabilities: { tools: { listChanged: false } } },
  );
  for (const each of only ? [only] : TOOLS) {
    const { name, title, description, annotations, inputSchema } = each;
    server.registerTool(name, { title, description, annotations, inputSchema, outputSchema }, (input, context) => {
      const mayWait = (): boolean => !context.mcpReq.signal.aborted && session.mayWait();
      return call(each, input, { api: session.api, mayWait }, context, opensPages(server, context)).catch(
        (error: unknown) => {
          const failure = failureOf(error, (input as { currency?: string } | undefined)?.currency);
          if (!failure) throw error;
          return resultOf(failure);
        },
      );
    });
  }
  return server;
}

/** A 2025 client states its capabilities only on connecting, which a stateless HTTP server forgets, so it gets the link. */
function opensPages({ server }: McpServer, { mcpReq }: ServerContext): boolean {
  const envelope = mcpReq.envelope as Record<string, ClientCapabilities | undefined> | undefined;
  // eslint-disable-next-line @typescript-eslint/no-deprecated -- the only source on a 2025 connection
  const capabilities = envelope?.[CLIENT_CAPABILITIES_META_KEY] ?? server.getClientCapabilities();
  return capabilities?.elicitation?.url !== undefined;
}

async function call(
  tool: Tool,
  input: unknown,
  session: Session,
  { mcpReq }: ServerContext,
  mayElicit: boolean,
): Promise<CallToolResult | InputRequiredResult> {
  const { result, page, repeated } = await tool.run(input, session);
  const response = inputResponse(mcpReq.inputResponses, PAGE);
  if (response.kind !== 'elicit') {
    // A model that loops must not open a dialogue each time round.
    if (!page || !mayElicit || repeated) return resultOf(repeated ?? result);
    return inputRequired({
      inputRequests: { [PAGE]: inputRequired.elicitUrl({ url: page.url, message: page.message }) },
    });
  }
  if (!page) return resultOf(result);
  if (response.action !== 'accept') return resultOf({ ...result, next: NOT_OPENED });
  // Accepting only opened the page. What the user did there is known from the ledger alone.
  const waited = await waitFor(session, page.id, MAX_WAIT_SECONDS);
  return resultOf((waited.result.status === 'approved' ? await tool.run(input, session) : waited).result);
}

function resultOf(result: ToolReply['result']): CallToolResult {
  const content = [{ type: 'text', text: JSON.stringify(result) } as const];
  return { content, structuredContent: result, isError: result.status === 'error' };
}
