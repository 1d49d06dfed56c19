import {
  Client,
  type ElicitRequestURLParams,
  type ElicitResult,
  StreamableHTTPClientTransport,
  type Transport,
} from '@modelcontextprotocol/client';

export const REVISIONS = ['2026-07-28', '2025-11-25'] as const;
export type Revision = (typeof REVISIONS)[number];

export interface ToolResult {
  status: string;
  id: string;
  approvalUrl?: string;
  code?: string;
  message?: string;
  repeated?: boolean;
  reasons?: { code: string }[];
  data?: Record<string, unknown>;
  withheld?: { field: string; code: string }[];
  next: { action: string; instruction: string };
}

/** What the client does when it is asked to open a page. Without one, it declares no elicitation. */
export type PageOpener = (page: ElicitRequestURLParams) => ElicitResult | Promise<ElicitResult>;

export function overHttp(url: string, token: string, send?: typeof fetch) {
  const requestInit = { headers: { authorization: `Bearer ${token}` } };
  return new StreamableHTTPClientTransport(new URL('/mcp', url), { requestInit, fetch: send });
}

/** The official client. */
export async function connectMcp(transport: Transport, revision: Revision, openPage?: PageOpener) {
  const client = new Client(
    { name: 'test', version: '1' },
    {
      versionNegotiation: { mode: revision === '2025-11-25' ? 'legacy' : { pin: revision } },
      capabilities: openPage ? { elicitation: { url: {} } } : {},
    },
  );
  if (openPage)
    client.setRequestHandler('elicitation/create', ({ params }) => openPage(params as ElicitRequestURLParams));
  await client.connect(transport);
  const call = async (name: string, input: object = {}) => {
    const { structuredContent, content, isError } = await client.callTool({ name, arguments: { ...input } });
    if (!structuredContent) throw new Error(`${name} gave no result: ${JSON.stringify(content)}`);
    const result = structuredContent as ToolResult;
    if (isError !== (result.status === 'error')) throw new Error(`${name} has the wrong isError.`);
    return result;
  };
  return { client, call };
}

export type Mcp = Awaited<ReturnType<typeof connectMcp>>;
