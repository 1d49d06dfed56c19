import { createHash, randomUUID } from 'node:crypto';
import {
  closeSync,
  createReadStream,
  existsSync,
  fsyncSync,
  linkSync,
  mkdirSync,
  openSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { dirname } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { Refusal } from '#core/refusal';
import { MASTER_KEY_PATTERN } from '#core/vault';

/** A file's contents, or a folder's names. */
export function sync(path: string): void {
  const descriptor = openSync(path, 'r');
  try {
    fsyncSync(descriptor);
  } finally {
    closeSync(descriptor);
  }
}

export function moveDurably(from: string, to: string): void {
  renameSync(from, to);
  sync(dirname(to));
}

export type Overwriting = 'replace' | 'unless_present';

/** Private, synced, and there whole or not at all. */
export function writeWhole(file: string, text: string, overwriting: Overwriting): void {
  const draft = `${file}.${randomUUID()}.part`;
  try {
    writeFileSync(draft, text, { mode: 0o600, flush: true });
    if (overwriting === 'replace') renameSync(draft, file);
    else if (!existsSync(file)) linkSync(draft, file);
    sync(dirname(file));
  } finally {
    rmSync(draft, { force: true });
  }
}

export function writeKeyFile(file: string, keys: readonly string[], overwriting: Overwriting): void {
  writeWhole(file, keys.map((key) => `${key}\n`).join(''), overwriting);
}

/** Master keys, one to a line. Undefined when there is no such file. */
export function readKeyFile(file: string): string[] | undefined {
  let keys: string[];
  try {
    keys = readFileSync(file, 'utf8').trim().split(/\s+/);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'ENOENT') return undefined;
    throw error;
  }
  if (keys.every((key) => MASTER_KEY_PATTERN.test(key))) return keys;
  throw new Refusal('invalid', 'master_key_invalid', `${file} does not hold master keys, each 32 bytes in base64.`);
}

export async function sha256Of(file: string): Promise<string> {
  const digest = createHash('sha256');
  await pipeline(createReadStream(file), digest);
  return digest.digest('hex');
}

/** Creates the folder if need be. A newly formatted volume counts as empty. */
export function claimEmptyFolder(folder: string): void {
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  if (readdirSync(folder).some((name) => name !== 'lost+found'))
    throw new Refusal('conflict', 'folder_not_empty', `${folder} is not empty, and nothing is ever written over.`);
}
