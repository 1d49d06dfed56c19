// Usage: node dist/bench/reconcile.js [ROWS...]
import { execFileSync } from 'node:child_process';
import { hash } from 'node:crypto';
import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { monitorEventLoopDelay } from 'node:perf_hooks';
import { fileURLToPath } from 'node:url';
import { CommandBus } from '@nestjs/cqrs';
import { ImportStatement, RunReconciliation } from '#books/reconciliation';
import { type RecordedCommit, streamId, systemOrigin, userStream } from '#core/ledger';
import { inserterFor } from '#core/projections';
import { Settings } from '#core/settings';
import { closeStores, openStores } from '#core/stores';
import { paymentsProjection } from '#spending/payments';
import { SANDBOX_ROUTE } from '#spending/providers';
import { projectInThread, withServices } from '#server';
import { DAY_MS } from '#core/time';
import { reportLine, STRIPE_HEADER } from '../test/finance/reconciliation-desk.js';
import { scratchFolder } from '../test/support/scratch.js';
import { peakMegabytes, stopwatch } from './support/figures.js';

const START = Date.UTC(2025, 2, 1);
const PERIOD = { from: START, to: START + 30 * DAY_MS };
const MASTER_KEY = Buffer.alloc(32, 1).toString('base64');
const USERS = 10_000;
const BATCH = 5_000;
/** One row in this many has the wrong amount. */
const BREAK_EVERY = 1_000;

const settingsOf = (folder: string): Settings =>
  new Settings({ DATA_DIR: join(folder, 'data'), MASTER_KEY, LOG_LEVEL: 'warn' });
const hex = (text: string): string => hash('sha256', text).slice(0, 24);

interface Sale {
  readonly index: number;
  readonly userKey: string;
  readonly paymentId: string;
  readonly amountMinor: number;
  readonly at: number;
}

function saleOf(index: number, rows: number): Sale {
  const userKey = hex(`user ${index % USERS}`);
  const at = START + Math.floor((index / rows) * (PERIOD.to - START));
  return {
    index,
    userKey,
    paymentId: streamId('pay', userKey, hex(`payment ${index}`)),
    amountMinor: 100 + (index % 9_000),
    at,
  };
}

function commitOf({ index, userKey, paymentId, amountMinor, at }: Sale): RecordedCommit {
  const intent = { paymentId, agentId: 'assistant', merchantId: 'video', amountMinor, currency: 'CNY' };
  const window = { date: '2025-03-01', endsAt: PERIOD.to };
  const authorization = { route: SANDBOX_ROUTE, sandbox: true, day: window, month: window, tier: 'auto', reasons: [] };
  const events = [
    { type: 'IntentRecorded', ...intent, fingerprint: hash('sha256', paymentId), language: 'zh' },
    { type: 'PaymentAuthorized', ...intent, ...authorization },
    { type: 'Executed', ...intent, providerRef: paymentId },
  ];
  const commit = {
    stored: { position: index + 1, stream: userStream(userKey) },
    context: { at, traceId: hex(paymentId) },
    events,
  };
  return commit as unknown as RecordedCommit;
}

/** The payments go straight into the read model, which is where a run reads them, and into the sandbox's books. */
async function prepare(folder: string, rows: number): Promise<void> {
  await withServices(settingsOf(folder), () => Promise.resolve(), { create: true });
  const stores = await openStores(settingsOf(folder));
  appendFileSync(join(folder, 'report.csv'), `${STRIPE_HEADER}\n`);
  for (let first = 0; first < rows; first += BATCH) {
    const sales = Array.from({ length: Math.min(BATCH, rows - first) }, (_, index) => saleOf(first + index, rows));
    await stores.readModels.transaction((db) =>
      paymentsProjection.apply(db, sales.map(commitOf) as never[], inserterFor(db, 0)),
    );
    const charges = sales.map(({ paymentId, amountMinor, at }) => {
      return { payment_id: paymentId, amount_minor: amountMinor, currency: 'CNY', status: 'succeeded', at };
    });
    await stores.sandbox.insertMany('sandbox_charges', charges);
    const lines = sales.map(({ index, paymentId, amountMinor, at }) => {
      const wrong = Number(index % BREAK_EVERY === 0);
      return reportLine({
        id: `txn_${hex(paymentId)}`,
        at,
        amountMinor: amountMinor + wrong,
        intent: paymentId,
        paymentId,
      });
    });
    appendFileSync(join(folder, 'report.csv'), `${lines.join('\n')}\n`);
  }
  await closeStores(stores);
}

/** As `countersign statement import` does it. */
function measure(folder: string): Promise<object> {
  return withServices(settingsOf(folder), async (services) => {
    const done = new AbortController();
    const projecting = projectInThread(settingsOf(folder), done.signal);
    const stalls = monitorEventLoopDelay();
    stalls.enable();
    const spent = stopwatch();
    const request = { path: join(folder, 'report.csv'), provider: 'sandbox', period: PERIOD };
    const [commands, caller] = [services.get(CommandBus), systemOrigin('bench')];
    const { statement } = await commands.execute(new ImportStatement(request, caller));
    const importMs = spent().ms;
    const { report } = await commands.execute(new RunReconciliation({ runId: statement.runId ?? '' }, caller));
    const total = spent();
    done.abort();
    await projecting;

    const rows = statement.rowCount;
    const planted = Math.ceil(rows / BREAK_EVERY);
    if (
      JSON.stringify(report?.breaks) !== `{"amount_differs":${planted}}` ||
      report?.matched[0]?.count !== rows - planted
    )
      throw new Error(`The run did not find exactly what was planted: ${JSON.stringify(report)}`);
    const seconds = (ms: number): number => Math.round(ms / 100) / 10;
    return {
      rows,
      importSeconds: seconds(importMs),
      reconcileSeconds: seconds(total.ms - importMs),
      totalSeconds: seconds(total.ms),
      cpuSeconds: seconds(total.cpuMicroseconds / 1_000),
      peakMB: peakMegabytes(),
      longestStallMs: Math.round(stalls.max / 1e6),
    };
  });
}

/** Each step has a process of its own, so that the peak memory is that of the import and the run alone. */
function inChild(...args: string[]): string {
  return execFileSync(process.execPath, [fileURLToPath(import.meta.url), ...args], { encoding: 'utf8' });
}

function benchmark(rows: string): unknown {
  const folder = scratchFolder();
  try {
    inChild('--prepare', folder.path, rows);
    return JSON.parse(inChild('--measure', folder.path));
  } finally {
    folder.remove();
  }
}

const args = process.argv.slice(2);
const [mode, folder = '', rows] = args;
if (mode === '--prepare') await prepare(folder, Number(rows));
else if (mode === '--measure') console.log(JSON.stringify(await measure(folder)));
else console.table((args.length > 0 ? args : ['100000', '1000000']).map(benchmark));
