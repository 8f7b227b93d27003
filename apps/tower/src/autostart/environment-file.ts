import { appendFileSync, chmodSync, existsSync, readFileSync } from 'node:fs';
import { parseEnv } from 'node:util';

const preface = `# The Tower's variables, one NAME=value a line. Put a value in quotes if it holds a #.
# Restart the Tower after a change.
`;
const aboutTower = /^(OTEL_|LAYOVER_(PUBLIC_URL|ALLOWED_HOSTS|LOG_LEVEL|OIDC_))/;

/** Adds a line to fill in for each name that the file lacks, and gives the names with no value. It copies no value. */
export function prepareEnvironmentFile(file: string, wanted: string[]): string[] {
  const text = existsSync(file) ? readFileSync(file, 'utf8') : '';
  const inShell = Object.keys(process.env).filter(
    (name) => process.env[name] && (name === 'DATABASE_URL' || aboutTower.test(name)),
  );
  const names = [...new Set([...inShell, ...wanted])];
  const placeholder = 'fill-this-in';
  const mentioned = new Set(text.match(/\w+(?= *=)/g));
  // Left unset, DATABASE_URL would start the Tower on an empty embedded database.
  const lines = names
    .filter((name) => !mentioned.has(name))
    .map((name) => (name === 'DATABASE_URL' ? `${name}=${placeholder}\n` : `# ${name}=\n`));
  const start = text === '' ? preface : text.endsWith('\n') ? '' : '\n';
  appendFileSync(file, start + lines.join(''), { mode: 0o600 });
  chmodSync(file, 0o600);
  const values = parseEnv(text) as NodeJS.Dict<string>;
  return names.filter((name) => !values[name] || values[name] === placeholder);
}
