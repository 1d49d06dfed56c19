import { createServer } from 'node:http';
import { listenLocally } from '../../../../../test/support/ports.js';
import { S3Store } from './s3-store.js';

/** What the next requests get, in turn. A real store cannot be made to falter on cue. */
let script: (number | 'hang up')[] = [];
let store: S3Store;
const server = createServer((request, reply) => {
  const next = script.shift() ?? 'hang up';
  if (next === 'hang up') request.socket.destroy();
  else reply.writeHead(next).end('content');
});

beforeAll(async () => {
  const url = `${(await listenLocally(server)).url}/bucket`;
  store = new S3Store({ url, region: 'us-east-1', accessKeyId: 'id', secretAccessKey: 'secret' });
});
afterAll(() => {
  server.close().closeAllConnections();
});

it('tries again after a dropped connection or a server error', async () => {
  script = ['hang up', 503, 200];
  expect(String(await store.get('segment'))).toBe('content');
});

it.each([
  [[500, 500, 500], 'after three server errors'],
  [[403], 'at once when it is refused'],
])('gives up on %j, %s', async (statuses) => {
  script = [...statuses, 200];
  await expect(store.put('segment', Buffer.from('content'))).rejects.toMatchObject({ status: statuses[0] });
  expect(script).toEqual([200]);
});
