// Usage: node dist/bench/verify.js [EVENTS]
// Verifies bundles of a tenth of the events and of all of them. The heap is capped, so any growth with events fails.
import { hash } from 'node:crypto';
import { mkdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import { EMPTY_HEAD, type Head, headAfter, nextCommit } from '#core/event-log';
import { type ProvableCommit, Frontier, leafHash, signCheckpoint, SigningKey, writeBundle } from '#core/proofs';
import { scratchFolder } from '../test/support/scratch.js';
import { measureCommand } from './support/command.js';

const HEAP_MB = 48;
const USERS = 10_000;
const PAGE_COMMITS = 1_000;
/** An automatic payment's two commits, with about as many bytes as real ones. */
const COMMITS = [
  { input: 900, types: ['UtteranceRecorded', 'IntentRecorded', 'AmountValidated', 'PaymentAuthorized'] },
  { input: 200, types: ['Executed'] },
];
const EVENTS_PER_COMMIT = 2.5;

const key = new SigningKey('countersign/bench', '01'.repeat(32));
const id = (text: string): string => hash('md5', text).slice(0, 24);

function* pagesOf(commits: number): Generator<ProvableCommit[]> {
  const heads = new Map<string, Head>();
  const page: ProvableCommit[] = [];
  for (let payment = 0, index = 0; index < commits; payment++) {
    const user = id(`user ${payment % USERS}`);
    const stream = `user-${user}`;
    const fields = { paymentId: `pay_${user}_${id(String(payment))}`, amountMinor: 990, rest: 'x'.repeat(100) };
    for (const { input, types } of COMMITS) {
      const context = { at: index, input: 'x'.repeat(input) };
      const events = types.map((type) => ({ type, ...fields }));
      const commit = nextCommit(stream, heads.get(stream) ?? EMPTY_HEAD, context, events);
      heads.set(stream, headAfter(commit));
      page.push({ ...commit, index: index++ });
    }
    if (page.length >= PAGE_COMMITS) yield page.splice(0);
  }
  yield page;
}

async function measure(folder: string, events: number): Promise<object> {
  const commits = Math.ceil(events / EVENTS_PER_COMMIT);
  const tree = new Frontier();
  for (const page of pagesOf(commits)) for (const entry of page) tree.add(leafHash(entry.hash));
  mkdirSync(folder);
  const { note } = signCheckpoint(key, key.verifier.name, tree);
  await writeBundle(folder, { checkpoint: note, pages: Readable.from(pagesOf(commits)) });

  const command = ['audit', 'verify', folder, '--key', key.verifier.toString()];
  const { figures } = measureCommand(command, [`--max-old-space-size=${HEAP_MB}`]);
  return { ...figures, bundleMB: Math.round(statSync(join(folder, 'commits.jsonl')).size / 1e6) };
}

const events = Number(process.argv[2] ?? 1_000_000);
const scratch = scratchFolder();
try {
  const results: object[] = [];
  for (const count of [events / 10, events]) results.push(await measure(join(scratch.path, String(count)), count));
  console.table(results);
} finally {
  scratch.remove();
}
