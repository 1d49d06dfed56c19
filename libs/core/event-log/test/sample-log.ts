import { type Commit, type EventLog, openEventLog } from '../src/index.js';
import { chain } from './log-contract.js';

/** A log in memory whose streams are interleaved unevenly, some commits following one of their own stream. */
export async function sampleLog(size: number) {
  const log = await openEventLog('sqlite::memory:');
  const last = new Map<string, Commit>();
  const appends = Array.from({ length: size }, (_, index) => {
    const stream = `user-${(index * index) % 11}`;
    const commits = chain(stream, [1 + (index % 3)], last.get(stream));
    last.set(stream, commits[0]!);
    return log.append(commits);
  });
  await Promise.all(appends);
  return log;
}

/** Every commit in the global order, without the positions, which differ from store to store. */
export async function contentOf(log: EventLog) {
  return (await log.readAll(0, 10_000)).map(({ position, ...commit }) => commit);
}
