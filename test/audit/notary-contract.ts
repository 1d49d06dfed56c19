import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { Logger } from '@nestjs/common';
import { CommandBus } from '@nestjs/cqrs';
import { BundleExporter, CheckpointStore, LogCheck, Notary, Proofs, VerifyLogNow } from '#oversight/notary';
import { RecordRestore } from '#context/directory';
import { type AppendResult, type Commit, EventLog, hashOf, type StoredCommit } from '#core/event-log';
import { systemOrigin } from '#core/ledger';
import { ProjectionRunner, ReadModels } from '#core/projections';
import { Health } from '#oversight/operations';
import { openCheckpoint, provesConsistency, provesInclusion, verifyBundle } from '#core/proofs';
import { Settings } from '#core/settings';
import type { Stores } from '#core/stores';
import { createServices } from '#server';
import { Clock } from '#core/time';
import { treeProjection } from '../../libs/oversight/notary/src/read-models/merkle-tree.js';
import { sampleEntries } from './signed-log.js';
import { scratchFolder } from '../support/scratch.js';

/** A log whose rows a test can alter, as someone with the database could. Its positions have gaps. */
class AlterableLog extends EventLog {
  rows: StoredCommit[] = [];

  append(commits: readonly Commit[]): Promise<AppendResult> {
    for (const commit of commits) this.rows.push({ ...commit, position: (this.rows.at(-1)?.position ?? 0) + 3 });
    return this.lastPosition();
  }

  read(stream: string, from: number, limit: number) {
    return Promise.resolve(this.rows.filter((row) => row.stream === stream && row.revision >= from).slice(0, limit));
  }

  /** Short pages, which the port allows. */
  readAll(after: number, limit: number) {
    return Promise.resolve(this.rows.filter(({ position }) => position > after).slice(0, Math.min(limit, 100)));
  }

  lastPosition() {
    return Promise.resolve(this.rows.at(-1)?.position ?? 0);
  }

  close() {
    return Promise.resolve();
  }
}

const COMMITS = sampleEntries(900).map(({ index, ...commit }) => commit);

