import { randomUUID } from 'node:crypto';
import {
  closeSync,
  existsSync,
  fsyncSync,
  linkSync,
  mkdirSync,
  openSync,
  readdirSync,
  renameSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { dirname } from 'node:path';
import { Refusal } from '#core/refusal';

/** Flushes a file's contents, or a folder's names, to the disk. */
export function syncPath(path: string): void {
  const descriptor = openSync(path, 'r');
  try {
    fsyncSync(descriptor);
  } finally {
    closeSync(descriptor);
  }
}

export function moveDurably(from: string, to: string): void {
  renameSync(from, to);
  syncPath(dirname(to));
}

export type Overwriting = 'replace' | 'unless_present';

/** Writes a private file atomically, and syncs it. */
export function writeWhole(file: string, text: string, overwriting: Overwriting): void {
  const draft = `${file}.${randomUUID()}.part`;
  try {
    writeFileSync(draft, text, { mode: 0o600, flush: true });
    if (overwriting === 'replace') renameSync(draft, file);
    else if (!existsSync(file)) linkSync(draft, file);
    syncPath(dirname(file));
  } finally {
    rmSync(draft, { force: true });
  }
}

/** Refuses a folder that is not empty, and creates one that is missing. A newly formatted volume counts as empty. */
export function claimEmptyFolder(folder: string): void {
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  if (readdirSync(folder).some((name) => name !== 'lost+found'))
    throw new Refusal('conflict', 'folder_not_empty', `${folder} is not empty, and nothing is ever written over.`);
}
