import { generateKeyPairSync, randomBytes } from 'node:crypto';
import fc from 'fast-check';
import { getCountries, getExampleNumber } from 'libphonenumber-js/min';
import examples from 'libphonenumber-js/mobile/examples';
import { detect } from './detect.js';

const found = (text: string) => detect(text).map(({ type, start, end }) => `${type} ${text.slice(start, end)}`);
const random = (length: number) =>
  `A1${randomBytes(length * 2)
    .toString('base64')
    .replace(/\W/g, '')}`.slice(0, length);
const encoded = (value: object) => Buffer.from(JSON.stringify(value)).toString('base64url');

function withLuhn(prefix: string, length: number) {
  const body = prefix.padEnd(length - 1, '73915');
  const sum = Array.from(body)
    .reverse()
    .reduce((total, digit, at) => total + (at % 2 ? Number(digit) : Number('0246813579'[Number(digit)])), 0);
  return `${body}${(10 - (sum % 10)) % 10}`;
}

const VALUES = {
  PHONE: [
    ...['13912340987', '139 1234 0987', '1 3 9 1 2 3 4 0 9 8 7', '139.1234.0987', '+86 139-1234-0987', '8613912340987'],
    ...['(+86) 13912340987', '(010) 62345678', '0571-8765 4321', '400-820-8820', '(212) 555-0187', '212.555.0187'],
    ...[
      '1-800-555-0199',
      '+44 (0)20 7946 0958',
      '020 7946 0958',
      '06 12 34 56 78',
      '+33 1 42 68 53 00',
      '07700 900123',
    ],
    ...[
      '+1.2125550187',
      '0044 20 7946 0958',
      '１３９１２３４０９８７',
      '139\u200b1234\u200d0987',
      '𝟏𝟑𝟗𝟏𝟐𝟑𝟒𝟎𝟗𝟖𝟕',
      '139–1234–0987',
    ],
  ],
  CARD: [
    ...['4', '51', '2221', '2720', '2200', '3530', '6011', '65', '62', '6304', '81'].map((bin) => withLuhn(bin, 16)),
    ...[withLuhn('4', 13), withLuhn('37', 15), withLuhn('305', 14), withLuhn('62', 19), '3782 822463 10005'],
    ...['4242-4242-4242-4242', '4242  4242  4242  4242', '4242.4242.4242.4242'],
  ],
  CN_ID: [
    '11010519491231002X',
    '110105 19491231 002x',
    '110105 1949 12 31 002 X',
    '１１０１０５１９４９１２３１００２Ｘ',
  ],
  USCC: ['91350100M000100Y43', '91350100m000100y43', '9135 0100 M000 100Y 43'],
  IBAN: ['GB82 WEST 1234 5698 7654 32', 'gb82west12345698765432', 'CH93-0076-2011-6238-5295-7', 'BE68539007547034'],
  SSN: ['536-22-8174', '536 22 8174'],
  EMAIL: ["o'neil+x@mail.example.org", '13912340987@qq.com', 'josé@example.es', 'ａ＠ｅｘａｍｐｌｅ．ｃｎ'],
  IP: ['203.0.113.9', '10.1.0.0/16', '2001:db8:0:1::a', '::1', 'fe80::1ff:fe23:4567:890a', '::ffff:203.0.113.9'],
  PASSPORT: ['E12345678', 'EA1234567'],
  PLATE: ['京A12345', '粤B·D12345', '沪C 8K2Q1', '苏E1234学', '新A12345'],
};

describe.each(Object.entries(VALUES))('%s', (type, values) => {
  it.each(values)('finds exactly %s in English, and beside Chinese', (value) => {
    for (const text of [value, `Use ${value}, please.`, `😀请记下：${value}谢谢`, `It is ${value}.`])
      expect(found(text)).toEqual([`${type} ${value}`]);
  });
});

it("finds every country's mobile numbers in international form", () => {
  const numbers = getCountries().flatMap((country) => getExampleNumber(country, examples) ?? []);
  const texts = numbers
    .filter(({ number }) => number.length > 8)
    .flatMap((it) => [it.number, it.formatInternational()]);
  expect(texts.length).toBeGreaterThan(400);
  expect(texts.filter((text) => found(`on ${text} today`)[0] !== `PHONE ${text}`)).toEqual([]);
});

