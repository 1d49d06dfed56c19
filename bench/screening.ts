// The detector's speed, or the accuracy and latency of the model that the SCREENING_ settings name.
// Usage: node dist/bench/screening.js [megabytes | model]
import { detect } from '#access/detector';
import { type LocalModel, modelEnvironment, openModel } from '#access/screening';
import { measureEntities, measureMeaning, measureNeeds } from '../test/screening/measure-model.js';
import { LANGUAGES } from '../test/screening/model-cases.js';
import { piiCorpus } from '../test/screening/score.js';
import { stopwatch } from './support/figures.js';

/** Each is repeated to the size under test. */
const TEXTS = {
  'English prose': 'We walked to the park on 3 May and talked for a while, as we often do. ',
  'Chinese prose': '今天天气不错，我们下午3点去公园走走。',
  'Chinese records': '客户张三，手机13912340987，身份证11010519491231002X，邮箱zs@example.com。\n',
  'English records': 'Ann Lee, (212) 555-0187, 4242 4242 4242 4242, GB82 WEST 1234 5698 7654 32, ann@example.com\n',
  'server log': '2027-01-31T09:00:00.123Z 203.0.113.9 GET /v1/orders/550e8400-e29b-41d4-a716-446655440000 200 31ms\n',
  'escaped JSON': String.raw`{"note":"Ann Lee\n(212) 555-0187\n\"ann@example.com\"","city":"\u4e0a\u6d77"}` + '\n',
  'encoded URLs': '203.0.113.9 GET /search?q=red%20shoes&to=ann%40example.com&page=2 200\n',
  'short escaped lines': 'a%20b\n',
  'bold Markdown': '- **Phone:** 139 1234 0987\n',
  table: 'name,phone,passport,order\nAnn,2125550187,533380006,E10023456\n',
  settings: 'password: ${DB_PASSWORD}\nmax_tokens: 4096\ntoken = read(path)\n',
  'names of secrets': 'token ',
  'column of numbers': '4827301956\n',
  'column of amounts': '1234.56,78.90,120034\n',
  'column of cards': '4242424242424242\n',
  'column of mobiles': '13912340987\n',
  digits: '9',
  'spaced digits': '1 ',
  'groups of digits': '123-',
  'rows of numbers': '1234 5678 ',
  'letters and digits': 'ab12 ',
  'at signs': 'a@',
  colons: 'a::b ',
  'key headers': `-----BEGIN ${'private key'.toUpperCase()}-----`,
  'invisible characters': '1\u200b',
};

function megabytesPerSecond(piece: string, megabytes: number): number {
  const text = piece.repeat((megabytes * 1e6) / Buffer.byteLength(piece));
  const spent = stopwatch();
  detect(text);
  return Number((Buffer.byteLength(text) / spent().cpuMicroseconds).toFixed(1));
}

function measureDetector(megabytes: number): void {
  if (!(megabytes > 0)) throw new RangeError('Give a size in megabytes, or "model".');
  for (const piece of Object.values(TEXTS)) megabytesPerSecond(piece, 0.2);
  console.log('MB/s of UTF-8, by the size of the text. Linear time keeps each row level.');
  const row = (piece: string): object =>
    Object.fromEntries([megabytes / 4, megabytes].map((size) => [`${size} MB`, megabytesPerSecond(piece, size)]));
  console.table(Object.entries(TEXTS).map(([text, piece]) => ({ text, ...row(piece) })));
}

async function measureModel(model: LocalModel): Promise<void> {
  await model.start();
  for (const measure of [measureEntities, measureMeaning, measureNeeds]) {
    const rows = [];
    for (const language of LANGUAGES) rows.push({ language, ...(await measure(model, language)) });
    console.table(rows);
  }
  if (!process.env.CORPORA_DIR) return;
  console.log('Names and addresses in the public corpus:');
  const cases = piiCorpus().filter(({ lang, only }) => lang === 'zh' && !only);
  console.table([await measureEntities(model, 'zh', cases)]);
}

const [argument = '8'] = process.argv.slice(2);
if (argument === 'model') {
  const model = await openModel(modelEnvironment.parse(process.env), 'data');
  if (!model.classifier) throw new Error('Set SCREENING_MODEL_URL, or both SCREENING_ONNX_ models.');
  await measureModel(model).finally(() => model.onApplicationShutdown());
} else measureDetector(Number(argument));
