import { randomBytes } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { S3mini } from 's3mini';
import type { S3Address } from '#core/event-log';
import { Daemon } from './daemon.js';
import { freePort } from './ports.js';
import { scratchFolder } from './scratch.js';
import { eventually } from './service.js';

/** A private SeaweedFS on loopback, with one bucket and one key. It reports to nobody. */
export async function startSeaweed() {
  const folder = scratchFolder();
  const key = { accessKeyId: randomBytes(10).toString('hex'), secretAccessKey: randomBytes(20).toString('hex') };
  const credentials = [{ accessKey: key.accessKeyId, secretKey: key.secretAccessKey }];
  const config = join(folder.path, 's3.json');
  writeFileSync(config, JSON.stringify({ identities: [{ name: 'test', credentials, actions: ['Admin'] }] }));

  const free = new Set<number>();
  while (free.size < 8) free.add(await freePort());
  const ports = [...free];
  const listeners = ['s3', 'master', 'volume', 'filer'].flatMap((part) => [`${part}.port`, `${part}.port.grpc`]);
  const flags = {
    ...Object.fromEntries(listeners.map((name, index) => [name, ports[index]])),
    dir: folder.path,
    ip: '127.0.0.1',
    'ip.bind': '127.0.0.1',
    'master.telemetry': false,
    'master.peers': 'none',
    'master.volumeSizeLimitMB': 64,
    'volume.max': 32,
    'volume.minFreeSpace': '0',
    'filer.localSocket': join(folder.path, 'filer.sock'),
    s3: true,
    's3.config': config,
    's3.localSocket': join(folder.path, 's3.sock'),
    's3.port.iceberg': 0,
  };
  const args = ['server', ...Object.entries(flags).map(([name, value]) => `-${name}=${String(value)}`)];
  const options = { cwd: folder.path, env: { PATH: process.env.PATH, HOME: folder.path } };
  const daemon = new Daemon('weed', args, 'Start Seaweed S3 API Server', options);
  const stop = () => daemon.stop('SIGKILL').then(folder.remove);

  const bucket: S3Address = { url: `http://127.0.0.1:${ports[0]!}/ledger`, region: 'us-east-1', ...key };
  const client = new S3mini({ endpoint: bucket.url, region: bucket.region, ...key });
  try {
    await daemon.start();
    await eventually(async () => {
      await client.createBucket();
      await client.putObject('ready', 'x'.repeat(10_000));
    });
  } catch (error) {
    await stop();
    throw error;
  }
  return { bucket, client, stop };
}
