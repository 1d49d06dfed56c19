import { Redis } from 'ioredis';
import { startRedis } from './redis.js';

it('starts a Redis whose keys outlive a restart but not a flush', async () => {
  const redis = await startRedis();
  const client = new Redis(redis.url).on('error', () => undefined);
  try {
    await client.set('kept', 'yes');
    await redis.restart();
    expect(await client.get('kept')).toBe('yes');
    await redis.flush();
    expect(await client.get('kept')).toBeNull();
  } finally {
    client.disconnect();
    await redis.stop();
  }
});