/** One deployment's life, in order, over real databases. */
export function describeNotary(open: () => Promise<Omit<Stores, 'log'>>) {
  const scratch = scratchFolder();
  const log = new AlterableLog();
  const settings = new Settings({ DATA_DIR: scratch.path, MASTER_KEY: Buffer.alloc(32, 1).toString('base64') });
  let stores: Omit<Stores, 'log'>;
  let instances: Awaited<ReturnType<typeof createServices>>[];
  let runner: ProjectionRunner;
  let [written, folders] = [0, 0];

  const get = <Service>(type: new (...parts: never[]) => Service) => instances[0]!.get(type);
  const grow = (count: number) => log.append(COMMITS.slice(written, (written += count)));
  const sign = async () => (await get(Notary).sign('read')).checkpoint;
  const listed = async () => (await get(CheckpointStore).list({})).items;
  const rebuild = () => runner.rebuild([treeProjection]);
  async function project() {
    while ((await runner.step()) > 0);
  }
  function newFolder() {
    const folder = join(scratch.path, String(folders++));
    mkdirSync(folder);
    return folder;
  }

  beforeAll(async () => {
    Logger.overrideLogger(false);
    stores = await open();
    const start = () => createServices({ ...stores, log }, settings);
    instances = [await start(), await start()];
    runner = new ProjectionRunner(new ReadModels(stores.readModels, [treeProjection], log), log, new Clock());
  });
  afterAll(async () => {
    await Promise.all([...instances, ...Object.values(stores)].map((part) => part.close()));
    scratch.remove();
  });

  it('exports the whole log and one user, however far the stored tree is behind', async () => {
    const held = [await sign()];
    for (const [count, isProjected] of [
      [300, false],
      [0, true],
      [256 - ((log.rows.length + 300) % 128), false],
      [1, true],
    ] as const) {
      await grow(count);
      if (isProjected) await project();
      const whole = await get(BundleExporter).write({ folder: newFolder(), held });
      const own = await get(BundleExporter).write({ folder: newFolder(), stream: 'user-b', held });
      expect([whole.commits, own.commits]).toEqual([log.rows.length, (await log.read('user-b', 0, 999)).length]);
      held.push(await sign());
    }
  });

  it('signs nothing while the log is idle, and keeps its checkpoints through a rebuild', async () => {
    const [before, size] = [await listed(), log.rows.length];
    await get(LogCheck).run();
    await rebuild();
    await get(LogCheck).run();
    expect([await listed(), log.rows.length]).toEqual([before, size]);
    expect(await get(LogCheck).status()).toMatchObject({ status: 'intact', verifiedCommits: size });
  });

  it('only ever extends, when instances sign at once', async () => {
    const signing = Array.from({ length: 12 }, async (_, turn) => {
      for (let again = 0; again < turn; again++) await get(CheckpointStore).latest();
      await grow(1);
      return (await instances[turn % 2]!.get(Notary).sign('read')).checkpoint.note;
    });
    const notes = await Promise.all(signing);
    await project();
    const all = await listed();
    expect(all.map(({ note }) => note)).toEqual(expect.arrayContaining(notes));
    const { verifier } = await get(Notary).key();
    const heads = all.map(({ note }) => openCheckpoint(note, verifier, 'It')).reverse();
    for (const [index, next] of heads.slice(1).entries()) {
      const { proof } = await get(Proofs).consistency({ from: heads[index]!.size, to: next.size });
      expect([heads[index]!.size < next.size, provesConsistency(heads[index]!, next, proof)]).toEqual([true, true]);
    }
  });

  it('proves commits on either side of each tile boundary', async () => {
    const checkpoint = await sign();
    for (const index of [0, 127, 128, 255, 256, 511, 512, log.rows.length - 1]) {
      const { stream, revision } = log.rows[index]!;
      const { leafHash, proof } = await get(Proofs).inclusion({ stream, revision });
      expect([index, provesInclusion(leafHash, index, checkpoint, proof)]).toEqual([index, true]);
    }
  });

  const edited = (row: StoredCommit) => ({ ...row, body: row.body.replace('Executed', 'Refunded') });
  const rehashed = (row: StoredCommit) => ({ ...edited(row), hash: hashOf(edited(row)) });

  it.each<[string, (rows: StoredCommit[]) => StoredCommit[], boolean, RegExp]>([
    ['an edited body', (rows) => rows.with(200, edited(rows[200]!)), false, /^Commit 200 .* does not match its hash/],
    ['an edited body and hash', (rows) => rows.with(200, rehashed(rows[200]!)), false, /^Commits 128 to 255 /],
    ['that, hidden by a rebuild', (rows) => rows.with(200, rehashed(rows[200]!)), true, /no longer extends/],
    ['a deleted row', (rows) => rows.toSpliced(300, 1), false, /^Commits 256 to 383 /],
    ['a cut tail', (rows) => rows.slice(0, -2), true, /has only \d+ commits/],
  ])('after %s, alerts and signs nothing until the log is put right', async (_, alter, isRebuilt, fault) => {
    const [sound, before] = [log.rows, await listed()];
    log.rows = alter(sound);
    if (isRebuilt) await rebuild();

    await get(CommandBus).execute(new VerifyLogNow({}, systemOrigin('test')));
    await get(LogCheck).run();
    const { verification } = await instances[1]!.get(Health).report();
    expect(verification).toMatchObject({ status: 'diverged', fault: expect.stringMatching(fault) });
    await expect(sign()).rejects.toMatchObject({ code: 'log_diverged' });
    const folder = newFolder();
    await expect(get(BundleExporter).write({ folder })).rejects.toMatchObject({ code: 'log_damaged' });
    const { verifier } = await get(Notary).key();
    expect(() => verifyBundle(folder, verifier)).toThrow(/Commit|commit/);

    log.rows = sound;
    await rebuild();
    await get(LogCheck).run();
    expect([(await get(LogCheck).status()).status, await listed()]).toEqual(['intact', before]);
  });

  it('stops signing as soon as an export meets damage that the pass has not reached', async () => {
    const sound = log.rows;
    log.rows = sound.with(140, edited(sound[140]!));
    await expect(get(BundleExporter).write({ folder: newFolder() })).rejects.toThrow(
      /^Commit 140 .* keep it as evidence/,
    );
    await expect(get(BundleExporter).signHead()).rejects.toMatchObject({ code: 'log_diverged' });

    log.rows = sound;
    expect((await get(BundleExporter).write({ folder: newFolder() })).commits).toBe(sound.length);
  });

  it('goes on under a new origin once a restore is recorded, and says which checkpoints it lost', async () => {
    const [kept, backup] = [await sign(), [...log.rows]];
    await grow(5);
    const lost = await sign();
    log.rows = backup;
    await expect(sign()).rejects.toMatchObject({ code: 'log_diverged' });

    const restore = (backupAt: number, restoredAt: number) =>
      get(CommandBus).execute(new RecordRestore({ backupAt, restoredAt }, systemOrigin('test')));
    // A backup from after that checkpoint would have had its commits, so it explains nothing.
    await restore(lost.signed_at + 1, lost.signed_at + 2);
    await expect(get(BundleExporter).signHead()).rejects.toMatchObject({ code: 'log_diverged' });
    await restore(kept.signed_at, lost.signed_at + 3);
    const folder = newFolder();
    const { checkpoint } = await get(BundleExporter).write({ folder, held: [kept] });

    expect(checkpoint.origin).toMatch(`${kept.origin}/restored-20`);
    expect((await listed()).slice(0, 3).map(({ lostInRestore }) => lostInRestore)).toEqual([false, true, false]);
    const { verifier } = await get(Notary).key();
    expect(() => verifyBundle(folder, verifier, [lost])).toThrow('the operator has recorded a restore');
  });
}
