import { readdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { scratchFolder } from '../../../../test/support/scratch.js';
import {
  archiveOld,
  type Commit,
  copyLog,
  type EventLog,
  FolderStore,
  type IsOld,
  openEventLog,
  openPruner,
  type Pruner,
  type SegmentStore,
  TieredLog,
  verifyArchive,
} from '../src/index.js';
import { intercepted } from './intercepted.js';
import { chain } from './log-contract.js';
import { sampleLog } from './sample-log.js';

const COMMITS = 90;
/** About twenty of the sample's commits. */
export const SMALL_SEGMENTS = 2_800;

export const upTo =
  (last: number): IsOld =>
  ({ position }) =>
    position <= last;

export async function openTiered(url: string, archive: SegmentStore | undefined) {
  const log = await openEventLog(url, { archive });
  if (log instanceof TieredLog) return log;
  throw new Error('That store has no archive');
}

export async function archiveAll(...args: Parameters<typeof archiveOld>) {
  const segments = [];
  for await (const segment of archiveOld(...args)) segments.push(segment);
  return segments;
}

/** Not `toThrow`: SQLite's errors belong to whichever spec file first loaded the driver, and may be no `Error` here. */
const saying = (text: string) => ({ message: expect.stringContaining(text) });

export interface LogPlace {
  readonly url: string;
  readonly archiverUrl: string;
  /** Runs a statement with all rights. Tables are named without a schema. */
  readonly sql: (statement: string) => Promise<Record<string, unknown>[]>;
  /** Takes the triggers off a table, as only its owner can. */
  readonly unguard: (table: string) => Promise<unknown>;
}

/** What a log with an archive must do. Each call of `newPlace` gives an empty log. */
export function describeArchiveContract(name: string, newPlace: () => Promise<LogPlace>) {
  describe(`the archive contract on ${name}`, () => {
    const opened: (EventLog | Pruner)[] = [];
    let folder: ReturnType<typeof scratchFolder>;
    let store: SegmentStore;
    let place: LogPlace;
    /** The same commits, never archived. */
    let model: EventLog;
    let log: TieredLog;
    let pruner: Pruner;

    async function open(archive: SegmentStore | undefined, url = place.url) {
      const another = await openTiered(url, archive);
      opened.push(another);
      return another;
    }
    const hotPositions = async () =>
      (await place.sql('select position from commits order by position')).map(({ position }) => Number(position));
    const everything = (from: EventLog) => from.readAll(0, 10_000);
    const streams = async () => [...new Set((await everything(model)).map(({ stream }) => stream))];
    const lastOf = async (stream: string) => (await model.read(stream, 0, 10_000)).at(-1);
    const fileOf = (index: number) => join(folder.path, readdirSync(folder.path).sort()[index]!);

    async function appendToBoth(commits: Commit[]) {
      expect(await log.append(commits)).toEqual(await model.append(commits));
    }

    async function expectWhole(reader: EventLog) {
      expect(await everything(reader)).toEqual(await everything(model));
      for (const stream of await streams())
        expect(await reader.read(stream, 0, 10_000)).toEqual(await model.read(stream, 0, 10_000));
    }

    beforeEach(async () => {
      folder = scratchFolder();
      store = new FolderStore(folder.path);
      place = await newPlace();
      model = await sampleLog(COMMITS);
      log = await open(store);
      pruner = await openPruner(place.archiverUrl);
      opened.push(model, pruner);
      await copyLog(model, log);
    });
    afterEach(async () => {
      await Promise.all(opened.splice(0).map((each) => each.close()));
      folder.remove();
    });

    it('answers every read as a log that was never archived does, while the boundary moves', async () => {
      const names = [...(await streams()), 'user-nobody'];
      for (const boundary of [1, 50, COMMITS + 2]) {
        await appendToBoth(chain(names[0]!, [2], await lastOf(names[0]!)));
        await archiveAll(log, pruner, upTo(boundary), SMALL_SEGMENTS);

        const reads = fc.tuple(fc.constantFrom(...names), fc.nat(40), fc.nat(COMMITS + 5), fc.nat(45));
        await fc.assert(
          fc.asyncProperty(reads, async ([stream, revision, position, limit]) => {
            expect(await log.read(stream, revision, limit)).toEqual(await model.read(stream, revision, limit));
            expect(await log.readAll(position, limit)).toEqual(await model.readAll(position, limit));
          }),
          { seed: boundary, numRuns: 80 },
        );
        expect(await verifyArchive(log)).toMatchObject({ commits: boundary });
      }
      expect(await hotPositions()).toHaveLength(names.length - 1);
    });

    it("keeps each stream's head hot, so that appends are checked and numbered without the archive", async () => {
      await archiveAll(log, pruner, upTo(Infinity), SMALL_SEGMENTS);
      const heads = await Promise.all((await streams()).map(lastOf));
      expect(await hotPositions()).toEqual(heads.map((head) => head!.position).sort((a, b) => a - b));

      const [head] = heads;
      const blind = await open(undefined);
      expect(await blind.lastPosition()).toBe(COMMITS);
      expect(await blind.read(head!.stream, head!.revision, 10)).toEqual([head]);
      expect(await blind.readAll(COMMITS, 10)).toEqual([]);
      expect(await blind.append(chain(head!.stream, [1], head))).toBe(COMMITS + 1);

      const [first, second] = await model.read(head!.stream, 0, 2);
      expect(await log.append(chain(head!.stream, [1]))).toBe('conflict');
      expect(await log.append(chain(head!.stream, [1], first))).toBe('conflict');
      expect(await log.append([first!, second!])).toBe(second!.position);
    });

    it('loses nothing, and finishes on the next run, whichever step a run dies at', async () => {
      const steps = ['put', 'get', 'record', 'prune'].flatMap((step) => [`before ${step}`, `after ${step}`]);
      for (const [index, fatal] of steps.entries()) {
        const boundary = 10 * (index + 1);
        let isWriting = false;
        const dying = async (method: string, call: () => Promise<unknown>) => {
          isWriting ||= method === 'put';
          if (isWriting && fatal === `before ${method}`) throw new Error(fatal);
          const result = await call();
          if (isWriting && fatal === `after ${method}`) throw new Error(fatal);
          return result;
        };
        const run = archiveAll(await open(intercepted(store, dying)), intercepted(pruner, dying), upTo(boundary));
        // When only the answer is lost, the run finds its segment in the catalogue and goes on.
        if (fatal === 'after record') await run;
        else await expect(run).rejects.toThrow(/^(before|after) |cannot be reached/);
        await expectWhole(await open(store));

        await archiveAll(log, pruner, upTo(boundary));
        expect(await verifyArchive(log)).toEqual({ segments: index + 1, commits: boundary });
        expect((await hotPositions()).filter((position) => position <= boundary)).toEqual([]);
      }
      expect(readdirSync(folder.path)).toHaveLength(steps.length);
    });

    it('gives a reader everything when a prune comes between its hot read and its look at the catalogue', async () => {
      const { catalogue } = log.cold;
      let boundary = 10;
      await archiveAll(log, pruner, upTo(boundary));
      const other = await open(store);
      for (const method of ['blocksOfStream', 'segmentsAfter'] as const) {
        const original = catalogue[method].bind(catalogue) as (...args: unknown[]) => Promise<never>;
        jest.spyOn(catalogue, method).mockImplementation(async (...args) => {
          await archiveAll(other, pruner, upTo((boundary += 7)));
          return original(...args);
        });
      }

      await expectWhole(log);
      expect(boundary).toBeGreaterThan(50);
    });

    it('lets runs overlap each other, readers and writers', async () => {
      const [rival, rivalPruner] = [await open(store), await openPruner(place.archiverUrl)];
      opened.push(rivalPruner);
      const before = await everything(model);
      const reading = async () => {
        for (let round = 0; round < 5; round++) expect(await log.readAll(0, COMMITS)).toEqual(before);
      };
      const writing = async () => {
        for (const stream of await streams()) await appendToBoth(chain(stream, [1], await lastOf(stream)));
      };

      await Promise.all([
        archiveAll(log, pruner, upTo(COMMITS), SMALL_SEGMENTS),
        archiveAll(rival, rivalPruner, upTo(COMMITS), SMALL_SEGMENTS / 2),
        reading(),
        writing(),
      ]);

      await expectWhole(await open(store));
      expect(await verifyArchive(log)).toMatchObject({ commits: COMMITS });
    });

    it('refuses to read, rather than give less, when the archive is not configured, missing or altered', async () => {
      await archiveAll(log, pruner, upTo(70), SMALL_SEGMENTS);
      async function expectRefusal(archive: SegmentStore | undefined, code: string, message: RegExp) {
        const reader = await open(archive);
        for (const read of [() => reader.read('user-1', 0, 500), () => everything(reader), () => verifyArchive(reader)])
          await expect(read()).rejects.toMatchObject({ code, message: expect.stringMatching(message) });
        expect(await reader.readAll(70, 500)).toEqual(await model.readAll(70, 500));
        return reader;
      }
      const [file, broken] = [fileOf(1), intercepted(store, () => Promise.reject(new Error('Out of order')))];
      const content = readFileSync(file);

      await expectRefusal(undefined, 'archive_not_configured', /no archive is configured/);
      await expectRefusal(broken, 'archive_unavailable', /cannot be reached/);
      renameSync(file, `${file}.aside`);
      await expectRefusal(store, 'archive_damaged', /is missing/);
      writeFileSync(file, content.subarray(0, -1));
      await expectRefusal(store, 'archive_damaged', /has been altered/);
      writeFileSync(file, readFileSync(fileOf(0)));
      const reader = await expectRefusal(store, 'archive_damaged', /has been altered/);

      writeFileSync(file, content);
      await expectWhole(reader);
    });

    it('notices a catalogue that has lost a row', async () => {
      await archiveAll(log, pruner, upTo(70), SMALL_SEGMENTS);
      await place.unguard('archive_runs');
      await place.sql(`delete from archive_runs where stream = 'user-1' and block = 1`);

      await expect(log.read('user-1', 0, 500)).rejects.toThrow('does not say where revision 0 of user-1 is');
      await expect(verifyArchive(log)).rejects.toThrow('does not describe segment');
      await place.sql(`delete from archive_runs where stream = 'user-1'`);
      await expect(log.read('user-1', 0, 500)).rejects.toThrow('does not say where revision 0 of user-1 is');
    });

    it('notices a stream whose head has been altered in hot storage, or has gone', async () => {
      await archiveAll(log, pruner, upTo(Infinity));
      await place.unguard('commits');
      await place.sql(`update commits set body = body || ' ' where stream = 'user-4'`);
      await expect(verifyArchive(log)).rejects.toThrow('hot storage has another commit at position');

      await place.sql(`delete from commits where stream = 'user-4'`);
      await expect(verifyArchive(log)).rejects.toThrow(/hot storage does not go on from revision \d+ of user-4/);
    });

    it('prunes nothing that does not read back, and goes on only in the store that it used before', async () => {
      const all = await hotPositions();
      const lossy = intercepted(store, (method, call) => (method === 'put' ? Promise.resolve() : call()));
      await expect(archiveAll(await open(lossy), pruner, upTo(30))).rejects.toThrow('is missing');
      expect(await hotPositions()).toEqual(all);

      await archiveAll(log, pruner, upTo(30));
      const elsewhere = await open(new FolderStore(join(folder.path, 'mistyped')));
      await expect(archiveAll(elsewhere, pruner, upTo(60))).rejects.toThrow('is missing');
      expect(await hotPositions()).toEqual(all.slice(30));
    });

    it('leaves an altered or missing commit hot', async () => {
      await place.unguard('commits');
      await place.sql(`update commits set body = body || ' ' where position = 7`);
      await expect(archiveAll(log, pruner, upTo(30))).rejects.toThrow('position 7 is missing or altered');
      await place.sql('delete from commits where position = 3');
      await expect(archiveAll(log, pruner, upTo(30))).rejects.toThrow('position 3 is missing or altered');
      expect(readdirSync(folder.path)).toEqual([]);
    });

    it('lets nobody remove a commit that is not archived, or a head, or change the catalogue', async () => {
      await expect(pruner.prune(1, 10)).rejects.toMatchObject(saying('append-only'));
      const unpruned = intercepted(pruner, (method, call) => (method === 'prune' ? Promise.resolve() : call()));
      await archiveAll(log, unpruned, upTo(COMMITS));

      for (const statement of [
        `delete from commits where stream = 'user-1'`,
        'delete from commits where position = 40',
        'update commits set format = 2',
        'update archive_segments set bytes = 0',
        'delete from archive_segments',
        'delete from archive_blocks',
        'delete from archive_runs',
      ])
        await expect(place.sql(statement)).rejects.toMatchObject(saying('append-only'));
      expect(await hotPositions()).toHaveLength(COMMITS);
    });

    it('will not catalogue a segment of another log', async () => {
      const stranger = await sampleLog(COMMITS);
      const other = await open(store, (await newPlace()).url);
      opened.push(stranger);
      await copyLog(stranger, other);

      await expect(archiveAll(other, pruner, upTo(30))).rejects.toMatchObject(
        saying('does not continue the archive of this log'),
      );
      expect(await hotPositions()).toHaveLength(COMMITS);
    });
  });
}
