import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { root } from '../setup.mjs';

/** Build tools that copy code of their own into what they build. */
const alsoBundled = ['node_modules/tailwindcss'];
/** Next carries copies of other packages, which no lock file lists. */
const vendored = 'node_modules/next/dist/compiled';

/** @param {string} path */
const read = (path) => readFileSync(join(root, path), 'utf8');
/** @param {string} name */
const isNotice = (name) => /^(licen[cs]e|copying|notice)(?!.*\.[cm]?[jt]s$)/i.test(name);

/** @param {string} folder */
function noticeOf(folder) {
  const manifest = join(folder, 'package.json');
  const { name, version, license, author, repository } = existsSync(join(root, manifest))
    ? JSON.parse(read(manifest))
    : {};
  const texts = readdirSync(join(root, folder), { withFileTypes: true })
    .filter((entry) => entry.isFile() && isNotice(entry.name))
    .map((entry) => read(join(folder, entry.name)).trim());
  const facts = { Licence: license, Author: author?.name ?? author, Source: repository?.url ?? repository };
  const heading = [
    `${name ?? folder} ${version ?? ''}`.trim(),
    ...Object.entries(facts).flatMap(([label, value]) => (value ? `${label}: ${value}` : [])),
  ];
  return [heading.join('\n'), ...texts].join('\n\n');
}

/** Collects the licence of every package that the command, the console or an example can have bundled. */
export function writeLicences() {
  const locked = Object.entries(JSON.parse(read('package-lock.json')).packages)
    .filter(([folder, { link }]) => folder.includes('node_modules/') && !link)
    // Code for one system is never bundled.
    .filter(([folder, { dev, os, cpu }]) => !dev && !os && !cpu && existsSync(join(root, folder)))
    .map(([folder]) => folder);
  const copies = readdirSync(join(root, vendored), { recursive: true, withFileTypes: true })
    .filter(({ name }) => isNotice(name))
    .map(({ parentPath }) => parentPath.slice(root.length));
  const notices = new Set([...locked, ...alsoBundled, ...copies].map(noticeOf));
  const preface =
    'Layover bundles code and fonts from packages in this list, under these licences.\n' +
    'Where a package comes with no text of its own, the standard text of the named licence applies.';
  writeFileSync(
    join(root, 'THIRD-PARTY-LICENSES.txt'),
    `${[preface, ...[...notices].sort()].join(`\n\n${'-'.repeat(80)}\n\n`)}\n`,
  );
}
