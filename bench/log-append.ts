// Appends per second and CPU per append of one event log, and the speed of copying it.
// node dist/bench/log-append.js [appends] [URL of an empty log; by default a private PostgreSQL]
import { randomBytes } from 'node:crypto';
import { copyLog, EMPTY_HEAD, type EventLog, headAfter, nextCommit, openEventLog } from '#event-log';
import { startPostgres } from '../test/support/postgres.js';
import { printCommitRate } from './support/figures.js';

const WRITERS = 64;
const EVENTS = ['IntentRecorded', 'AmountValidated', 'PaymentAuthorized'].map((type) => ({
  type,
  sealed: randomBytes(200).toString('base64'),
}));

async function write(log: EventLog, stream: string, count: number): Promise<void> {
  for (let head = EMPTY_HEAD, done = 0; done < count; done++) {
    const commit = nextCommit(stream, head, { at: Date.now(), command: 'ProposePayment' }, EVENTS);
    if ((await log.append([commit])) === 'conflict') throw new Error('The log was not empty');
    head = headAfter(commit);
  }
}

const each = Math.ceil(Number(process.argv[2] ?? 100_000) / WRITERS);
const postgres = await startPostgres();
try {
  const log = await openEventLog(process.argv[3] ?? (await postgres.newDatabase()));
  const copy = await openEventLog(await postgres.newDatabase());
  await printCommitRate('append', each * WRITERS, () =>
    Promise.all(Array.from({ length: WRITERS }, (_, writer) => write(log, `user-${writer}`, each))),
  );
  await printCommitRate('copy to PostgreSQL', each * WRITERS, () => copyLog(log, copy));
  await Promise.all([log.close(), copy.close()]);
} finally {
  await postgres.stop();
}