it.each([
  ['13912340987 15800001234', ['PHONE 13912340987', 'PHONE 15800001234']],
  ['139 1234 0987 158 0000 1234', ['PHONE 139 1234 0987', 'PHONE 158 0000 1234']],
  ['2026-03-01 13912340987 2 次', ['PHONE 13912340987']],
  ['4242 4242 4242 4242 12/29 123', ['CARD 4242 4242 4242 4242']],
  ['打幺三九 一二三四 〇九八七', ['PHONE 幺三九 一二三四 〇九八七']],
  ['1.13912340987 张三\n2.15800001234 李四', ['PHONE 13912340987', 'PHONE 15800001234']],
  ['7\t07700 900123', ['PHONE 07700 900123']],
  ['212 555 0187 10am or 212-555-0187x12', ['PHONE 212 555 0187', 'PHONE 212-555-0187']],
  ['?q=tel%3A13912340987&to=a%40example.com', ['PHONE 13912340987', 'EMAIL a%40example.com']],
  ['号码 **139** 1234 **0987**', ['PHONE 139** 1234 **0987']],
  ['139&nbsp;1234&nbsp;0987', ['PHONE 139&nbsp;1234&nbsp;0987']],
  ['ok\n"a\\n203.0.113.9"', ['IP 203.0.113.9']],
  ['涨了5%13912340987', ['PHONE 13912340987']],
  ['139/1234/0987 或 139，1234，0987', ['PHONE 139/1234/0987', 'PHONE 139，1234，0987']],
  ['邮箱zhang @ example.com', ['EMAIL zhang @ example.com']],
  ['密码294817', ['SECRET 294817']],
  ['13912340987.0,4242424242424242.0', ['PHONE 13912340987', 'CARD 4242424242424242']],
  ['vx13912340987hhh', ['PHONE 13912340987']],
  ['call me at 2125550187', ['PHONE 2125550187']],
  ['SSN: 536228174', ['SSN 536228174']],
  ['passport no. 533380006', ['PASSPORT 533380006']],
  ['src:fe80::1 ipv6:2001:db8::2', ['IP fe80::1', 'IP 2001:db8::2']],
  ['203.0.113.9:8080', ['IP 203.0.113.9']],
  ['登录IP203.0.113.9', ['IP 203.0.113.9']],
  ['3735 762205 19019', ['CARD 3735 762205 19019']],
  ['I renewed my passport, the new one is 533380006.', ['PASSPORT 533380006']],
  ['乘机人 E10023456 订单已出票', ['PASSPORT E10023456']],
  ['Thanks for your order, 536-22-8174 is on file', ['SSN 536-22-8174']],
  ['订单13912340987, order 4242424242424242', ['PHONE 13912340987', 'CARD 4242424242424242']],
  ['| Order | Passport |\n|---|---|\n| E10023456 | 533380006 |', ['PASSPORT 533380006']],
  ['name,ssn,cell\r\n"Lee, Ann",536228174,2125550187\r\n\r\nx,536228174,y', ['SSN 536228174', 'PHONE 2125550187']],
  ['a%20b\nplain\n涨了5%13912340987\n5%15800001234', ['PHONE 13912340987', 'PHONE 15800001234']],
  ['13912340987**2', ['PHONE 13912340987']],
  ['BE68 5390 0754 7034 THEN', ['IBAN BE68 5390 0754 7034']],
])('tells what is what in %s', (text, expected) => {
  expect(found(text)).toEqual(expected);
});

