import { randomUUID } from 'node:crypto';
import { type Commit, continues, EMPTY_HEAD, type EventLog, headAfter, nextCommit } from '../src/index.js';

export const newStream = () => `user-${randomUUID()}`;

/** Consecutive commits with the given numbers of events. */
export function chain(stream: string, eventCounts: number[], after?: Commit) {
  let head = after ? headAfter(after) : EMPTY_HEAD;
  return eventCounts.map((count) => {
    const events = Array.from({ length: count }, (_, index) => ({ type: `Thing${index}Happened`, id: randomUUID() }));
    const commit = nextCommit(stream, head, { at: 1 }, events);
    head = headAfter(commit);
    return commit;
  });
}

/** What every event log must do. Each call of `connect` opens another connection to the same log. */
export function describeLogContract(name: string, connect: () => EventLog | Promise<EventLog>) {
  describe(`the log contract on ${name}`, () => {
    let log: EventLog;
    let other: EventLog;

    beforeAll(async () => {
      log = await connect();
      other = await connect();
    });
    afterAll(async () => {
      await log.close();
      await other.close();
    });

    async function follow(from: number, count: number, pageSize: number) {
      const seen = [];
      for (let position = from; seen.length < count; position = seen.at(-1)?.position ?? from) {
        const page = await other.readAll(position, pageSize);
        expect(page.length).toBeLessThanOrEqual(pageSize);
        seen.push(...page);
        await new Promise((resolve) => setTimeout(resolve, 1));
      }
      return seen;
    }

    it('reads a stream that does not exist as empty', async () => {
      expect(await log.read(newStream(), 0, 10)).toEqual([]);
    });

    it('gives another connection back the bytes that were hashed, and says where the last one is', async () => {
      const stream = newStream();
      const awkward = { type: 'Said', z: 1e21, a: '帮我续费 \u0000 \ud83d \u2028 😀 "\\\n', 10: 1, 2: null };
      const first = nextCommit(stream, EMPTY_HEAD, { b: 1, a: '\n元' }, [awkward]);
      const commits = [first, ...chain(stream, [3, 1], first)];

      const position = await log.append(commits);

      const stored = await other.read(stream, 0, 10);
      expect(stored).toEqual(commits.map((commit) => ({ ...commit, position: expect.any(Number) })));
      expect(stored[2]!.position).toBe(position);
      expect(continues(EMPTY_HEAD, stored[0]!)).toBe(true);
      expect(await other.lastPosition()).toBe(position);
    });

    it('reads whole commits only, from any revision', async () => {
      const stream = newStream();
      await log.append(chain(stream, [3, 2, 4, 1]));
      const revisions = async (from: number, limit: number) =>
        (await log.read(stream, from, limit)).map(({ revision }) => revision);

      expect(await revisions(0, 2)).toEqual([0, 3]);
      expect(await revisions(3, 10)).toEqual([3, 5, 9]);
      expect(await revisions(4, 1)).toEqual([5]);
      expect(await revisions(10, 10)).toEqual([]);
      expect(await revisions(99, 10)).toEqual([]);
    });

    it('refuses an append behind the head, inside a commit or beyond the head, and stores none of it', async () => {
      const stream = newStream();
      const commits = chain(stream, [2, 2]);
      await log.append(commits);
      const at = (nextRevision: number) => [
        nextCommit(stream, { nextRevision, hash: 'f'.repeat(64) }, {}, [{ type: 'A' }]),
      ];

      expect(await log.append(chain(stream, [1]))).toBe('conflict');
      expect(await log.append(chain(stream, [2, 1], commits[0]))).toBe('conflict');
      expect(await log.append(at(3))).toBe('conflict');
      expect(await log.append(at(5))).toBe('conflict');
      expect(await log.read(stream, 0, 10)).toHaveLength(2);
    });

    it('recognises an append that is sent again, also after the stream has grown', async () => {
      const stream = newStream();
      const commits = chain(stream, [2, 1]);
      const position = await log.append(commits);
      expect(await other.append(commits)).toBe(position);

      await log.append(chain(stream, [1], commits[1]));

      expect(await other.append(commits)).toBe(position);
      expect(await log.read(stream, 0, 10)).toHaveLength(3);
    });

    it('does not take an append that only starts like an earlier one for a repeat', async () => {
      const commits = chain(newStream(), [1, 1]);
      await log.append(commits.slice(0, 1));
      expect(await log.append(commits)).toBe('conflict');
    });

    it('lets one of many racing appends win, without failing other streams', async () => {
      const contested = newStream();
      const racers = Array.from({ length: 20 }, (_, index) =>
        (index % 2 ? log : other).append(chain(contested, [2, 1])),
      );
      const bystanders = Array.from({ length: 20 }, () => log.append(chain(newStream(), [1])));

      expect((await Promise.all(racers)).filter((result) => result !== 'conflict')).toHaveLength(1);
      expect(await Promise.all(bystanders)).not.toContain('conflict');
      expect(await log.read(contested, 0, 10)).toHaveLength(2);
    });

    it('shows a follower every commit once, in one order, while two connections write', async () => {
      const start = await log.lastPosition();
      const streams = Array.from({ length: 10 }, () => chain(newStream(), [3, 1, 2, 1, 4, 1, 1, 2]));
      const writing = streams.map(async (commits, index) => {
        for (const commit of commits) await (index % 2 ? log : other).append([commit]);
      });

      const [seen] = await Promise.all([follow(start, 80, 7), ...writing]);

      for (const commits of streams) {
        expect(seen.filter(({ stream }) => stream === commits[0]!.stream)).toMatchObject(commits);
      }
      const positions = seen.map(({ position }) => position);
      expect(positions).toEqual([...new Set(positions)].sort((a, b) => a - b));
      expect(await follow(start, 80, 1_000)).toEqual(seen);
      expect(await log.readAll(positions.at(-1)!, 10)).toEqual([]);
      expect(await log.lastCommit()).toEqual(seen.at(-1));
    });
  });
}
