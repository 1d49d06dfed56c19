import { strict as assert } from 'node:assert';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import type { RunView, StatementView } from '#books/reconciliation';
import type { PaymentView } from '#spending/payments';
import { DAY_MS, toIso } from '#core/time';
import type { FeedPage } from '#oversight/webhooks';
import { ENGLISH_TOTALS } from '../../libs/core/amounts/test/utterances-en.js';
import { CHINESE_TOTALS } from '../../libs/core/amounts/test/utterances-zh.js';
import { sampleEntries, writeStatement } from '../../libs/books/statements/test/statement-files.js';
import { type Line, reportOf } from '../../test/finance/reconciliation-desk.js';
import { Payer, PIN } from '../../test/support/payer.js';
import { eventually, times } from '../../test/support/service.js';
import { openTask } from '../../test/support/tasks.js';
import { createHook } from '../../test/webhooks/hooks.js';
import { runCommand } from '../support/command.js';
import { consoleQueries } from '../support/queries.js';
import type { Deployment, Timing } from './deployment.js';

/** By name. Each makes what it needs, so that any can run alone. */
type Rows = Record<string, () => Timing | Promise<Timing>>;

const REPEATS = 10;
/** One row of the statement in this many has the wrong amount. */
const BREAK_EVERY = 100;
const PATIENCE_MS = 600_000;

/** The manual is prose, tables, code, numbers and some Chinese, and was not written to be screened. */
const MANUAL = ['payments', 'consent', 'amounts', 'providers', 'statements', 'operations']
  .map((page) => readFileSync(`docs/${page}.md`, 'utf8'))
  .join('');
const UTTERANCES = [...CHINESE_TOTALS, ...ENGLISH_TOTALS].map(([text = '']) => text);

function jsonLines(texts: readonly string[], count: number): string {
  return Array.from({ length: count }, (_, index) => JSON.stringify({ text: texts[index % texts.length] })).join('\n');
}

function startUpRows(at: Deployment): Rows {
  return {
    'CLI start: --help': () => runCommand(['--help']),
    'CLI start: amount': () => runCommand(['amount', '三杯，每杯十八块五']),
    'CLI start: screen': () => runCommand(['screen', 'Call 13912340987']),
    'CLI start: audit key': () => at.command(['audit', 'key']),
    'CLI start: journal balances': () => at.command(['journal', 'balances', '--sandbox']),
  };
}

function readerRows(at: Deployment): Rows {
  const { scale } = at;
  const read = (format: 'stripe' | 'alipay_trade' | 'wechatpay'): Rows => ({
    [`CLI statement read: ${format}, 10,000 rows`]: async () => {
      await writeStatement(at.path('bill.csv'), format, sampleEntries(10_000 * scale));
      return runCommand(['statement', 'read', at.path('bill.csv'), '--json']);
    },
  });
  return {
    'CLI amount: 10,000 lines': () =>
      runCommand(['amount', '--jsonl'], { input: jsonLines(UTTERANCES, 10_000 * scale) }),
    'CLI screen: 10,000 lines': () =>
      runCommand(['screen', '--jsonl'], { input: jsonLines(MANUAL.split('\n'), 10_000 * scale) }),
    'CLI label: a folder of 50 files': () => {
      mkdirSync(at.path('documents'));
      for (let index = 0; index < 50 * scale; index++)
        writeFileSync(at.path(`documents/${index}.md`), MANUAL.slice(index * 50, index * 50 + 10_000));
      return at.command(['label', at.path('documents')]);
    },
    ...read('stripe'),
    ...read('alipay_trade'),
    ...read('wechatpay'),
  };
}

