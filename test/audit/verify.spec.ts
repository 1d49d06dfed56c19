import { appendFileSync, mkdirSync, readdirSync, readFileSync, rmSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { scratchFolder } from '../support/scratch.js';
import { hashOf } from '../../libs/core/event-log/src/commit.js';
import { KEY, sampleEntries, SampleLog } from './signed-log.js';
import {
  type Checkpoint,
  type ProvableCommit,
  Fault,
  headerLine,
  openCheckpoint,
  openHeldCheckpoint,
  SigningKey,
  verifyBundle,
  VerifierKey,
  verifyReceipt,
} from '#core/proofs';

const SEED = 9162;
const key = KEY.verifier;
const log = new SampleLog(sampleEntries(13));
const { entries } = log;
const rewritten = new SampleLog(sampleEntries(13, (index) => (index === 6 ? 1 : 100 + index)));
const scratch = scratchFolder();
let folders = 0;
const newFolder = () => join(scratch.path, String(folders++));
afterAll(scratch.remove);

/** Anything but a `Fault` is a crash, and fails the test. */
function faultOf(verify: () => unknown) {
  try {
    verify();
    return undefined;
  } catch (error) {
    if (!(error instanceof Fault)) throw error;
    return { code: error.code, message: error.message, ...error.details };
  }
}

const faultIn = (folder: string, ...held: Checkpoint[]) => faultOf(() => verifyBundle(folder, key, held));

function replaceCommits(folder: string, others: ProvableCommit[]) {
  writeFileSync(join(folder, 'commits.jsonl'), others.map((entry) => `${headerLine(entry)}\n${entry.body}\n`).join(''));
}

function rehashed(entry: ProvableCommit) {
  const changed = { ...entry, body: entry.body.replace(/"amountMinor":\d+/, '"amountMinor":1') };
  return { ...changed, hash: hashOf(changed) };
}

type Mutation = (bytes: Buffer) => Buffer;
const spot = fc.noBias(fc.nat());
const spliced = (bytes: Buffer, at: number, cut: number, added: Uint8Array) =>
  Buffer.concat([bytes.subarray(0, at), added, bytes.subarray(at + cut)]);
const byLines =
  (change: (lines: string[]) => string[]): Mutation =>
  (bytes) =>
    Buffer.from(change(bytes.toString().split(/(?<=\n)/)).join(''));
const junk = fc.oneof(
  fc.uint8Array({ maxLength: 8 }),
  fc.constantFrom(' ', '\n', '\r', '0', '=', 'A', '\uFEFF', '{}\n').map((text) => Buffer.from(text)),
);
const mutation = fc.oneof(
  fc.tuple(spot, fc.nat(7)).map(([at, bit]): Mutation => (bytes) => {
    const index = at % bytes.length;
    return spliced(bytes, index, 1, Buffer.of(bytes[index]! ^ (1 << bit)));
  }),
  fc.tuple(spot, fc.nat(3), junk).map(
    ([at, cut, added]): Mutation =>
      (bytes) =>
        spliced(bytes, at % bytes.length, cut, added),
  ),
  junk.map(
    (added): Mutation =>
      (bytes) =>
        Buffer.concat([bytes, added]),
  ),
  spot.map(
    (at): Mutation =>
      (bytes) =>
        bytes.subarray(0, at % bytes.length),
  ),
  fc
    .tuple(spot, fc.constantFrom(1, 4))
    .map(([at, count]) => byLines((lines) => lines.toSpliced(at % lines.length, count))),
  fc
    .tuple(spot, spot)
    .map(([from, to]) => byLines((lines) => lines.toSpliced(to % (lines.length + 1), 0, lines[from % lines.length]!))),
  fc
    .tuple(spot, spot)
    .map(([a, b]) =>
      byLines((lines) =>
        lines.with(a % lines.length, lines[b % lines.length]!).with(b % lines.length, lines[a % lines.length]!),
      ),
    ),
);

describe.each([
  ['the whole log', undefined, { commits: 13, events: 26, streams: 3 }],
  ['one user', 'user-a', { commits: 5, events: 10, stream: 'user-a' }],
])('an export of %s', (_, stream, counts) => {
  const exported = (source = log) => source.export(newFolder(), stream, [4, 8]);

  it('verifies, alone and against earlier checkpoints', async () => {
    const folder = await exported();
    writeFileSync(join(folder, '.DS_Store'), '');
    expect(verifyBundle(folder, key)).toMatchObject(counts);
    expect(faultIn(folder, log.checkpoint(8), log.checkpoint(4), log.checkpoint())).toBeUndefined();
  });

  it('fails when it is mutated anywhere, in any file', async () => {
    const folder = await exported();
    const files = readdirSync(folder);
    expect(files).toHaveLength(3);
    for (const path of files.map((file) => join(folder, file))) {
      const original = readFileSync(path);
      const property = fc.property(mutation, (mutate) => {
        const mutated = mutate(original);
        fc.pre(!mutated.equals(original));
        writeFileSync(path, mutated);
        return faultIn(folder) !== undefined;
      });
      fc.assert(property, { seed: SEED, numRuns: 250 });
      writeFileSync(path, original);
      expect(faultIn(folder)).toBeUndefined();
    }
  });

  it('gives a fault, and never crashes, for a file that is noise, huge, missing or a folder', async () => {
    const folder = await exported();
    const header = (eventCount: number) => Buffer.from(`${headerLine({ ...entries[0]!, eventCount })}\n{}\n`);
    const noise = fc.oneof(
      fc.uint8Array({ maxLength: 300 }),
      fc.json().map((json) => Buffer.from(`${json}\n`)),
      fc.maxSafeNat().map(header),
    );
    for (const path of readdirSync(folder).map((file) => join(folder, file))) {
      const original = readFileSync(path);
      const property = fc.property(noise, (bytes) => {
        writeFileSync(path, bytes);
        return faultIn(folder) !== undefined;
      });
      fc.assert(property, { seed: SEED, numRuns: 40 });
      // Sparse, so that it takes no room.
      truncateSync(path, 2 ** 33);
      expect(faultIn(folder)).toBeDefined();
      rmSync(path);
      expect(faultIn(folder)).toMatchObject({ code: 'unreadable', message: expect.stringContaining('missing') });
      mkdirSync(path);
      expect(faultIn(folder)).toMatchObject({ code: 'unreadable', message: expect.stringContaining('not a file') });
      rmSync(path, { recursive: true });
      writeFileSync(path, original);
    }
  });

  it('refuses an added file, an added signature, other line endings and another key', async () => {
    const [a, b, c, d] = [await exported(), await exported(), await exported(), await exported()];
    writeFileSync(join(d, 'commits.jsonl'), readFileSync(join(d, 'commits.jsonl'), 'utf8').replaceAll('\n', '\r\n'));
    expect(faultIn(d)?.message).toContain('line endings');
    const other = new SigningKey(key.name, '22'.repeat(32));
    expect(faultOf(() => verifyBundle(a, other.verifier))?.code).toBe('bad_signature');
    writeFileSync(join(a, 'more.jsonl'), '{"type":"Refunded"}\n');
    appendFileSync(join(b, 'checkpoint'), other.sign('x\n').slice(3));
    writeFileSync(join(c, 'checkpoint'), log.checkpoint().note.replaceAll('\n', '\r\n'));
    expect([a, b, c].map((folder) => faultIn(folder)?.message)).toEqual(
      ['more.jsonl', 'signature was added', 'line endings'].map((cause): unknown => expect.stringContaining(cause)),
    );
  });

  it("shows a rewrite by the key's holder, and between which checkpoints", async () => {
    const folder = await exported(rewritten);
    expect(faultIn(folder, log.checkpoint(4))).toBeUndefined();
    expect(faultIn(folder, log.checkpoint(8), log.checkpoint(4))).toMatchObject({
      code: 'history_rewritten',
      message: expect.stringContaining('commits 4 to 7'),
    });
    expect(faultIn(folder, log.checkpoint())?.code).toBe('history_rewritten');
    expect(faultIn(await exported(new SampleLog(entries.slice(0, 10))), log.checkpoint())?.code).toBe('tail_cut');
  });
});

describe('the first wrong commit is named', () => {
  const edited = (entry: ProvableCommit) => ({ ...entry, body: rehashed(entry).body });

  it.each<[string, ProvableCommit[], string, number]>([
    ['changed', entries.with(5, edited(entries[5]!)).with(9, edited(entries[9]!)), 'commit_changed', 5],
    ['changed with its hash', entries.with(11, rehashed(entries[11]!)), 'commit_changed', 11],
    ['changed with its whole chain', rewritten.entries, 'commit_changed', 6],
    ['dropped', entries.toSpliced(4, 1), 'commit_dropped', 4],
    [
      'dropped, with the rest renumbered',
      entries.toSpliced(11, 1).map((entry, index) => ({ ...entry, index })),
      'commit_dropped',
      11,
    ],
    ['inserted', entries.toSpliced(3, 0, rehashed(entries[3]!)), 'commit_inserted', 3],
    ['repeated early', entries.toSpliced(3, 0, entries[8]!), 'commit_inserted', 3],
    ['repeated late', entries.toSpliced(8, 0, entries[3]!), 'commit_inserted', 8],
    ['appended', sampleEntries(14), 'commit_inserted', 13],
    ['swapped across streams', entries.with(6, entries[7]!).with(7, entries[6]!), 'commit_reordered', 6],
    ['cut', entries.slice(0, 10), 'tail_cut', 10],
  ])('in the whole log: %s', async (_, others, code, index) => {
    const folder = await log.export(newFolder());
    replaceCommits(folder, others);
    expect(faultIn(folder)).toMatchObject({ code, index, line: 4 * index + 1 });
  });

  it('when the leaves were altered to match, as far as the chains can tell', async () => {
    const forge = async (others: ProvableCommit[]) => {
      const folder = await new SampleLog(others.map((entry, index) => ({ ...entry, index }))).export(newFolder());
      writeFileSync(join(folder, 'checkpoint'), log.checkpoint().note);
      return faultIn(folder);
    };
    expect(await forge(entries.toSpliced(4, 1))).toMatchObject({
      code: 'commit_dropped',
      stream: 'user-b',
      revision: 2,
    });
    expect(await forge(entries.slice(0, 10))).toMatchObject({ code: 'tail_cut', index: 10 });
    expect(await forge(rewritten.entries)).toMatchObject({ code: 'root_mismatch' });
  });

  it.each<[string, (own: ProvableCommit[]) => ProvableCommit[], string, number]>([
    ['changed with its hash', (own) => own.with(4, rehashed(own[4]!)), 'commit_changed', 8],
    ['dropped', (own) => own.toSpliced(1, 1), 'commit_dropped', 2],
    ['repeated', (own) => own.toSpliced(2, 0, own[1]!), 'commit_inserted', 2],
    ['swapped', (own) => own.with(1, own[2]!).with(2, own[1]!), 'commit_reordered', 4],
    ['cut', (own) => own.slice(0, 3), 'tail_cut', 6],
  ])("in one user's stream: %s", async (_, change, code, revision) => {
    const folder = await log.export(newFolder(), 'user-a');
    replaceCommits(folder, change(log.proven('user-a')));
    expect(faultIn(folder)).toMatchObject({ code, stream: 'user-a', revision });
  });
});

it('reads commits that are larger than its buffer, and bytes that only decode alike as different', async () => {
  const [first] = sampleEntries(1);
  const large = { ...first!, body: first!.body.replace('付款', '付'.repeat(300_000)) };
  const folder = await new SampleLog([{ ...large, hash: hashOf(large) }]).export(newFolder());
  expect(faultIn(folder)).toBeUndefined();
  const path = join(folder, 'commits.jsonl');
  const bytes = readFileSync(path);
  writeFileSync(path, spliced(bytes, bytes.indexOf('\uFFFD'), 3, Buffer.of(0xff)));
  expect(faultIn(folder)?.code).toBe('commit_changed');
});

describe('a receipt', () => {
  const receipt = log.receipt('user-b', [4]);
  const json = JSON.stringify(receipt);
  const codeOf = (other: object, ...held: Checkpoint[]) =>
    faultOf(() => verifyReceipt(JSON.stringify(other), key, held))?.code;

  it('verifies however its JSON was saved', () => {
    const saved = `\uFEFF${JSON.stringify(receipt, undefined, 2).replaceAll('\n', '\r\n')}`;
    expect(verifyReceipt(saved, key, [log.checkpoint(4)]).commits).toEqual(receipt.commits);
  });

  it('fails when a mutation changes anything that it says', () => {
    const property = fc.property(mutation, (mutate) => {
      const mutated = mutate(Buffer.from(json)).toString();
      return (
        faultOf(() => verifyReceipt(mutated, key)) !== undefined || JSON.stringify(JSON.parse(mutated.trim())) === json
      );
    });
    fc.assert(property, { seed: SEED, numRuns: 400 });
  });

  it('cannot lose a commit, gain a field, or borrow from another', () => {
    const { commits } = receipt;
    expect(codeOf({ ...receipt, commits: commits.slice(0, 2) })).toBe('commit_dropped');
    expect(codeOf({ ...receipt, commits: commits.toReversed() })).toBe('commit_reordered');
    expect(codeOf({ ...receipt, commits: log.receipt('user-a').commits })).toBe('commit_changed');
    expect(codeOf({ ...receipt, refunded: true })).toBe('unreadable');
    expect(codeOf({ ...receipt, checkpoint: rewritten.checkpoint().note })).toBe('root_mismatch');
    expect(codeOf({ ...receipt, checkpoint: receipt.statement })).toBe('unreadable');
    expect(codeOf(receipt, log.checkpoint(5))).toBe('consistency_unproven');
  });
});

describe('a checkpoint', () => {
  const checkpoint = log.checkpoint();

  it('is read as an auditor may have kept it, also with a witness having signed it', () => {
    const { note } = checkpoint;
    const witnessed = note + new SigningKey('witness', '33'.repeat(32)).sign('x\n').slice(3);
    for (const saved of [
      `\uFEFF${note.replaceAll('\n', '\r\n')}`,
      note.trim(),
      note.replaceAll('\n', '  \n'),
      `${note}\n`,
      JSON.stringify({ note }),
      witnessed,
    ])
      expect(openHeldCheckpoint(saved, key, 'It')).toMatchObject({ size: 13, root: checkpoint.root });
  });

  it('has one spelling of its size', () => {
    const note = KEY.sign(checkpoint.note.replace('\n13\n', '\n013\n').replace(/\n—.*\n/, ''));
    expect(faultOf(() => openCheckpoint(note, key, 'It'))?.message).toBe('It is signed, but is not a checkpoint.');
  });

  it('needs a key whose id is its own', () => {
    expect(VerifierKey.parse(`\uFEFF${key.toString()}\r\n`).toString()).toBe(key.toString());
    for (const text of ['', 'key', `x${key.toString()}`])
      expect(() => VerifierKey.parse(text)).toThrow('not a public key');
  });
});
