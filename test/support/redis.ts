import { randomBytes } from 'node:crypto';
import { Redis as Client } from 'ioredis';
import { Daemon } from './daemon.js';
import { freePort } from './ports.js';
import { scratchFolder } from './scratch.js';

export interface Redis {
  readonly url: string;
  stop(): Promise<void>;
}

export interface PrivateRedis extends Redis {
  /** Deletes every key. */
  flush(): Promise<void>;
  /** Takes the server down and keeps its append-only file. */
  halt(how?: 'clean' | 'crash'): Promise<void>;
  resume(): Promise<void>;
  restart(how?: 'clean' | 'crash'): Promise<void>;
}

/**
 * For suites that neither flush nor restart: the server at TEST_REDIS_URL, or else a private one.
 * Other suites may be using the same server, so choose keys that are yours alone.
 */
export async function anyRedis(): Promise<Redis> {
  const url = process.env.TEST_REDIS_URL;
  return url ? { url, stop: () => Promise.resolve() } : startRedis();
}

/** A private server on a free loopback port, set up as BullMQ asks: an append-only file and no eviction. */
export async function startRedis(): Promise<PrivateRedis> {
  const folder = scratchFolder();
  const [port, password] = [await freePort(), randomBytes(12).toString('hex')];
  const settings = {
    bind: '127.0.0.1',
    port,
    requirepass: password,
    dir: folder.path,
    appendonly: 'yes',
    'maxmemory-policy': 'noeviction',
  };
  const args = Object.entries(settings).flatMap(([name, value]) => [`--${name}`, String(value)]);
  const daemon = new Daemon('redis-server', args, 'Ready to accept connections');
  await daemon.start().catch((error: unknown) => {
    folder.remove();
    throw error;
  });

  const url = `redis://:${password}@127.0.0.1:${port}`;
  const halt = (how = 'clean') => daemon.stop(how === 'clean' ? 'SIGTERM' : 'SIGKILL');
  return {
    url,
    async flush() {
      const client = new Client(url);
      await client.flushall().finally(() => client.disconnect());
    },
    halt,
    resume: () => daemon.start(),
    restart: (how) => halt(how).then(() => daemon.start()),
    stop: () => halt('crash').then(folder.remove),
  };
}