async function queryRows(at: Deployment): Promise<Rows> {
  const { service, busiest } = at;
  const { auditor, finance } = service.keys;
  const queries: Record<string, [string, string]> = {
    ...(await consoleQueries(service, busiest.userId)),
    'An inclusion proof': [auditor, `audit/proofs/inclusion?stream=user-${at.sales[0]?.id.split('_')[1]}&revision=0`],
    'A consistency proof': [auditor, 'audit/proofs/consistency?from=1000'],
    "A user's notices": [busiest.token, 'me/notices'],
    'The feed, for a rare kind': [finance, 'feed?kind=dispute_opened'],
  };
  return Object.fromEntries(
    Object.entries(queries).map(([name, [key, path]]) => [
      `Query: ${name}`,
      () => at.each(REPEATS, () => service.call(key, `GET /v1/${path}`)),
    ]),
  );
}

function requestRows(at: Deployment): Rows {
  const { service, busiest, sales } = at;
  const { orchestrator, app } = service.keys;
  const text = MANUAL.slice(0, 5_000 * at.scale);
  const confirming = async (payer: Payer, amountMinor: number, factor?: object): Promise<Timing> => {
    const waiting = await times(REPEATS, (index) => payer.pay(amountMinor + index, { utterance: undefined }));
    return at.each(REPEATS, async (index) => {
      assert.equal((await payer.confirm(waiting[index] as PaymentView, factor)).status, 'executed');
    });
  };
  return {
    'Confirm with a tap': () => confirming(busiest, 2_000),
    'Confirm with a PIN': () => busiest.enrolPin().then(() => confirming(busiest, 50_000, PIN)),
    'Refund an old payment': () =>
      at.each(REPEATS, async (index) =>
        assert.equal((await busiest.refund(sales[index] ?? { id: '' }, 1)).status, 201),
      ),
    'Screen a draft of 5,000 characters': async () => {
      const route = `POST /v1/tasks/${(await openTask(busiest)).id}/screenings`;
      return at.each(REPEATS, () => service.call(orchestrator, route, { text, audience: 'cloud_model' }));
    },
    'Label a document of 5,000 characters': () =>
      at.each(REPEATS, (index) => service.call(app, 'POST /v1/labels', { id: `document-${index}`, text })),
  };
}

function historyRows(at: Deployment): Rows {
  const { service, busiest } = at;
  const { app, finance, auditor, admin } = service.keys;
  const download = (key: string, route: string) => (): Promise<Timing> => at.watching(() => at.transfer(key, route));
  const readFeed = async (key: string): Promise<void> => {
    for (let page: FeedPage<object> | undefined; page?.hasMore !== false;)
      page = await service.call(key, `GET /v1/feed?limit=1000${page ? `&cursor=${page.nextCursor}` : ''}`);
  };
  const draft = { document: { velocity: { perMinute: 20, perDay: 200 } } };
  return {
    'Export the journal as CSV': download(finance, 'GET /v1/journal/export?book=sandbox&format=csv'),
    'Export the journal for hledger': download(finance, 'GET /v1/journal/export?book=sandbox&format=hledger'),
    'Export a user with a third of the payments': download(app, `POST /v1/users/${busiest.userId}/export`),
    "That user's state, from the log": download(auditor, `GET /v1/audit/users/${busiest.userId}/state`),
    'The whole feed of notices': () => at.watching(() => readFeed(finance)),
    'The whole feed of commits': () => at.watching(() => readFeed(auditor)),
    'Backtest a policy': () => at.watching(() => service.call(admin, 'POST /v1/policy/payments/backtest', draft)),
    'Pay 100 times, until a webhook has had each': async () => {
      const [hook, count] = [await createHook(service), 100 * at.scale];
      const payers = await times(REPEATS, () => Payer.regular(service));
      await eventually(() => assert.equal(hook.receiver.received.length, REPEATS));
      return at
        .watching(async () => {
          await Promise.all(payers.map((payer) => at.each(count / REPEATS, () => payer.pay(1))));
          await eventually(() => assert.equal(hook.receiver.received.length, REPEATS + count), PATIENCE_MS);
        })
        .finally(hook.remove);
    },
  };
}

