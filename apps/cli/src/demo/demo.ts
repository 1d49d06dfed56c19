import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { PaymentView } from '#spending/payments';
import { print } from '../deployment.js';
import { healthQuestion } from './scenarios/consent.js';
import { conversations } from './scenarios/conversation.js';
import { eventStream } from './scenarios/event-stream.js';
import { keepBooks } from './month/books.js';
import type { History } from './month/history.js';
import { GUEST } from './month/incidents.js';
import { liveMonth, startOfMonth } from './month/month.js';
import { STAFF } from './month/sample-data.js';
import {
  automaticPayment,
  confirmedPayment,
  mandatedRenewal,
  misreadAmount,
  refund,
  setUp,
} from './scenarios/payment.js';
import { tamperedExport } from './scenarios/proofs.js';
import { timeoutAfterCharging } from './scenarios/reconciliation.js';
import { screenedReply } from './scenarios/screening.js';
import { type DemoService, withDemoService } from './service.js';
import { AGENT, PIN, DemoClient, styled, USER } from './demo-client.js';

export async function runDemo({ stay = process.stdout.isTTY }: { stay?: boolean }): Promise<void> {
  const data = await mkdtemp(join(tmpdir(), 'countersign-demo-'));
  // None of the reader's settings: the demo must never reach a real database or provider.
  const { PATH, SystemRoot } = process.env;
  process.env = { PATH, SystemRoot, TERM: process.env.TERM, NO_COLOR: process.env.NO_COLOR, LOG_LEVEL: 'warn' };
  const interrupted = new Promise((resolve) => process.once('SIGINT', resolve).once('SIGTERM', resolve));
  const now = Date.now();
  const perform = async (service: DemoService): Promise<void> => {
    const demo = new DemoClient(service.url, service.keys);
    print(`Countersign is running at ${service.url}, on SQLite, with the sandbox provider: no real money moves.`);
    const { history, waiting } = await liveMonth(demo, service, now);
    const breaks = await keepBooks(history);
    print(
      `It has lived through a made-up month of ${history.payments.length} purchases, with ${breaks} breaks left open.`,
    );
    await play(demo);
    await tamperedExport(demo, service.services, data);
    await conversations(demo);
    if (!stay) {
      print('', 'To keep the service up and get a link for each role, run `npm run demo -- --stay`.');
      return;
    }
    await invite(history, waiting);
    await interrupted;
  };
  try {
    await withDemoService(data, startOfMonth(now), (service) => Promise.race([perform(service), interrupted]));
  } finally {
    await rm(data, { recursive: true, force: true });
  }
}

async function play(demo: DemoClient): Promise<void> {
  await setUp(demo);
  const first = await confirmedPayment(demo);
  await automaticPayment(demo);
  await misreadAmount(demo);
  await mandatedRenewal(demo);
  await refund(demo, first);
  await timeoutAfterCharging(demo);
  await eventStream(demo);
  await healthQuestion(demo);
  await screenedReply(demo);
}

async function invite(history: History, waiting: PaymentView): Promise<void> {
  const { url, keys, session } = history.demo;
  const guest = await history.signIn(GUEST);
  const body = JSON.stringify({
    userId: USER,
    agentId: AGENT,
    merchantId: 'video',
    amountMinor: 350,
    currency: 'CNY',
    utterance: '付3块5',
  });
  print(
    '',
    styled('bold', 'Your turn. The service stays up until you press Ctrl+C, and its data is then deleted.'),
    '',
    `   ${'user'.padEnd(13)}${guest.url}`,
    `   ${'approval'.padEnd(13)}${waiting.approvalUrl ?? ''}  (after the link above; the PIN is ${PIN.pin})`,
    ...STAFF.map(([role]) => `   ${role.padEnd(13)}${url}/console#key=${keys[role]}`),
    '',
    `API reference: ${url}/docs`,
    '',
    ...Object.entries({ ...keys, user: session }).map(([role, key]) => `   ${role.padEnd(13)}${key}`),
    '',
    'A payment to try:',
    '',
    `curl ${url}/v1/payments -H 'Authorization: Bearer ${keys.orchestrator}' \\`,
    `  -H 'Idempotency-Key: my-first' -H 'Content-Type: application/json' \\`,
    `  -d '${body}'`,
  );
}
