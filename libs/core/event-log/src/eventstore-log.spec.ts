import { randomUUID } from 'node:crypto';
import { EventStoreDBClient, jsonEvent } from '@eventstore/db-client';
import { isOutage } from '#core/database';
import { EventStoreDouble } from '../test/eventstore-double.js';
import { TransactionFile } from '../test/eventstore-file.js';
import { chain, describeLogContract, newStream } from '../test/log-contract.js';
import { continues, EMPTY_HEAD, nextCommit } from './commit.js';
import { type EventLog, MAX_APPEND_BYTES } from './event-log.js';
import { STREAM_PREFIX } from './eventstore-format.js';
import { EventStoreLog } from './eventstore-log.js';
import { openEventLog } from './open.js';

const realUrl = process.env.TEST_EVENTSTORE_URL;
if (realUrl) describeLogContract('a real EventStoreDB', () => openEventLog(realUrl));
else process.stderr.write('TEST_EVENTSTORE_URL is not set, so EventStoreDB is tested against a double only.\n');

describe('with one node', () => {
  let single: EventStoreDouble;
  beforeAll(async () => {
    single = await EventStoreDouble.start();
  });
  afterAll(() => single.stop());

  describeLogContract('the EventStoreDB double', () => openEventLog(single.url));
});

describe('with a cluster of doubles', () => {
  let server: EventStoreDouble;
  let log: EventLog;
  let stream: string;
  const opened: EventLog[] = [];

  async function open(url: string, timeoutMs?: number) {
    opened.push(await EventStoreLog.open(url, timeoutMs));
    return opened.at(-1)!;
  }

  beforeEach(async () => {
    server = await EventStoreDouble.start(2);
    log = await open(server.url);
    stream = newStream();
  });
  afterEach(async () => {
    for (const each of opened.splice(0)) await each.close();
    server.stop();
  });

  it("stores each event under its own type, as JSON that the client's ordinary read shows", async () => {
    const commit = nextCommit('user-a', EMPTY_HEAD, { command: 'Pay' }, [
      { type: 'IntentRecorded' },
      { type: 'Executed' },
    ]);
    await log.append([commit]);

    const client = EventStoreDBClient.connectionString(server.url);
    const events = [];
    for await (const { event } of client.readStream('countersign-user-a')) events.push(event);

    const header = { format: 1, revision: 0, previousHash: EMPTY_HEAD.hash, hash: commit.hash };
    expect(events).toMatchObject([
      {
        type: 'IntentRecorded',
        isJson: true,
        metadata: { index: 0, eventCount: 2, ...header, context: { command: 'Pay' } },
      },
      { type: 'Executed', data: { type: 'Executed' }, metadata: { index: 1, eventCount: 2 } },
    ]);
    // Computed apart from this code. An append follows a stored commit only if these stay as they are.
    expect(events.map((event) => event?.id)).toEqual([
      '77097f44-2ec2-88b2-82fe-4adc90dc33b0',
      '26b8fc7b-0203-80ba-8c7d-9099cfcbd292',
    ]);
  });

  it('returns stored bytes, so that a change which parses the same still breaks the hash', async () => {
    await log.append(chain(stream, [1]));
    const event = server.file.events.at(-1)!;
    Object.assign(event, { data: Buffer.from(` ${event.data.toString()}`) });

    expect(continues(EMPTY_HEAD, (await log.read(stream, 0, 1))[0]!)).toBe(false);
  });

  it('refuses a server too old to give positions in a stream', async () => {
    await log.append(chain(stream, [1]));
    Object.assign(server.file.events.at(-1)!, { position: 2n ** 64n - 1n });

    await expect(log.read(stream, 0, 1)).rejects.toThrow('22.6 or later');
  });

  it('stays off BatchAppend, which the client would otherwise choose', async () => {
    await log.append(chain(stream, [1]));
    await (await open(server.url.replace('//', '//admin:secret@'))).append(chain(newStream(), [1]));
    expect(server.counts.batchAppends).toBe(0);

    const client = EventStoreDBClient.connectionString(server.url);
    await expect(client.appendToStream('other', jsonEvent({ type: 'A', data: {} }))).rejects.toThrow();
    expect(server.counts.batchAppends).toBe(1);
  });

  it('reports a conflict also when the URL tells the client not to throw', async () => {
    const quiet = await open(`${server.url}&throwOnAppendFailure=false`);
    await quiet.append(chain(stream, [1]));
    expect(await quiet.append(chain(stream, [1]))).toBe('conflict');
  });

  it.each(['lost', 'late', 'silent'] as const)('stores a %s append once when it is sent again', async (fault) => {
    const impatient = await open(server.url, fault === 'silent' ? 2_000 : undefined);
    const commits = chain(stream, [2, 3]);
    server.faults.append.push(fault);

    expect(await impatient.append(commits).catch(isOutage)).toBe(true);
    const position = await log.append(commits);

    expect(await log.readAll(0, 10)).toEqual(
      commits.map((commit) => ({ ...commit, position: commit === commits.at(-1) ? position : expect.any(Number) })),
    );
  });

  it('gives up on a read that gets no answer', async () => {
    const impatient = await open(server.url, 2_000);
    server.faults.read.push('silent');
    expect(await impatient.readAll(0, 1).catch(isOutage)).toBe(true);
  });

  it('never takes a read that breaks off for the end of the stream', async () => {
    await log.append(chain(stream, [1, 1, 1, 1]));

    server.faults.read.push('cut', 'busy');
    expect(await log.read(stream, 0, 10)).toHaveLength(4);
    server.faults.read.push('cut', 'cut', 'cut', 'cut');
    expect(await log.read(stream, 0, 10).catch(isOutage)).toBe(true);
  });

  it('follows the leader, and reads nothing from a stale follower', async () => {
    const commits = chain(stream, [1, 1]);
    server.leader = 1;
    await log.append(commits.slice(0, 1));
    server.leader = 0;
    expect(await log.read(stream, 0, 10)).toHaveLength(1);

    server.stopNode(0);
    server.leader = 1;
    await log.append(commits.slice(1));
    expect(await log.readAll(0, 10)).toMatchObject(commits);
  });

  it('reports a cluster that is down as an outage, and carries on when it is back', async () => {
    const commits = chain(stream, [2]);
    await log.append(commits);
    server.stop();

    const calls = [log.readAll(0, 1), log.lastPosition(), log.append(chain(newStream(), [1])), open(server.url)];
    expect(await Promise.all(calls.map((call) => call.catch(isOutage)))).toEqual([true, true, true, true]);

    await server.startNode(0);
    expect(await log.readAll(0, 10)).toMatchObject(commits);
  });

  it('finds the leader through a discovery URL', async () => {
    await log.append(chain(stream, [1]));
    opened.push(await openEventLog(`esdb+discover://127.0.0.1:${server.ports[1]}?tls=false`));
    expect(await opened.at(-1)!.readAll(0, 10)).toHaveLength(1);
  });

  it('does not open for a user who may not read $all, or show the password of a malformed URL', async () => {
    server.faults.read.push('denied');
    await expect(open(server.url)).rejects.toMatchObject({
      name: 'Error',
      message: expect.stringContaining('Access Denied'),
    });

    const error = await open('esdb://admin:hunter2@127.0.0.1:port').catch((reason: unknown) => reason);
    expect(JSON.stringify(error, Object.getOwnPropertyNames(error))).toMatch(/^(?!.*hunter2).*URL is not/);
  });

  it('passes over system and foreign events, and scans them only once', async () => {
    expect(await log.lastPosition()).toBe(0);
    const commits = chain(stream, [2, 40]);
    server.file.appendForeign('$stats', '$statsCollected', 300);
    await log.append(commits.slice(0, 1));
    server.file.appendForeign('orders-1', 'Executed', 300);
    const position = (await log.append(commits.slice(1))) as number;
    server.file.appendForeign('$ce-countersign', '$>', 300);

    expect(await log.readAll(0, 1)).toMatchObject(commits.slice(0, 1));
    expect(await log.readAll(0, 2)).toMatchObject(commits);
    const poll = async () => [await log.readAll(position, 10), await log.lastPosition()];
    expect(await poll()).toEqual([[], position]);
    server.counts.eventsRead = 0;
    expect(await poll()).toEqual([[], position]);
    expect(server.counts.eventsRead).toBeLessThan(30);

    const later = chain(stream, [1], commits[1]);
    await log.append(later);
    expect(await log.readAll(position, 10)).toMatchObject(later);
  });

  it('does not trust what it has scanned once the log is restored', async () => {
    server.file.appendForeign('$stats', '$statsCollected', 5);
    await log.readAll(0, 10);
    server.file = new TransactionFile();
    const commits = chain(stream, [3]);
    await log.append(commits);

    expect(await log.readAll(0, 10).catch(() => log.readAll(0, 10))).toMatchObject(commits);
  });

  it('refuses an append at the right revision that follows another commit', async () => {
    await log.append(chain(stream, [2]));
    expect(await log.append(chain(stream, [2, 1]).slice(1))).toBe('conflict');
  });

  it("takes the largest append, and names the server's limit for a larger one", async () => {
    const sized = (bytes: number) => {
      const events = Array.from({ length: 1_500 }, () => ({
        type: 'ConfirmationRequested',
        text: 'x'.repeat(bytes / 1_500 - 45),
      }));
      return [nextCommit(stream, EMPTY_HEAD, {}, events)];
    };
    await expect(log.append(sized(2 * MAX_APPEND_BYTES))).rejects.toMatchObject({ name: 'Error' });
    await expect(log.append(sized(2 * MAX_APPEND_BYTES))).rejects.toThrow('Maximum Append Size');

    await log.append(sized(MAX_APPEND_BYTES));
    expect(await log.read(stream, 0, 1)).toMatchObject(sized(MAX_APPEND_BYTES));
  });

  it('closes a stream that something else wrote to, and keeps the others flowing', async () => {
    const [mine, others] = [chain(stream, [1]), chain(newStream(), [1])];
    await log.append(mine);
    server.file.appendForeign(STREAM_PREFIX + stream, 'Executed');
    await log.append(others);

    await expect(log.read(stream, 0, 10)).rejects.toThrow('damaged');
    expect(await log.readAll(0, 10)).toMatchObject([...mine, ...others]);
  });

  it('never returns part of a commit', async () => {
    await log.append(chain(newStream(), [3]));
    const torn = server.file.events.slice(-3, -1).map((event) => ({ ...event, id: randomUUID() }));
    server.file.append(STREAM_PREFIX + stream, -1, torn);

    await expect(log.read(stream, 0, 10)).rejects.toThrow('damaged');
    expect(await log.readAll(0, 10)).toHaveLength(1);
    await log.append(chain(newStream(), [1]));
    expect(await log.readAll(0, 10)).toHaveLength(2);
  });

  it('notices a truncated stream', async () => {
    await log.append(chain(stream, [2, 1]));
    server.file.truncate(STREAM_PREFIX + stream, 1);
    await expect(log.read(stream, 0, 10)).rejects.toThrow('damaged');
    server.file.scavenge();
    await expect(log.readAll(0, 10)).rejects.toThrow('damaged');
  });

  it('does not let a deleted stream start afresh', async () => {
    const commits = chain(stream, [1]);
    await log.append(commits);
    server.file.truncate(STREAM_PREFIX + stream);

    await expect(log.append(chain(stream, [1]))).rejects.toThrow('damaged');
    await expect(log.read(stream, 0, 10)).rejects.toThrow('damaged');
    expect(await log.readAll(0, 10)).toMatchObject(commits);
  });
});
