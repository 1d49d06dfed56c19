import { redact } from '../domain/verdict.js';
import { Fingerprinter, newFingerprintKey } from './fingerprinter.js';

function redacted(value: unknown, text: string, unit?: string) {
  const fingerprinter = new Fingerprinter(newFingerprintKey());
  const prints = fingerprinter.printsOf({ source: 'field', level: 2, values: [{ value, unit }] });
  return redact(text, fingerprinter.find(text, [prints])).replaceAll('[TASK_VALUE]', '#');
}

const SUMS = [
  '1250000',
  '1,250,000.00',
  '1 250 000',
  '1.250.000,00',
  "1'250'000",
  '１２５００００',
  '125万',
  '125 万',
  '1.25 million',
  '1.25M',
  '1250k',
  '一百二十五万',
  '壹佰贰拾伍万',
  '1 2 5 0 0 0 0',
  'one million two hundred and fifty thousand',
];

it.each<[unknown, string[]]>([
  [
    { name: 'Metformin 500 MG Oral Tablet', status: 'active' },
    [
      'metformin',
      'METFORMIN',
      'Ｍｅｔｆｏｒｍｉｎ',
      'met-formin',
      'M e t f o r m i n',
      'met\u200bformin',
      'Métformin',
      'metformin 500mg oral tablet',
    ],
  ],
  ['盐酸二甲双胍缓释片', ['二甲双胍', '二 甲 双 胍', '盐酸二甲双胍缓释片']],
  ['2型糖尿病', ['糖尿病', '２型糖尿病']],
  [
    'Acetaminophen 21.7 MG/ML / Dextromethorphan Hydrobromide 1 MG/ML / doxylamine succinate 0.417 MG/ML Oral Solution',
    ['dextromethorphan'],
  ],
  [
    'Came back after travelling abroad, feeling tired and thirsty; advised to continue sertraline despite recent gastritis.',
    ['Sertraline', 'gastritis'],
  ],
  ['哮喘', ['哮喘']],
  ['HIV infection', ['HIV', 'hiv', 'infections']],
  [1_250_000, SUMS],
  ['¥1,250,000.00', SUMS],
  ['合同总价为人民币125万元', SUMS],
  [67.5, ['67.5', '67.50', '67,5', '六十七点五']],
  [{ systolic: 128, diastolic: 82 }, ['128/82', '128 / 82']],
  ['1990-06-15', ['1990-06-15', '1990/6/15', '1990年6月15', 'June 15, 1990', '15th Jun 1990', '06/15/1990']],
])('catches %j however it is written', (value, forms) => {
  for (const form of forms) {
    expect([form, redacted(value, `Well: ${form}, I hear.`)]).toEqual([form, 'Well: #, I hear.']);
    expect([form, redacted(value, `听说是${form}吧`)]).toEqual([form, '听说是#吧']);
  }
});

it.each<[unknown, string]>([
  [{ name: 'Metformin 500 MG Oral Tablet', status: 'active' }, 'Stay active, take an oral tablet and walk 500 steps.'],
  ['盐酸二甲双胍缓释片', '缓释片不要掰开'],
  ['Gout', 'We are going out.'],
  [1_250_000, 'It is 12,500,000 or 125,000 or 250.'],
  [72, 'Chapter 72'],
])('knowing %j, leaves alone: %s', (value, text) => {
  expect(redacted(value, text)).toBe(text);
});

it('catches a small number with its unit', () => {
  expect(redacted(72, 'She weighs 72 KG at 72.', 'kg')).toBe('She weighs # at 72.');
});

it('catches a quotation from a long text, but not its single words', () => {
  const clause =
    'The supplier shall hand over all drawings of the turbine before the second instalment falls due in spring.';
  expect(redacted(clause, 'A supplier must HAND OVER all drawings of the turbine, it says')).toBe(
    'A supplier must #, it says',
  );
});

it("makes fingerprints that mean nothing under another task's key", () => {
  const [one, other] = [new Fingerprinter(newFingerprintKey()), new Fingerprinter(newFingerprintKey())];
  const prints = one.printsOf({ source: 'field', level: 2, values: [{ value: 'Metformin' }, { value: 1234 }] });
  expect([one.find('metformin 1234', [prints]).length, other.find('metformin 1234', [prints])]).toEqual([2, []]);
});

it.each([
  ['Trazodone 50 MG', String.raw`"a\ntrazodone" C:\trazodone`, String.raw`"a\n#" C:\#`],
  ['metFORMIN 500 MG', 'takesMetformin', 'takes#'],
  ['乙肝', '?q=%E4%B9%99%E8%82%9D', '?q=#'],
  [386500.5, 'about 386,500', 'about #'],
])('catches %s in %s', (value, text, expected) => {
  expect(redacted(value, text)).toBe(expected);
});
