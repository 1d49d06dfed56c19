import { hash } from 'node:crypto';
import type { S3mini } from 's3mini';
import { pause } from '#core/time';
import type { ByteRange, SegmentStore } from './segment-store.js';

const ANSWER_TIMEOUT_MS = 20_000;
const RETRY_PAUSES_MS = [50, 400];
const NOT_FOUND = 404;
const RANGE_BEYOND_END = 416;

export interface S3Address {
  /** The bucket's URL, with a prefix if wanted. */
  readonly url: string;
  readonly region: string;
  readonly accessKeyId: string;
  readonly secretAccessKey: string;
}

/** It talks only to the given URL, with the given key: there is no search for credentials. */
export class S3Store implements SegmentStore {
  readonly location: string;
  private client: Promise<S3mini> | undefined;

  constructor(private readonly address: S3Address) {
    this.location = address.url;
  }

  async put(name: string, bytes: Buffer): Promise<void> {
    // A bucket with Object Lock accepts no upload without a checksum.
    const headers: Record<string, string> = { 'content-md5': hash('md5', bytes, 'base64') };
    await this.send(async (s3) => (await s3.putObject(name, bytes, 'application/gzip', undefined, headers)).text());
  }

  async get(name: string, range?: ByteRange): Promise<Buffer | undefined> {
    try {
      return await this.send(async (s3) => {
        const reply = await s3.getObjectRaw(name, !range, range?.start, range && range.start + range.bytes);
        return Buffer.from(await reply.arrayBuffer());
      });
    } catch (error) {
      if (statusOf(error) === NOT_FOUND) return undefined;
      if (statusOf(error) === RANGE_BEYOND_END) return Buffer.alloc(0);
      throw error;
    }
  }

  /** Object stores drop connections and answer 5xx now and then, and expect their clients to try again. */
  private async send<Result>(request: (s3: S3mini) => Promise<Result>): Promise<Result> {
    const s3 = await (this.client ??= this.connect());
    for (const pauseMs of RETRY_PAUSES_MS) {
      try {
        return await request(s3);
      } catch (error) {
        if ((statusOf(error) ?? 500) < 500 || (error as Error).name === 'TimeoutError') throw error;
        await pause(pauseMs);
      }
    }
    return request(s3);
  }

  private async connect(): Promise<S3mini> {
    const { S3mini } = await import('s3mini');
    const { url, ...credentials } = this.address;
    return new S3mini({ endpoint: url, ...credentials, requestAbortTimeout: ANSWER_TIMEOUT_MS });
  }
}

function statusOf(error: unknown): number | undefined {
  return (error as { status?: number }).status;
}
