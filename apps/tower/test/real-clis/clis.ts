import { join } from 'node:path';

const key = 'dummy-model-key';

/** How each real CLI is pointed at the mock model, and how the mock's script speaks to it. */
export const clis = {
  claude: {
    model: 'claude-sonnet-4-6',
    env: (url) => ({
      ANTHROPIC_API_KEY: key,
      ANTHROPIC_BASE_URL: url,
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
      DISABLE_TELEMETRY: '1',
      DISABLE_AUTOUPDATER: '1',
      DISABLE_ERROR_REPORTING: '1',
    }),
    effortIn: (body) => body.output_config?.effort,
    shell: (command) => ({ tool: 'Bash', args: { command } }),
    write: (path) => ({ tool: 'Write', args: { file_path: path, content: 'x' } }),
    delegate: (prompt) => ({ tool: 'Agent', args: { description: 'Help', prompt } }),
  },
  codex: {
    model: 'gpt-6.1-sol',
    env: () => ({ CODEX_API_KEY: key }),
    args: (url) =>
      [
        `openai_base_url="${url}/v1"`,
        'analytics.enabled=false',
        'feedback.enabled=false',
        'check_for_update_on_startup=false',
      ].flatMap((setting) => ['-c', setting]),
    effortIn: (body) => body.reasoning?.effort,
    shell: (cmd) => ({ tool: 'exec_command', args: { cmd } }),
    write: (path) => ({ tool: 'exec_command', args: { cmd: `echo x > '${path}'` } }),
    delegate: (message) => ({
      tool: 'spawn_agent',
      args: { task_name: 'help', message, fork_turns: 'none' },
    }),
  },
  copilot: {
    model: 'gpt-5.4',
    env: (url) => ({
      COPILOT_OFFLINE: 'true',
      COPILOT_PROVIDER_BASE_URL: `${url}/v1`,
      COPILOT_PROVIDER_API_KEY: key,
    }),
    args: () => ['--disable-client-telemetry'],
    effortIn: (body) => body.reasoning_effort,
    shell: (command) => ({ tool: 'bash', args: { command, description: 'Run it' } }),
    write: (path) => ({ tool: 'bash', args: { command: `echo x > '${path}'`, description: 'Write it' } }),
    delegate: (prompt) => ({
      tool: 'task',
      args: { name: 'help', description: 'Help', agent_type: 'general-purpose', mode: 'sync', prompt },
    }),
  },
  gemini: {
    model: 'gemini-2.5-pro',
    env: (url) => ({ GEMINI_API_KEY: key, GOOGLE_GEMINI_BASE_URL: url }),
    shell: (command) => ({ tool: 'run_shell_command', args: { command } }),
    write: (path) => ({ tool: 'write_file', args: { file_path: path, content: 'x' } }),
    delegate: (prompt) => ({ tool: 'invoke_agent', args: { agent_name: 'generalist', prompt } }),
  },
  opencode: {
    model: 'anthropic/claude-sonnet-4-6',
    env: (url) => ({
      ANTHROPIC_API_KEY: key,
      OPENCODE_CONFIG_CONTENT: JSON.stringify({
        provider: { anthropic: { options: { baseURL: `${url}/v1` } } },
      }),
      OPENCODE_DISABLE_AUTOUPDATE: '1',
      OPENCODE_DISABLE_MODELS_FETCH: '1',
      OPENCODE_DISABLE_LSP_DOWNLOAD: '1',
      OPENCODE_DISABLE_DEFAULT_PLUGINS: '1',
    }),
    effortIn: (body) => body.output_config?.effort,
    shell: (command) => ({ tool: 'bash', args: { command, description: 'Run it' } }),
    write: (path) => ({ tool: 'edit', args: { filePath: path, oldString: '', newString: 'x' } }),
    delegate: (prompt) => ({ tool: 'task', args: { description: 'Help', subagent_type: 'general', prompt } }),
  },
};

export const installedPrograms = join(import.meta.dirname, 'node_modules', '.bin');

function sumOf(counts) {
  const sum = (field) => counts.reduce((total, tokens) => total + (tokens?.[field] ?? 0), 0);
  return {
    input: sum('input'),
    output: sum('output'),
    cacheRead: sum('cacheRead'),
    cacheWrite: sum('cacheWrite'),
  };
}

/** The tokens that the mock billed for some calls. */
export const served = (calls) => sumOf(calls.map(({ usage }) => usage));

export const onRecord = (runs) => sumOf(runs.map(({ tokens }) => tokens));
