import { randomUUID } from 'node:crypto';
import { type FileHandle, mkdtemp, open, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

/** A temporary file that is unlinked at once, so that nothing is left behind however the process ends. */
export async function namelessFile(): Promise<FileHandle> {
  const path = join(tmpdir(), `countersign-${randomUUID()}`);
  const file = await open(path, 'ax+', 0o600);
  await rm(path);
  return file;
}

/** Gives `work` the path of a private file, and removes the file afterwards. */
export async function withScratchFile<Result>(work: (path: string) => Promise<Result>): Promise<Result> {
  const folder = await mkdtemp(join(tmpdir(), 'countersign-statement-'));
  return work(join(folder, randomUUID())).finally(() => rm(folder, { recursive: true, force: true }));
}
