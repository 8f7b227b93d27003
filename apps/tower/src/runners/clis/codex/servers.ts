import { fillHeader, mapValues, type Server } from '../../mcp.ts';

type Value = string | boolean | string[] | { [key: string]: Value };

/** JSON's strings, booleans and lists are also TOML's. */
function toml(value: Value): string {
  if (typeof value !== 'object' || Array.isArray(value)) return JSON.stringify(value);
  return `{${Object.entries(value)
    .map(([key, text]) => `${toml(key)}=${toml(text)}`)
    .join(',')}}`;
}

export const toSettings = (table: Record<string, Value>, prefix = ''): string[] =>
  Object.entries(table).map(([key, value]) => `${prefix}${key}=${toml(value)}`);

/** The `-c` settings for some MCP servers, and the variables that those settings name. */
export function codexServers(servers: Server[], given: Record<string, string>) {
  const env: Record<string, string> = {};
  // Codex takes a header from a variable only whole, so each filled template gets a variable.
  const variableFor = (template: string) => {
    const name = `LAYOVER_MCP_HEADER_${Object.keys(env).length}`;
    env[name] = fillHeader(template, (variable) => given[variable] ?? '');
    return name;
  };
  const transport = (server: Server): Record<string, Value> => {
    if (server.kind === 'stdio') {
      return { command: server.command, args: server.args, env: server.env, env_vars: server.pass };
    }
    if (server.name === 'layover') return { url: server.url, bearer_token_env_var: 'LAYOVER_TOKEN' };
    return { url: server.url, env_http_headers: mapValues(server.headers, variableFor) };
  };
  // Without these it goes on without a slow server, refuses every call, and hides the tools from the model.
  const usable = { required: true, default_tools_approval_mode: 'approve', omit_tools_from: ['deferred'] };
  const settings = servers.flatMap((server) =>
    toSettings({ ...transport(server), ...usable }, `mcp_servers.${server.name}.`),
  );
  return { settings, env };
}
