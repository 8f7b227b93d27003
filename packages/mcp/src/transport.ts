import { Server } from '@modelcontextprotocol/sdk/server/index.js';
import { WebStandardStreamableHTTPServerTransport } from '@modelcontextprotocol/sdk/server/webStandardStreamableHttp.js';
import {
  CallToolRequestSchema,
  type CallToolResult,
  ListToolsRequestSchema,
  type Tool,
} from '@modelcontextprotocol/sdk/types.js';
import { AjvJsonSchemaValidator } from '@modelcontextprotocol/sdk/validation/ajv';
import * as z from 'zod';

export type Registry = Record<string, { description: string; input: z.ZodType }>;

/** Text for a model to read, or a value that it is given as JSON. */
export type ToolResult = string | object;

/** What a server has to implement. A handler refuses by throwing. */
export type Handlers<Tools extends Registry, Caller> = {
  [Name in keyof Tools]: (caller: Caller, input: z.infer<Tools[Name]['input']>) => Promise<ToolResult>;
};

export interface ToolServerOptions<Tools extends Registry, Caller> {
  version: string;
  tools: Tools;
  handlers: Handlers<Tools, Caller>;
  /** Sees each call's arguments before they are checked, and may refuse by throwing. */
  clean(caller: Caller, input: unknown): unknown;
  /** What the caller is told of anything thrown. */
  explain(caller: Caller, error: unknown): string;
}

const textResult = (text: string, isError: boolean): CallToolResult => ({
  content: [{ type: 'text', text }],
  ...(isError && { isError }),
});

/**
 * Serves a registry over stateless streamable HTTP, with JSON replies. The caller is already
 * authenticated, and the request's size already limited.
 */
export function createToolServer<Tools extends Registry, Caller>(options: ToolServerOptions<Tools, Caller>) {
  const { version, tools, handlers, clean, explain } = options;
  const listing = Object.entries(tools).map(([name, { description, input }]) => {
    const { $schema: _, ...inputSchema } = z.toJSONSchema(input, { io: 'input' });
    return { name, description, inputSchema } as Tool;
  });
  // Each request has a Server of its own, which would otherwise build a validator every time.
  const jsonSchemaValidator = new AjvJsonSchemaValidator();

  async function call(caller: Caller, name: string, input: unknown): Promise<CallToolResult> {
    const tool = Object.hasOwn(tools, name) ? tools[name] : undefined;
    if (!tool)
      return textResult(`There is no such tool. Use one of: ${Object.keys(tools).join(', ')}.`, true);
    try {
      const parsed = tool.input.safeParse(clean(caller, input));
      if (!parsed.success) {
        return textResult(`Correct these arguments and call again.\n${z.prettifyError(parsed.error)}`, true);
      }
      const result = await handlers[name as keyof Tools](caller, parsed.data as never);
      return textResult(typeof result === 'string' ? result : JSON.stringify(result), false);
    } catch (error) {
      return textResult(explain(caller, error), true);
    }
  }

  return async function respond(request: Request, caller: Caller): Promise<Response> {
    if (request.method !== 'POST') return new Response(null, { status: 405, headers: { allow: 'POST' } });
    // The SDK refuses a client that does not also accept event streams, though every reply here is JSON.
    request.headers.set('accept', 'application/json, text/event-stream');
    const server = new Server(
      { name: 'layover', version },
      { capabilities: { tools: {} }, jsonSchemaValidator },
    );
    server.setRequestHandler(ListToolsRequestSchema, () => ({ tools: listing }));
    server.setRequestHandler(CallToolRequestSchema, ({ params }) =>
      call(caller, params.name, params.arguments ?? {}),
    );
    const transport = new WebStandardStreamableHTTPServerTransport({ enableJsonResponse: true });
    await server.connect(transport);
    try {
      // The transport would read it through a web stream, which costs more. It refuses `null` as unparsable.
      const parsedBody = await request.json().catch(() => null);
      return await transport.handleRequest(request, { parsedBody });
    } finally {
      await server.close();
    }
  };
}