it.each([
  'Order 536228174 shipped on 2026-03-01 14:32:10 to 94107-1234 for 13,912,340,987.00',
  'pi is 3.14159265358, the time is 1767225600000 and the balance is 13912340987.50',
  'commit 9f13912340987ab3c and id 550e8400-e29b-41d4-a716-446655440000',
  'scores 13 45 67 89 12 3 44 18 92 10 35 61',
  'version 1.2.3.4, items[::2], Face::add, 00:1A:2B:3C:4D:5E, logo@2x.png',
  'The password is required. token: ${TOKEN} api_key=your_key_123 task-management-framework-2026 sk-short',
  '新MACBOOK和云SERVER在01-02-2026 10点到货，4242424242424241，110105194912310021',
  '电话139****0987, engineer @ example.com, 12,139,1234,0987, --password <value>',
  '-----BEGIN PUBLIC KEY-----',
  'Your order E10023456 is ready',
  'E10023456 已发货',
  'Fit 123-45-6789-A or B-536-22-8174, item no. 536-22-8174',
  '发票代码077816092140，6993090103516',
  'AssemblyVersion("4.0.30.1"), section 4.2.1.3, OID 1.3.6.1.4.1.311, lib-2.4.1.7.tar.gz',
  '30 82 01 0a 02 82 01 01 00 c6 3c',
  'user,password_changed\namy,20260104',
  '| Field | Type |\n|---|---|\n| password | text |\n| oauth2_id | text |',
  'password: required\npassword = hashedPassword\ntoken = oauth2.token\npostgres://user:password@db/x',
  'Failed password for user test1234. Tests pass: 1532. See the token guide (https://example.com/rfc7519/index)',
  `cache_key=${'a1'.repeat(16)} token expired, request id: ${'a1'.repeat(16)}`,
])('finds nothing in %s', (text) => {
  expect(found(text)).toEqual([]);
});

describe('secrets', () => {
  const prefixes = ['sk-', 'sk-proj-', 'sk-ant-api03-', 'sk_live_', 'whsec_', 'ghp_', 'github_pat_', 'glpat-', 'xoxb-'];
  it.each([...prefixes, 'AIza', 'npm_', 'hf_', 'LTAI', 'AKID', 'ATATT', 'glsa_', 'nvapi-', 'PMAK-', 'tvly-'])(
    'finds a key that starts with %s',
    (prefix) => {
      const key = prefix + random(36);
      expect(found(`用这个${key}试试`)).toEqual([`SECRET ${key}`]);
    },
  );

  it('finds access key ids, tokens, and passwords by their setting', () => {
    const [id, secret] = [`AKIA${random(16).toUpperCase()}`, random(24)];
    const jwt = `${encoded({ alg: 'HS256' })}.${encoded({ sub: 'a' })}.${random(43)}`;
    for (const value of [id, jwt]) expect(found(`"${value}"`)).toEqual([`SECRET ${value}`]);
    const settings = [
      'Bearer %',
      'DB_PASSWORD=%',
      'DB_PASS=%',
      'ENCRYPTION_KEY=%',
      'Cookie: sessionid=%',
      'curl -u admin:% host',
      'The password for the db is %',
      '密码改成了%',
      '**Password:** `%`',
      '<password>%</password>',
      'mysql --password %',
      '密码是“%”',
      '{"apiKey": "%"}',
      '密码是%，别外传',
      'postgres://app:%@db.example.com/x',
      'app:%@tcp(db)/x',
      'env["AUTH_TOKEN"] = "%"',
      'SECRET_KEY_BASE=%',
      'MAPS_KEY=%',
      'secret: |\n  %',
      '- name: DB_PASSWORD\n  value: "%"',
      '<add key="ApiSecret" value="%" />',
      "define('DB_PASSWORD', '%');",
      "CREATE USER app IDENTIFIED BY '%';",
      'smtp.login("ann", "%")',
      'mysql -u root -p% shop',
      'redis-cli -a % ping',
      'I reset your password to %.',
      'Use % as the password',
      '账号admin 密码% 登录即可',
      'root密码我改了，现在是%',
      '| User | Password |\n|---|---|\n| ann | `%` |',
      '| Password | % |',
      '共享盘密码\t%',
      '账号,密码,备注\nann,%,无',
      'service\tAPI key\nmaps\t%',
    ];
    for (const setting of settings) expect(found(setting.replace('%', secret))).toEqual([`SECRET ${secret}`]);
  });

  it('covers a whole password of plain words, or with marks in it', () => {
    const words = ['plain', 'garden', 'words'].join('-');
    expect(found(`password: ${words}\n`)).toEqual([`SECRET ${words}`]);
    const bare = `${random(6)}#${random(4)}`;
    expect(found(`管理密码默认${bare}`)).toEqual([`SECRET ${bare}`]);
    const escaped = `${random(4)}%20${random(4)}`;
    for (const setting of [`pwd=${escaped}`, `redis://:${escaped}@cache`, `mysql -p${escaped}`])
      expect(found(setting)).toEqual([`SECRET ${escaped}`]);
    const marked = `${random(6)};(,${random(4)}`;
    expect(found(`password = "${marked}"`)).toEqual([`SECRET ${marked}`]);
  });

  it('finds a key that follows an escape in JSON', () => {
    const key = `ghp_${random(36)}`;
    expect(found(JSON.stringify(`key\n${key}`))).toEqual([`SECRET ${key}`]);
  });

  it('covers all of a private key, also in JSON or cut short', () => {
    const { privateKey } = generateKeyPairSync('ec', { namedCurve: 'P-256' });
    const pem = String(privateKey.export({ type: 'pkcs8', format: 'pem' })).trim();
    for (const key of [pem, pem.replaceAll('\n', '\\n'), pem.split('\n').slice(0, 3).join('\n')])
      expect(found(`key:\n${key}\nthanks`)).toEqual([`SECRET ${key}`]);
  });
});

