import { resolve } from 'node:path';
import { type Agent, type Definition, isInRepository, knownCli } from '@layover/config';
import which from 'which';
import { listed } from '../text.ts';
import { checkVersion, installCommand } from './cli-versions.ts';
import { type Finding, findingsAbout } from './finding.ts';
import { variablesOf } from './variables.ts';

const { ok, error } = findingsAbout('runners');

type Need = [name: string, user: string];

const usersOf = (needs: Need[]): [name: string, users: string][] =>
  [...new Set(needs.map(([name]) => name))].map((name) => [
    name,
    listed(needs.filter(([each]) => each === name).map(([, user]) => user)),
  ]);

/** A relative path is left out where runs work in a tree, which does not exist until they start. */
function programOf(definition: Definition, { runner, workDir }: Agent): string | undefined {
  if (runner.kind === 'preset') return runner.cli;
  const program = (runner.command[0] ?? '').replaceAll('{dir}', definition.source.dir);
  if (/\{\w+\}/.test(program)) return undefined;
  if (!/[\\/]/.test(program) || resolve(program) === program) return program;
  return definition.workspace.repo ? undefined : resolve(workDir ?? definition.workDir, program);
}

function programsOf(definition: Definition): Need[] {
  const { agents, pipelines, workspace, workDir } = definition;
  const onPath = ([program = '/']: string[] = [], user: string): Need[] =>
    /[\\/{]/.test(program) ? [] : [[program, user]];
  return [
    ...[...agents.values()].flatMap((agent): Need[] => {
      const program = programOf(definition, agent);
      return [
        ...(program ? [[program, `runner ${agent.runner.name}`] satisfies Need] : []),
        ...agent.mcpServers.flatMap((server) =>
          server.kind === 'stdio' ? onPath(server.command, `MCP server ${server.name}`) : [],
        ),
      ];
    }),
    ...[...pipelines.values()].flatMap(({ name, poll }) => onPath(poll, `the poll of ${name}`)),
    ...onPath(workspace.setup, 'the setup command'),
    ...(workspace.repo || isInRepository(workDir) ? onPath(['git'], 'work in a repository') : []),
  ];
}

async function checkProgram([program, users]: Need): Promise<Finding> {
  const cli = knownCli([program]);
  const path = await which(program, { nothrow: true });
  if (path) return cli ? checkVersion(cli, path) : ok(`${path} is installed.`);
  return error(
    `${program} was not found, or is not executable. It is needed by ${users}.`,
    `Install it${cli ? ` with ${installCommand(cli)}` : ''}, or put its folder on the PATH that the Tower starts with.`,
  );
}

function checkVariables(definition: Definition, env: NodeJS.ProcessEnv): Finding[] {
  const unset = usersOf(
    variablesOf(definition).flatMap(({ name, optional, user }): Need[] =>
      optional || env[name] ? [] : [[name, user]],
    ),
  );
  if (unset.length === 0) return [ok('Every variable that the factory requires is set.')];
  return unset.map(([name, users]) =>
    error(
      `${name} is unset or empty. It is needed by ${users}.`,
      'Set it in the environment that the Tower starts with, and restart the Tower.',
    ),
  );
}

/** Whether this process could start a factory's runs: its programs, their versions, and its variables. */
export async function checkSetup(definition: Definition, env: NodeJS.ProcessEnv): Promise<Finding[]> {
  const programs = await Promise.all(usersOf(programsOf(definition)).map(checkProgram));
  return [...programs, ...checkVariables(definition, env)];
}
