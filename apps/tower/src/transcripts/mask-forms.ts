const MIN_SECRET_LENGTH = 8;
/** A line of a key file is secret by itself; a line such as `"type": "account",` is not. */
const KEY_LINE = /^[^\s"]{16,}$/;

const unicodeEscape = (char: string) => `\\u${char.charCodeAt(0).toString(16).padStart(4, '0')}`;

/** The ways in which JSON writers spell a string: JavaScript and Rust, Python, Go, PHP. */
function jsonSpellings(text: string): string[] {
  const plain = JSON.stringify(text).slice(1, -1);
  const ascii = plain.replace(/[\u007f-\uffff]/g, unicodeEscape);
  return [plain, ascii, plain.replace(/[<>&\u2028\u2029]/g, unicodeEscape), ascii.replaceAll('/', '\\/')];
}

/** Every text by which one of these secrets may show in a program's output. */
export function formsOf(secrets: string[]): string[] {
  const isLongEnough = (text: string) => text.length >= MIN_SECRET_LENGTH;
  const raw = secrets.filter(isLongEnough).flatMap((secret) => {
    const core = isLongEnough(secret.trim()) ? secret.trim() : secret;
    const lines = core.split(/\r?\n/);
    const keyLines = lines.map((line) => line.trim()).filter((line) => KEY_LINE.test(line));
    return [core, lines.join('\n'), lines.join('\r\n'), ...keyLines];
  });
  const escaped = [...new Set(raw)].flatMap(jsonSpellings);
  return [...new Set([...raw, ...escaped, ...[...new Set(escaped)].flatMap(jsonSpellings)])];
}
