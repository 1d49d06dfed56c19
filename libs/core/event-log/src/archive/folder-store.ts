import { randomUUID } from 'node:crypto';
import { type FileHandle, mkdir, open, rename, rm, writeFile } from 'node:fs/promises';
import { dirname, join, resolve } from 'node:path';
import type { ByteRange, SegmentStore } from './segment-store.js';

export class FolderStore implements SegmentStore {
  readonly location: string;

  constructor(folder: string) {
    this.location = resolve(folder);
  }

  async put(name: string, bytes: Buffer): Promise<void> {
    const firstCreated = await mkdir(this.location, { recursive: true, mode: 0o700 });
    const draft = join(this.location, `${name}.${randomUUID()}.part`);
    try {
      await writeFile(draft, bytes, { mode: 0o600, flush: true });
      await rename(draft, join(this.location, name));
    } finally {
      await rm(draft, { force: true });
    }
    // A name is durable only once its folder is synced, and that goes for the names of new folders too.
    const top = dirname(firstCreated ?? this.location);
    for (let folder = this.location; ; folder = dirname(folder)) {
      await withFile(folder, (file) => file.sync());
      if (folder.length <= top.length) return;
    }
  }

  async get(name: string, range?: ByteRange): Promise<Buffer | undefined> {
    try {
      return await withFile(join(this.location, name), async (file) => {
        if (!range) return file.readFile();
        const { buffer, bytesRead } = await file.read(Buffer.alloc(range.bytes), 0, range.bytes, range.start);
        return buffer.subarray(0, bytesRead);
      });
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code === 'ENOENT') return undefined;
      throw error;
    }
  }
}

async function withFile<Result>(path: string, work: (file: FileHandle) => Promise<Result>): Promise<Result> {
  const file = await open(path, 'r');
  return work(file).finally(() => file.close());
}