it('gives ordered spans inside any text, unmoved by invisible characters', () => {
  const piece = fc.oneof(fc.constantFrom(...Object.values(VALUES).flat(), ' ', '，'), fc.string({ unit: 'binary' }));
  const property = fc.property(fc.array(piece), (pieces) => {
    const text = pieces.join('');
    const spans = detect(text);
    spans.forEach(({ start, end }, at) => {
      expect((spans[at - 1]?.end ?? 0) <= start && start < end && end <= text.length).toBe(true);
    });
    expect(detect(Array.from(text).join('\u200b')).map(({ type }) => type)).toEqual(spans.map(({ type }) => type));
  });
  fc.assert(property, { seed: 7, numRuns: 300 });
});

it('gives ordered spans inside any mix of broken values, names and escapes, and still finds a value after it', () => {
  const fragment = fc
    .tuple(fc.constantFrom(...Object.values(VALUES).flat()), fc.nat(4), fc.nat(40))
    .map(([value, from, length]) => value.slice(from, from + length));
  const marks = String.raw`% %4 %40 %E4%B8%AD \n \u \u0031 \ud83d \token &#49; &nbsp; ** * " , | = : @ 幺三九 密码 phone`;
  const piece = fc.oneof(fragment, fc.constantFrom(...marks.split(' '), ' ', '\n', '\r\n', '\t', '\ud800', '𝟏'));
  const property = fc.property(fc.array(piece, { maxLength: 30, size: 'max' }), (pieces) => {
    const text = `${pieces.join('')}\n\nSee the card 4242 4242 4242 4242.`;
    const spans = detect(text);
    expect(spans.filter(({ start, end }, at) => start < (spans[at - 1]?.end ?? 0) || start >= end)).toEqual([]);
    expect(spans.at(-1)?.end).toBe(text.length - 1);
  });
  fc.assert(property, { seed: 7, numRuns: 3_000 });
});

// Any of these would run for minutes if a pattern were quadratic.
it.each([
  '1',
  '1 ',
  '123-',
  'a',
  'a@',
  'a.',
  ':',
  'sk-',
  'eyJ',
  'token=',
  '-----BEGIN PRIVATE KEY-----',
  'DE89 ',
  ' ',
  '%20',
  '%20\n',
  'mail ',
  'curl ',
  'token for ',
  'pw,',
  'pw,a\nb\n',
  'pw=a.',
  'order ',
  '密码',
])('gets through a long run of %j', (unit) => {
  expect(found(`${unit.repeat(2 ** 17 / unit.length)}，13912340987`).at(-1)).toBe('PHONE 13912340987');
});
