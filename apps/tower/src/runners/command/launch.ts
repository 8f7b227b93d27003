import { join } from 'node:path';
import { type CommandRunner, inBraces, isPlaceholder, type Placeholder } from '@layover/config';
import { LayoverError } from '../../errors.ts';
import { codexServers } from '../clis/codex/servers.ts';
import { mcpServersJson, serversFor } from '../mcp.ts';
import type { Launch, LaunchRequest } from '../types.ts';

/** True for `--model`, which may take the next argument, and false for `--model=x`, `-` and `--`. */
const awaitsValue = (argument: string | undefined): boolean => /^--?[^-=][^=]*$/.test(argument ?? '');

function mcpWiring({ mcp }: CommandRunner, request: LaunchRequest): Pick<Launch, 'args' | 'env' | 'files'> {
  if (!mcp) return { args: [], env: {}, files: {} };
  const servers = serversFor(request);
  if (mcp.format === 'codex_toml') {
    const { settings, env } = codexServers(servers, request.env);
    return { args: settings.flatMap((setting) => [mcp.flag, mcp.prefix + setting]), env, files: {} };
  }
  const files = { 'mcp.json': JSON.stringify({ mcpServers: mcpServersJson(servers) }) };
  return { args: [mcp.flag, mcp.prefix + join(request.runDir, 'mcp.json')], env: {}, files };
}

/** A command with no place for `{mcp}` or `{args}` gets them last, but before a closing `-`. */
function withListPlaces(command: string[]): string[] {
  const missing = ['{mcp}', '{args}'].filter((name) => !command.includes(name));
  return command.toSpliced(command.at(-1) === '-' ? -1 : command.length, 0, ...missing);
}

export function commandLaunch(runner: CommandRunner, request: LaunchRequest): Omit<Launch, 'stdin' | 'stop'> {
  const { agent, runDir } = request;
  const mcp = mcpWiring(runner, request);
  const files = { ...mcp.files };
  const file = (name: string, text: string) => {
    files[name] = text;
    return join(runDir, name);
  };
  const refuse = (problem: string) =>
    new LayoverError('invalid', `The command of runner ${runner.name} ${problem}`);
  const valueFor = (name: Placeholder): string | undefined => {
    if (name === 'args' || name === 'mcp') {
      throw refuse(
        `has {${name}} inside an argument. It stands for a list, so make it an argument of its own.`,
      );
    }
    if (name === 'prompt') return file('prompt.md', request.instructions);
    if (name === 'payload') return file('payload.md', request.payload);
    if (name === 'conversation') return request.conversation;
    if (name === 'dir') return request.factoryDir;
    return agent[name] || undefined;
  };

  const template = withListPlaces(runner.command);
  const filled = template.map((argument): string[] | undefined => {
    if (argument === '{args}') return agent.args;
    if (argument === '{mcp}') return mcp.args;
    let complete = true;
    // One pass, so that a value which looks like a placeholder stays as it is.
    const text = argument.replace(inBraces, (whole, name: string) => {
      const value = isPlaceholder(name) ? valueFor(name) : whole;
      complete &&= value !== undefined;
      return value ?? '';
    });
    return complete ? [text] : undefined;
  });
  if (!filled[0])
    throw refuse(`starts with ${template[0]}, which has no value for ${agent.name}. Give it one.`);

  const lostItsValue = (index: number) => {
    const next = template[index + 1];
    return next !== undefined && !filled[index + 1] && !next.startsWith('-') && awaitsValue(template[index]);
  };
  const [command = '', ...args] = filled.flatMap((parts, index) =>
    parts && !lostItsValue(index) ? parts : [],
  );
  return { command, args, env: mcp.env, files };
}
