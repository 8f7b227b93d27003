import { anyOf, gap, matches, oneOf } from './patterns.ts';

const { raw } = String;

const secretName = raw`(?:pass(?:word|wd|phrase|code)?|pwd|secret|token|credentials?|(?:api|access|secret|private|signing|licen[cs]e|product|master|account|deploy|encryption)[-_ ]?key)`;
/** A value with a letter and a digit or a sign in it, which a word of a sentence would not have. */
const secretValue = raw`(?![$<{/~.])(?!base\d|sha-?\d|utf-?\d|argon2|\d+-[a-z]+\b)(?=\S*[a-z])(?=\S*(?:\d|[!@#%&*]\S))\S{6,}`;

const shapes = [
  /\b(?:gh[pousr]_|github_pat_|glpat-|npm_|hf_|xox[a-z]-|[sr]k[-_]|whsec_|pypi-|AIza|SG\.)(?=[\w-]*[\dA-Z])[\w-]{16}/,
  /\b(?:AKIA|ASIA)[A-Z\d]{16}|\beyJ[\w-]{8,}\.[\w-]{8}|BEGIN [A-Z ]*PRIVATE KEY/,
  // Any vendor's prefix before a long value, a key in groups, and a variable's value.
  /\b(?!sha\d|md5|commit)[a-z]{2,10}[_-](?=[a-z]*\d)(?=\d*[a-z])[a-z\d]{28}|\b(?=[A-Z-]*\d)(?=[\d-]*[A-Z])[A-Z\d]{5}(?:-[A-Z\d]{5}){3}/,
  /(?:PASS(?:WORD|WD)?|_PWD|SECRET|TOKEN|_KEY|_AUTH)(?:=|: )["']?(?![$<{/~.]|true|false|null|none)[^\s"']{6}/,
  anyOf(
    raw`(?<![a-z])${secretName}["']?(?:=| = )["']?(?![$<{]|true|false|null|none)[^\s"']{4}`,
    raw`(?<![a-z])${secretName}["']?(?::|(?:${gap(4)}| )(?:is|are|was|to):?) ?["']?${secretValue}`,
    raw`\b(?:password|passphrase|bearer) ["']?${secretValue}`,
    raw`\b(?:password|passphrase|secret)${gap(4)}is ["'“]`,
    // One word that ends the sentence, and does not describe a password.
    raw`\b(?:pass(?:word|phrase|code)(?: (?:for|of|to|on)(?: \w+){1,3})?(?: is|:)|with (?:the )?password) (?!\w+(?:ed|al|ive|ory|ble|ing|ly)\b|empty|blank|wrong|unset|unknown|random|secret|weak|invalid|set\b|auth|reset)\w{4,}(?:[.,;]|$)`,
    raw`\b(?:pin|otp|${oneOf('pass recovery backup access door unlock security verification 2fa mfa')} ?code)(?:${gap(4)}is|:)? \d{4}`,
    raw`\b(?:mysql\w*|sshpass|mongo\w*|sqlcmd|unzip|login)\b.* -p ?${secretValue}|\bredis-cli\b.* -a ${secretValue}`,
    raw`--(?:pass(?:word)?|token|secret|api-key)[= ]${secretValue}`,
    raw`\b(?:(?:log|sign)(?:s|ging|ing)?[- ]?(?:in|on)|authenticate|credentials|creds)${gap(5)}[\w.@-]+(?: \/ |:| with | and )${secretValue}`,
    raw`\b(?:passwort|kennwort|contraseña|senha|wachtwoord|mot de passe)${gap(4)}${secretValue}`,
    raw`^(?!.*\b(?:commit|hash|digest|checksum)\b)(?=.*(?:\b|_)(?:key|${secretName})(?:\b|_)).*\b(?:[\da-f]{32,}|[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12})\b`,
    raw`(?:^| )(?:-u|--user) \w+:[^\s$]{4}`,
    // The value before its name, a header's, and a phrase of many words.
    raw`(?:^| )${secretValue} (?:is|as) (?:the|its|their|our|your)${gap(2)}(?:password|passphrase|passcode|secret|token)(?:[.,;]|$| for | of | on | to )`,
    raw`\bauthorization: ?\w+ ${secretValue}|\bcookie:? [\w.-]+=${secretValue}`,
    raw`\b(?:(?:seed|recovery|secret|wallet) (?:phrase|words)|mnemonic)(?:${gap(4)}(?:is|are))?:? (?:(?!(?:the|and|for|with|from|that)\b)[a-z]{3,8} ){7}[a-z]{3}`,
  ),
];

/** How long a string stays with digits, capitals or small letters. A name stays far longer than chance does. */
const meanStretch = (string: string): number =>
  string.length / (string.match(/\d+|[A-Z]?[a-z]+|[A-Z]+/g) ?? []).length;

const isMixedCase = (string: string): boolean => /[a-z]/.test(string) && /[A-Z]/.test(string);

/** This much of a random string is refused whatever is said of it. */
const holdsLongRandomString = (text: string): boolean =>
  (text.match(/[A-Za-z\d+=]{20,}/g) ?? []).some((string) => isMixedCase(string) && meanStretch(string) < 3);

const aboutAccess = anyOf(
  raw`(?<![a-z])(?:${secretName}|key|pw|creds|auth\w*|(?:log|sign)(?:s|ging|ing)?[- ]?(?:in|on)|unlocks?|cookie|session|seed|licen[cs]e|account|username|admin|root)s?(?![a-z])`,
);
const aboutIds = /\b(?:commit|hash|digest|checksum|fingerprint|revision|migration|uuids?)\b/i;

/** A word with a digit and a sign among its letters, as people make passwords. */
const isMadeUp = (word: string): boolean =>
  /^(?=.*[a-z])(?=.*\d)(?=.*\w[!#$%&*])[\w!#$%&*@-]{8,}$/i.test(word);

/** Names such as `x509`, `k8s-prod` or `us-east-1` change between letters and digits less often. */
function isRandom(word: string): boolean {
  const signs = word.replace(/[^a-z\d]/gi, '');
  const turns = (word.match(/[a-z](?=\d)|\d(?=[a-z])/gi) ?? []).length;
  if (signs.length < 10 || !/^[\w+/=-]+$/.test(word)) return false;
  return turns >= 4 || (turns >= 2 && isMixedCase(signs) && meanStretch(signs) < 2.5);
}

/** A text that speaks of access holds a credential if any word of it is no name, wherever that stands. */
function holdsValueBesideName(text: string): boolean {
  if (!aboutAccess.test(text)) return false;
  const words = text.split(/[\s"'`“”‘’()[\]{}<>,;:]+/).map((word) => word.replace(/\.$/, ''));
  return words.some(isMadeUp) || (!aboutIds.test(text) && words.some(isRandom));
}

export const holdsCredential = (text: string): boolean =>
  matches(shapes, text) || holdsLongRandomString(text) || holdsValueBesideName(text);