function reconciliationRows(at: Deployment): Rows {
  const { service, sales } = at;
  const { finance } = service.keys;
  const finished = (runId: string): Promise<RunView> =>
    eventually(async () => {
      const run = await service.call<RunView>(finance, `GET /v1/reconciliations/${runId}`);
      assert.notEqual(run.status, 'running');
      return run;
    }, PATIENCE_MS);
  const upload = (lines: Line[], planted: object): Promise<Timing> => {
    const file = reportOf(lines);
    return at.watching(async () => {
      const statement = await service.call<StatementView>(finance, 'POST /v1/statements?provider=sandbox', file);
      assert.deepEqual((await finished(statement.reconciliationId ?? '')).report?.breaks, planted);
    });
  };
  return {
    'Upload a statement of every payment, and reconcile': () => {
      const lines = sales.map(({ id, amountMinor, at }, index) => {
        const wrong = Number(index % BREAK_EVERY === 0);
        return { id: `txn_${index}`, at, amountMinor: amountMinor + wrong, intent: id, paymentId: id };
      });
      return upload(lines, { amount_differs: Math.ceil(sales.length / BREAK_EVERY) });
    },
    'Upload 1,000 charges that we never made, as breaks': () => {
      const lines = Array.from({ length: 1_000 * at.scale }, (_, index) => {
        const paymentId = (sales[index % sales.length]?.id ?? '').slice(0, -8) + String(index).padStart(8, '0');
        return { id: `txn_stray_${index}`, at: Date.now() - 40 * DAY_MS, amountMinor: 100, paymentId };
      });
      return upload(lines, { missing_in_ledger: lines.length });
    },
    'CLI reconcile': () => at.command(['reconcile', 'sandbox', '--from', toIso(Date.now() - DAY_MS / 2)]),
  };
}

function custodyRows(at: Deployment): Rows {
  const once = (work: () => Timing): (() => Timing) => {
    let timing: Timing | undefined;
    return () => (timing ??= work());
  };
  const [bundle, backup, keyFile] = [at.path('bundle'), at.path('backup'), at.path('key')];
  const exported = once(() => at.command(['audit', 'export', '--out', bundle]));
  const backedUp = once(() => at.command(['backup', '--out', backup, '--include-key']));
  const archived = once(() => at.command(['archive', 'run'], { env: { ARCHIVE_AFTER_DAYS: '0' } }));
  const after = (before: () => Timing, work: () => Timing | Promise<Timing>) => (): Timing | Promise<Timing> => {
    before();
    return work();
  };
  const { service, busiest, sales } = at;
  return {
    'CLI audit export': exported,
    'CLI audit verify': after(exported, () => {
      writeFileSync(keyFile, at.command(['audit', 'key']).stdout);
      return runCommand(['audit', 'verify', bundle, '--key', keyFile]);
    }),
    'CLI audit export: the busiest user': () =>
      at.command(['audit', 'export', '--out', at.path('user-bundle'), '--user', busiest.userId]),
    'CLI audit replay': () => at.command(['audit', 'replay']),
    'CLI backup': backedUp,
    'CLI restore': after(backedUp, () => runCommand(['restore', backup, '--data', at.path('restored')])),
    'CLI archive run': archived,
    'CLI archive verify': after(archived, () => at.command(['archive', 'verify'])),
    'Archived: a receipt': after(archived, () =>
      at.each(REPEATS, (index) => {
        const sale = sales[Math.floor((index * sales.length) / REPEATS)];
        return service.call(service.keys.auditor, `GET /v1/payments/${sale?.id}/receipt`);
      }),
    ),
    'Archived: export the busiest user': after(archived, () =>
      at.watching(() => at.transfer(service.keys.app, `POST /v1/users/${busiest.userId}/export`)),
    ),
    'Archived: CLI audit replay': after(archived, () => at.command(['audit', 'replay'])),
  };
}

/** In the order in which they run. The archive is last, because it changes where every commit is read from. */
export async function rowsFor(at: Deployment): Promise<Rows> {
  return {
    ...startUpRows(at),
    ...readerRows(at),
    ...(await queryRows(at)),
    ...requestRows(at),
    ...historyRows(at),
    ...reconciliationRows(at),
    ...custodyRows(at),
  };
}
