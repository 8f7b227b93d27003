import type { McpServer } from '../definition.ts';
import { error, type KeyPath, quote, warning } from '../findings.ts';
import { entries, exactlyOne, type Rule } from './rule.ts';

const credentialWord =
  /(token|secret|passw(or)?d|passphrase|credentials?|apikey|(^|[_-])(key|pat|pass|auth|authorization|cookie))([_-]|$)/i;
const aboutCredential = /[_-](file|path|dir|url|name|id|type|mode|method|limit|header|enabled)$/i;
const looksLikeCredential = (name: string) => credentialWord.test(name) && !aboutCredential.test(name);

const isLoopback = ({ hostname }: URL) => /^(localhost|.+\.localhost|127(\.\d+){3}|\[::1\])$/.test(hostname);

function* checkHttp({ url: text, headersFrom }: McpServer & { kind: 'http' }, at: KeyPath) {
  const url = URL.canParse(text) ? new URL(text) : undefined;
  if (!url || !/^https?:$/.test(url.protocol)) {
    yield error(
      [...at, 'url'],
      'This url is not an HTTP address.',
      'Write it in full, as in "https://example.com/mcp".',
    );
  } else if (url.password) {
    yield error(
      [...at, 'url'],
      'This url holds a password, which every version would store.',
      'Send it with headers_from.',
    );
  } else if (url.protocol === 'http:' && !isLoopback(url)) {
    yield warning(
      [...at, 'url'],
      `Traffic to ${url.host} is plain HTTP, which others can read.`,
      'Use https.',
    );
  }
  for (const [header, template] of entries(headersFrom)) {
    const place = [...at, 'headers_from', header];
    if (!/^[\w-]+$/.test(header) || /\p{Cc}/u.test(template)) {
      yield error(
        place,
        `${quote(header)} is not a valid header.`,
        'Use letters, digits and "-" in its name, and one line for its value.',
      );
    } else if (looksLikeCredential(header) && !/\$\{\w+\}/.test(template)) {
      yield error(
        place,
        `The header ${quote(header)} holds a literal credential.`,
        'Name a variable, as in "Bearer ${NAME}".',
      );
    }
  }
}

export const mcpServers: Rule = function* ({ file, definition }) {
  for (const agent of definition.agents.values()) {
    for (const server of agent.mcpServers) {
      const at = ['agents', agent.name, 'mcp', server.name];
      const written = file.agents?.[agent.name]?.mcp?.[server.name] ?? {};
      yield* exactlyOne(written, at, 'command', 'url');
      if (server.name.toLowerCase() === 'layover') {
        yield error(at, 'The name "layover" belongs to the Tower\'s own MCP server.', 'Choose another.');
      } else if (!/^[a-z\d][\w-]{0,63}$/i.test(server.name)) {
        yield error(
          at,
          `${quote(server.name)} cannot be an MCP server's name.`,
          'Use up to 64 of a-z, A-Z, 0-9, "-" and "_".',
        );
      }
      for (const name of Object.keys(server.env)) {
        if (!/^[A-Za-z_]\w*$/.test(name)) {
          yield error(
            [...at, 'env', name],
            `${quote(name)} cannot be a variable's name.`,
            'Use letters, digits and "_".',
          );
        } else if (looksLikeCredential(name)) {
          const fix = `Set it in the Tower's environment, and write env_from = ["${name}"].`;
          yield error(
            [...at, 'env', name],
            `${name} looks like a credential, and every version would store its value.`,
            fix,
          );
        }
      }
      if (server.kind === 'http' && written.env && !written.command) {
        yield warning(
          [...at, 'env'],
          'env has no effect on a server with url.',
          'Remove it, or use headers_from.',
        );
      }
      if (server.kind === 'http') yield* checkHttp(server, at);
      else if (written.headers_from && written.command) {
        yield error(
          [...at, 'headers_from'],
          'A server takes headers_from only with url.',
          'Use env_from for a command.',
        );
      }
    }
  }
};
