import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { BUNDLE_FILES } from './bundle-writer.js';
import { type Checkpoint, openCheckpoint } from './checkpoint.js';
import { Fault } from './fault.js';
import { Lines, readSmallFile } from './files.js';
import type { VerifierKey } from './note.js';
import { openStatement, requireExtends } from './statement.js';
import { type Counts, verifyLog } from './verify-log.js';
import { verifyStream } from './verify-stream.js';

/** What a file manager leaves in a folder that it has only shown. */
const LITTER = ['.DS_Store', 'Thumbs.db', 'desktop.ini'];

export interface VerifiedBundle extends Counts {
  readonly checkpoint: Checkpoint;
  /** Unless it is the whole log. */
  readonly stream?: string;
}

/** Throws a `Fault` unless every byte of the folder is as it was signed, and the log extends the `held` checkpoints. */
export function verifyBundle(folder: string, key: VerifierKey, held: readonly Checkpoint[] = []): VerifiedBundle {
  const path = (file: keyof typeof BUNDLE_FILES): string => join(folder, BUNDLE_FILES[file]);
  const note = readSmallFile(path('checkpoint'));
  if (/^\uFEFF|\r/.test(note)) {
    throw new Fault(
      'unreadable',
      'The bundle was saved again as text, with other line endings or a byte order mark. Copy it byte for byte, such as in a zip file.',
    );
  }
  const checkpoint = openCheckpoint(note, key, 'The checkpoint', { alone: true });

  const isStream = existsSync(path('head'));
  const known = [BUNDLE_FILES.checkpoint, BUNDLE_FILES.commits, BUNDLE_FILES[isStream ? 'head' : 'leaves'], ...LITTER];
  const stranger = readdirSync(folder).find((name) => !known.includes(name));
  if (stranger !== undefined)
    throw new Fault('unreadable', `${JSON.stringify(stranger)} is no part of the bundle, and nothing vouches for it.`);

  if (!isStream) return { ...verifyLog(folder, checkpoint, held), checkpoint };
  const head = openStatement(readSmallFile(path('head')), key, 'stream head', checkpoint);
  const counts = Lines.read(path('commits'), (lines) => verifyStream(lines, head));
  requireExtends(head, checkpoint, held);
  return { ...counts, checkpoint, stream: head.stream };
}
