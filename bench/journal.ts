// Usage: node dist/bench/journal.js [PAYMENTS]
import { hash } from 'node:crypto';
import { finished } from 'node:stream/promises';
import { Logger } from '@nestjs/common';
import { DIMENSIONS, Journal, JournalExport, journalProjection } from '#finance';
import { Configuration, ProjectionRunner, type RecordedCommit, ReadModels } from '#ledger';
import { closeStores, createServices, openStores, Settings } from '#server';
import { Clock, DAY_MS } from '#time';
import { scratchFolder } from '../test/support/scratch.js';
import { peakMegabytes, stopwatch } from './support/figures.js';

const BATCH = 2_000;
const [USERS, MERCHANTS, AGENTS, DAYS] = [10_000, 200, 5, 365];
const START = Date.parse('2026-01-01T00:00Z');

const payments = Number(process.argv[2] ?? 1_000_000);
const results: object[] = [];
const key = (text: string): string => hash('md5', text).slice(0, 24);

function commitOf(index: number): RecordedCommit {
  const userKey = key(`user ${index % USERS}`);
  const event = {
    type: 'Executed',
    paymentId: `pay_${userKey}_${key(String(index))}`,
    merchantId: `merchant-${index % MERCHANTS}`,
    agentId: `agent-${index % AGENTS}`,
    amountMinor: 100 + (index % 9_000),
    currency: 'CNY',
    provider: 'stripe',
    providerRef: `pi_${index}`,
    sandbox: false,
  };
  const at = START + Math.floor((index / payments) * DAYS * DAY_MS);
  return { stored: { stream: `user-${userKey}` }, context: { at }, events: [event] } as unknown as RecordedCommit;
}

async function measure(step: string, work: () => Promise<unknown>): Promise<void> {
  await services.get(Configuration).refresh();
  const spent = stopwatch();
  await work();
  const { ms, cpuMicroseconds } = spent();
  results.push({ step, ms: Math.round(ms), cpuMs: Math.round(cpuMicroseconds / 1_000), peakMB: peakMegabytes() });
}

Logger.overrideLogger(['error']);
const folder = scratchFolder();
const settings = new Settings({ DATA_DIR: folder.path, MASTER_KEY: Buffer.alloc(32, 1).toString('base64') });
const stores = await openStores(settings, { create: true });
const services = await createServices(stores, settings);
try {
  const models = new ReadModels(stores.readModels, [journalProjection], stores.log);
  await new ProjectionRunner(models, stores.log, new Clock()).rebuild([journalProjection]);
  // The commits are handed straight to the projection, so that the log's own cost is not in the figure.
  await measure(`project ${payments} payments`, async () => {
    for (let first = 0; first < payments; first += BATCH) {
      const commits = Array.from({ length: Math.min(BATCH, payments - first) }, (_, index) => commitOf(first + index));
      await stores.readModels.transaction((db) => journalProjection.apply(db, commits, 0));
    }
  });
  const journal = services.get(Journal);
  await measure('balances as of a date', () => journal.balances({ toDate: '2026-09-30' }));
  for (const by of DIMENSIONS)
    await measure(`a page of totals by ${by}`, () => journal.totals({ by, toDate: '2026-09-30' }));
  await measure('a page of one day by user', () =>
    journal.totals({ by: 'user', fromDate: '2026-09-30', toDate: '2026-09-30' }),
  );
  for (const format of ['csv', 'hledger'] as const) {
    await measure(`export ${format}`, async () => {
      await finished((await services.get(JournalExport).open(format, {})).content.resume());
    });
  }
  console.table(results);
} finally {
  await services.close();
  await closeStores(stores);
  folder.remove();
}
