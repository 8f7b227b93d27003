import fc from 'fast-check';
import { expect, test } from 'vitest';
import { cleanText, createMasker } from '../../src/transcripts/mask.ts';

const SECRET = 'sk-secret-123';
const seeded = { seed: 1, numRuns: 1000 };

test.each([
  ['each occurrence', [SECRET], `a ${SECRET}${SECRET} b`, 'a [masked][masked] b'],
  ['nothing under 8 characters', ['1234567', ''], '1234567', '1234567'],
  ['overlapping secrets', ['abcdefgh', 'efghijkl'], '<abcdefghijkl>', '<[masked]>'],
  ['a secret inside another', ['abcdefgh', '12abcdefgh34'], '<12abcdefgh34>', '<[masked]>'],
  ['a secret saved with a line end', [`${SECRET}\r\n`], `${SECRET}\nnext`, '[masked]\nnext'],
  ['lines that a terminal ended', ['one two\nthree'], 'one two\r\nthree', '[masked]'],
  [
    'one line of a key',
    ['-- KEY --\nMIIEvQIBADANBgkqhkiG9w0B\n--'],
    '2 MIIEvQIBADANBgkqhkiG9w0B',
    '2 [masked]',
  ],
  ["Python's JSON", ['pässword1'], '"p\\u00e4ssword1"', '"[masked]"'],
  ["Go's JSON", ['pass&word'], '"pass\\u0026word"', '"[masked]"'],
  ["PHP's JSON", ['pass/word'], '"pass\\/word"', '"[masked]"'],
])('masks %s', (_, secrets, input, expected) => {
  expect(createMasker(secrets).text(input)).toBe(expected);
});

test('a secret in a tool result in a JSON line is masked, and the line still parses', () => {
  const secret = 'a"b\\c\nd\té-12345\\';
  const line = JSON.stringify({ plain: secret, result: JSON.stringify({ output: secret }) });
  expect(JSON.parse(createMasker([secret]).text(line))).toEqual({
    plain: '[masked]',
    result: '{"output":"[masked]"}',
  });
});

test('however bytes are cut into chunks, the result is that of the whole, and holds no secret', () => {
  const unit = fc.constantFrom('a', 'a', 'a', 'b', '\n', '"', '😀');
  const secrets = fc.array(fc.string({ unit, minLength: 8, maxLength: 11 }), { minLength: 1, maxLength: 3 });
  const pieces = fc.array(fc.tuple(fc.nat(2), fc.nat(3), fc.nat(14), fc.string({ unit, maxLength: 2 })));
  const sizes = fc.array(fc.integer({ min: 1, max: 12 }), { minLength: 1 });
  const property = fc.property(secrets, pieces, sizes, (secrets, pieces, sizes) => {
    const bytes = Buffer.from(
      pieces.map(([n, from, to, glue]) => (secrets[n] ?? '').slice(from, to) + glue).join(''),
    );
    const masker = createMasker(secrets);
    const stream = masker.stream();
    let output = '';
    for (let at = 0, turn = 0; at < bytes.length; turn++) {
      const size = sizes[turn % sizes.length];
      output += stream.write(bytes.subarray(at, at + size));
      at += size;
    }
    output += stream.end();
    expect(output).toBe(masker.text(bytes.toString()));
    for (const secret of secrets) expect(output).not.toContain(secret);
  });
  fc.assert(property, seeded);
});

test('a stream holds back only what may become a secret', () => {
  const stream = createMasker([SECRET]).stream();
  expect(stream.write(Buffer.from('done\n'))).toBe('done\n');
  expect(stream.write(Buffer.from('a sk-se'))).toBe('a ');
  expect(stream.write(Buffer.from('ll'))).toBe('sk-sell');
});

test('values are masked in depth and made safe for Postgres, and none is lost', () => {
  const input = {
    [SECRET]: [{ a: `x${SECRET}` }, 1, null, true, 12345678],
    'k\0': '\ud800',
    'k\udc00': '😀',
  };
  expect(createMasker([SECRET, '12345678']).value(input)).toEqual({
    '[masked]': [{ a: 'x[masked]' }, 1, null, true, '[masked]'],
    'k\ufffd': '\ufffd',
    'k\ufffd (3)': '😀',
  });
  const odd = '{"__proto__":{"a":1}}';
  expect(JSON.stringify(createMasker([]).value(JSON.parse(odd)))).toBe(odd);
  expect(cleanText('a\0\udc00😀')).toBe('a\ufffd\ufffd😀');
});

test('deep nesting is refused with a sentence', () => {
  const deep = JSON.parse('['.repeat(100_000) + ']'.repeat(100_000));
  expect(() => createMasker([]).value(deep)).toThrow(/nested more than 200 levels/);
});
