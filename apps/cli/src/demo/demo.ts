import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { initialise } from '../commands/keys.js';
import { print } from '../deployment.js';
import { spawnService } from '../service-process.js';
import { healthQuestion } from './consent-scene.js';
import { eventStream } from './event-stream.js';
import {
  automaticPayment,
  confirmedPayment,
  loopingAgent,
  mandatedRenewal,
  misreadAmount,
  refund,
  setUp,
} from './payment-scenes.js';
import { timeoutAfterCharging } from './reconciliation-scene.js';
import { screenedReply } from './screening-scene.js';
import { AGENT, PIN, Stage, styled, USER } from './stage.js';

const MAIN = fileURLToPath(new URL('../main.js', import.meta.url));

export async function runDemo(): Promise<void> {
  const data = await mkdtemp(join(tmpdir(), 'countersign-demo-'));
  // None of the reader's settings: the demo must never reach a real database or provider.
  const { PATH, SystemRoot } = process.env;
  process.env = { PATH, SystemRoot, TERM: process.env.TERM, NO_COLOR: process.env.NO_COLOR, LOG_LEVEL: 'warn' };
  const interrupted = new Promise((resolve) => process.once('SIGINT', resolve).once('SIGTERM', resolve));
  try {
    const keys = await initialise({ data });
    const service = await spawnService([MAIN, 'serve', '--data', data, '--port', '0'], process.env, (text) =>
      process.stderr.write(text),
    );
    try {
      const stage = new Stage(service.url, keys);
      print(`Countersign is running at ${service.url}, on SQLite, with the sandbox provider: no real money moves.`);
      await play(stage);
      if (!process.stdout.isTTY) return;
      invite(stage);
      await Promise.race([interrupted, service.exited]);
    } finally {
      await service.stop();
    }
  } finally {
    await rm(data, { recursive: true, force: true });
  }
}

async function play(stage: Stage): Promise<void> {
  await setUp(stage);
  const first = await confirmedPayment(stage);
  await automaticPayment(stage);
  await misreadAmount(stage);
  await mandatedRenewal(stage);
  await refund(stage, first);
  await timeoutAfterCharging(stage);
  // Last, because it uses up the user's payments for this minute.
  await loopingAgent(stage);
  await eventStream(stage);
  await healthQuestion(stage);
  await screenedReply(stage);
}

function invite({ url, keys, session }: Stage): void {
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
    `API reference: ${url}/docs`,
    '',
    ...Object.entries({ ...keys, user: session }).map(([role, key]) => `   ${role.padEnd(13)}${key}`),
    `   ${'PIN'.padEnd(13)}${PIN.pin}`,
    '',
    "The loop has used up this minute's payments. In a minute, this one goes through:",
    '',
    `curl ${url}/v1/payments -H 'Authorization: Bearer ${keys.orchestrator}' \\`,
    `  -H 'Idempotency-Key: my-first' -H 'Content-Type: application/json' \\`,
    `  -d '${body}'`,
  );
}
